# What the checks share: finding rows in the results, and the verdict.
BEGIN { FS = "\t" }

function is_number(text) {
    return text ~ /^-?[0-9]+(\.[0-9]+)?(e[-+]?[0-9]+)?$/
}

function matches(cell, column, where,    conditions, count, k, at) {
    count = split(where, conditions, " ")
    for (k = 1; k <= count; k++) {
        at = index(conditions[k], "=")
        if (cell[column[substr(conditions[k], 1, at - 1)]] != substr(conditions[k], at + 1))
            return 0
    }
    return 1
}

# Fills found[1...] with column `name` of the table's rows that have each COLUMN=VALUE of `where`,
# and returns how many there are.
function look_up(table, where, name, found,    path, line, cell, column, k, count) {
    path = results "/" table
    if ((getline line < path) > 0)
        for (k = split(line, cell, FS); k > 0; k--)
            column[cell[k]] = k
    while ((getline line < path) > 0) {
        split(line, cell, FS)
        if (matches(cell, column, where))
            found[++count] = cell[column[name]]
    }
    close(path)
    return count
}

function record(place, fault) {
    checked++
    if (fault != "") {
        print "FAILED " place " " fault
        failed++
    }
}

function conclude(what) {
    print "check: " checked - failed " of " checked + 0 " " what
    exit failed > 0 || checked == 0
}
