# Sums up the rows of quantiles.sh.
BEGIN { FS = OFS = "\t"; LARGE = 10000; large_gap = "NaN" }

NR == 1 {
    for (c = 1; c <= NF; c++)
        column[$c] = c
    next
}

{
    logs += log($column["ratio"])
    if ($column["ratio"] > worst) {
        worst = $column["ratio"]
        worst_table = $column["table"]
    }
    if ($column["rows"] > LARGE && (!large++ || $column["gap"] > large_gap))
        large_gap = $column["gap"]
}

END {
    print "tables", "ratio", "worst_ratio", "worst_table", "large_gap"
    print NR - 1, sprintf("%.3f", exp(logs / (NR - 1))), worst, worst_table, large_gap
}
