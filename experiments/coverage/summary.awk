# For each case: the coverage that its rank promises, and the mean, its standard error and the least
# over the splits.
BEGIN { FS = OFS = "\t" }
NR > 1 {
    if (!splits[$1]++) {
        order[++cases] = $1
        least[$1] = $4
    }
    rows[$1] = $2
    promised[$1] = $3 / ($2 + 1)
    total[$1] += $4
    squares[$1] += $4 ^ 2
    least[$1] = $4 < least[$1] ? $4 : least[$1]
}
END {
    print "case", "splits", "held_out_rows", "promised", "mean", "standard_error", "least"
    for (k = 1; k <= cases; k++) {
        n = splits[name = order[k]]
        mean = total[name] / n
        print name, n, rows[name], promised[name], mean, sqrt((squares[name] / n - mean ^ 2) / (n - 1)), least[name]
    }
}
