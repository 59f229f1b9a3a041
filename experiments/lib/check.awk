# awk -v results=DIR -f check.awk EXPECTED...: holds tables against rows of
#   table, where (COLUMN=VALUE ...), column, low, high.
# Every matching row must hold a number within the limits, and at least one row must match.
BEGIN { FS = "\t" }

function matches(cell, column, where,    conditions, count, k, at) {
    count = split(where, conditions, " ")
    for (k = 1; k <= count; k++) {
        at = index(conditions[k], "=")
        if (cell[column[substr(conditions[k], 1, at - 1)]] != substr(conditions[k], at + 1))
            return 0
    }
    return 1
}

function fault(path, where, name, low, high,    line, cell, column, k, found, value, wrong) {
    if ((getline line < path) > 0)
        for (k = split(line, cell, FS); k > 0; k--)
            column[cell[k]] = k
    while ((getline line < path) > 0) {
        split(line, cell, FS)
        if (!matches(cell, column, where))
            continue
        found++
        value = cell[column[name]]
        if (value !~ /^-?[0-9]/)
            wrong = "is missing"
        else if (value + 0 < low + 0 || value + 0 > high + 0)
            wrong = "is " value ", outside " low " to " high
    }
    close(path)
    return found ? wrong : "is missing"
}

FNR > 1 {
    checked++
    if ((why = fault(results "/" $1, $2, $3, $4, $5)) != "") {
        print "FAILED " $1 " [" $2 "] " $3 " " why
        failed++
    }
}

END {
    print "check: " checked - failed " of " checked + 0 " expected values hold"
    exit failed > 0 || checked == 0
}
