# A row for each model, from the suite's table. The variables `against` and `processor` are copied to each.
BEGIN {
    FS = OFS = "\t"
    FLOOR = 0.7 # so that one easy table cannot carry the mean
}

NR == 1 {
    for (c = 1; c <= NF; c++)
        column[$c] = c
    next
}

{
    model = $column["model"]
    ratio = $column["ratio"] + 0
    if (!tables[model]++)
        models[++count] = model
    log_sum[model] += log(ratio < FLOOR ? FLOOR : ratio)
    wins[model] += ratio <= 1
    if (tables[model] == 1 || ratio > worst[model]) {
        worst[model] = ratio
        worst_table[model] = $column["table"]
    }
    add(model, "seconds")
    add(model, "cpu_seconds")
}

function add(model, name) {
    if ($column[name] == "NaN")
        lacks[model, name] = 1
    else
        sum[model, name] += $column[name]
}

function total(model, name) {
    return (model, name) in lacks ? "NaN" : sum[model, name]
}

END {
    print "model", "against", "tables", "mean_ratio", "at_most_1", "worst_ratio", "worst_table", "seconds", "cpu_seconds",
        "processor"
    for (k = 1; k <= count; k++) {
        model = models[k]
        print model, against, tables[model], exp(log_sum[model] / tables[model]), wins[model], worst[model],
            worst_table[model], total(model, "seconds"), total(model, "cpu_seconds"), processor
    }
}
