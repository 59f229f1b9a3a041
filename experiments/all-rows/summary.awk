# The mean difference over the splits. They share rows, so the plain standard error is too small:
# the interval is the corrected resampled t of Nadeau and Bengio (2003).
BEGIN {
    FS = OFS = "\t"
    split("12.706 4.303 3.182 2.776 2.571 2.447 2.365 2.306 2.262", T_975, " ")
    print "dataset", "metric", "splits", "gp_full", "xgboost_tuned", "difference", "low", "high", "gp_wins", "verdict"
}
NR > 1 {
    if (!n[$1]++)
        sets[++count] = $1
    metric[$1] = $3
    gp[$1] += $4
    trees[$1] += $5
    total[$1] += $6
    squares[$1] += $6 * $6
    wins[$1] += ($3 == "rmse" ? $6 < 0 : $6 > 0)
}
END {
    for (k = 1; k <= count; k++) {
        s = sets[k]
        mean = total[s] / n[s]
        variance = (squares[s] - n[s] * mean * mean) / (n[s] - 1)
        reach = T_975[n[s] < 10 ? n[s] - 1 : 9] * sqrt(variance * (1 / n[s] + test / (1 - test)))
        verdict = mean * mean <= reach * reach ? "tie" : (mean < 0) == (metric[s] == "rmse") ? "gp-full" : "xgboost-tuned"
        print s, metric[s], n[s], gp[s] / n[s], trees[s] / n[s], mean, mean - reach, mean + reach, wins[s], verdict
    }
}
