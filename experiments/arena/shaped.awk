#!/usr/bin/awk -f
# shaped.awk NAME ROWS FEATURES: the table as it is. Fails unless it has that many rows and features,
# a target, and rows to train and to test on.
BEGIN { FS = "\t"; ARGC = 1 }

NR == 1 {
    for (c = 1; c <= NF; c++) {
        column[$c] = c
        features += $c !~ /^\./
    }
}

NR > 1 && ".set" in column { sets[$column[".set"]]++ }
{ print }

function refuse(fault) {
    print "arena: " ARGV[1] " " fault > "/dev/stderr"
    exit 1
}

END {
    if (!(".y" in column && sets["train"] && sets["test"]))
        refuse("needs a column .y, and a column .set with train and test rows")
    if (NR - 1 != ARGV[2] || features != ARGV[3])
        refuse("has " NR - 1 " rows and " features + 0 " features, but TabArena's table has " ARGV[2] " and " ARGV[3])
}
