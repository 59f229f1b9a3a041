# Means over the seeds, at the first and the last train size of each problem and learner.
BEGIN { FS = OFS = "\t" }
NR == 1 {
    for (c = 1; c <= NF; c++)
        at[$c] = c
    print "labels", "data", "learner", "loss", "rows", "excess_surrogate", "excess_01", "bound", "violations"
    next
}
{
    fit = $at["labels"] OFS $at["data"] OFS $at["learner"] OFS $at["loss"]
    if (!(fit in first)) {
        first[fit] = $at["rows"]
        fits[++count] = fit
    }
    key = fit OFS (last[fit] = $at["rows"])
    runs[key]++
    for (name in at)
        total[key, name] += $at[name]
}
function show(key) {
    print key, total[key, "excess_surrogate"] / runs[key], total[key, "excess_01"] / runs[key],
        total[key, "bound"] / runs[key], total[key, "violations"]
}
END {
    for (k = 1; k <= count; k++) {
        show(fits[k] OFS first[fits[k]])
        show(fits[k] OFS last[fits[k]])
    }
}
