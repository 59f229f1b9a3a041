# The geometric mean and the range of bench.tsv's ratios, for each group of jobs that has a peer.
# The unnamed peers are scikit-learn's. An SVM job with a hyphen is away from the usual settings.
BEGIN { FS = OFS = "\t" }

function add(group, job, ratio) {
    if (!jobs[group]++)
        order[++groups] = group
    logs[group] += log(ratio)
    if (jobs[group] == 1 || ratio < least[group]) {
        least[group] = ratio
        slowest[group] = job
    }
    if (ratio > most[group]) {
        most[group] = ratio
        fastest[group] = job
    }
}

NR > 1 && $8 != "NaN" && $2 !~ /^(dpotrf|separate-fits|one-auto-cv)$/ {
    add("all", $1, $8)
    add($2 ~ /^(oneDAL|GPyTorch|CatBoost)$/ ? $2 : "scikit-learn", $1, $8)
    if ($2 == "oneDAL" && $1 ~ /-/)
        add("oneDAL-other-settings", $1, $8)
}

END {
    print "group", "jobs", "mean_ratio", "least_ratio", "least_job", "most_ratio", "most_job"
    for (k = 1; k <= groups; k++) {
        g = order[k]
        print g, jobs[g], sprintf("%.3g", exp(logs[g] / jobs[g])), least[g], slowest[g], most[g], fastest[g]
    }
}
