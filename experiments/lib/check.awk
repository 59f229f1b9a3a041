# awk -v results=DIR -f rows.awk -f check.awk EXPECTED...: holds tables against rows of
#   table, where (COLUMN=VALUE ...), column, low, high.
# Every matching row must hold a number within the limits, and at least one row must match.

function fault(table, where, name, low, high,    found, count, k) {
    if (!is_number(low) || !is_number(high))
        return "needs two numbers as its limits"
    if (!(count = look_up(table, where, name, found)))
        return "is missing"
    for (k = 1; k <= count; k++) {
        if (!is_number(found[k]))
            return "is missing"
        if (found[k] + 0 < low + 0 || found[k] + 0 > high + 0)
            return "is " found[k] ", outside " low " to " high
    }
    return ""
}

FNR > 1 { record($1 " [" $2 "] " $3, fault($1, $2, $3, $4, $5)) }
END { conclude("expected values hold") }
