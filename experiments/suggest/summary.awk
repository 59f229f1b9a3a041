# The median regret of each function and method, with its second least and second greatest, and its mean time.
# The rows must come sorted by regret. `speed` is BoTorch's time over the method's.
BEGIN { FS = OFS = "\t" }

{
    key = $1 OFS $2
    regret[key, ++seeds[key]] = $4
    seconds[key] += $5
}

END {
    print "function", "method", "regret", "low", "high", "seconds", "speed"
    fflush()
    for (key in seeds) {
        n = seeds[key]
        peer = substr(key, 1, index(key, OFS)) "botorch"
        printf "%s\t%.3g\t%.3g\t%.3g\t%.3g\t%s\n", key, (regret[key, int((n + 1) / 2)] + regret[key, int(n / 2) + 1]) / 2,
            regret[key, 2], regret[key, n - 1], seconds[key] / n, peer in seeds ? sprintf("%.3g", seconds[peer] / seconds[key]) : "NaN" | "sort"
    }
}
