# awk -v processor=NAME -f summary.awk FITS [RATING...]: a row for each model, from the arena's table
# and from the rows of `elo` for the models that are rated.
BEGIN { FS = OFS = "\t" }

FNR == 1 {
    for (c = 1; c <= NF; c++)
        column[$c] = c
    next
}

NR > FNR {
    rating[$column["method"]] = $column["elo"] OFS $column["low"] OFS $column["high"]
    next
}

{
    model = $column["model"]
    if (!tables[model]++)
        models[++count] = model
    with_status[model, $column["status"]]++
    insert_time(model, $column["seconds"] + 0)
    seconds[model] += $column["seconds"]
    cpu_seconds[model] += $column["cpu_seconds"]
    if ($column["megabytes"] > megabytes[model] + 0)
        megabytes[model] = $column["megabytes"]
    if ($column["time_ratio"] == "NaN")
        lacks_peer = 1
    else if (!(model in worst) || $column["time_ratio"] > worst[model]) {
        worst[model] = $column["time_ratio"]
        worst_table[model] = $column["table"]
    }
}

# Keeps times[model, 1...] in rising order.
function insert_time(model, time,    k) {
    for (k = tables[model]; k > 1 && times[model, k - 1] > time; k--)
        times[model, k] = times[model, k - 1]
    times[model, k] = time
}

function median_time(model) {
    return (times[model, int((tables[model] + 1) / 2)] + times[model, int(tables[model] / 2) + 1]) / 2
}

function against_peer(model) {
    if (lacks_peer || seconds["catboost"] == 0)
        return THREE_GAPS
    return sprintf("%.2f", seconds[model] / seconds["catboost"]) OFS worst[model] OFS worst_table[model]
}

END {
    THREE_GAPS = "NaN" OFS "NaN" OFS "NaN"
    print "model", "tables", "failed", "stopped", "elo", "low", "high", "seconds", "median_seconds", "time_ratio",
        "worst_time_ratio", "worst_table", "cpu_seconds", "megabytes", "processor"
    for (k = 1; k <= count; k++) {
        model = models[k]
        print model, tables[model], with_status[model, "failed"] + 0, with_status[model, "stopped"] + 0,
            model in rating ? rating[model] : THREE_GAPS, seconds[model], median_time(model), against_peer(model),
            cpu_seconds[model], megabytes[model], processor
    }
}
