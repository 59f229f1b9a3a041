# awk -f first-fold.awk SPLITS TABLE: the table with its target last, as .y, and with the .set that
# OpenML's splits give each row in repeat 0, fold 0. The environment has the target's name, as TARGET.
BEGIN { FS = OFS = "\t" }

function refuse(fault) {
    print "arena: " fault > "/dev/stderr"
    exit 1
}

function place_of(name,    c) {
    for (c = 1; c <= NF; c++)
        if ($c "" == name)
            return c
    refuse("OpenML's " (NR == 1 ? "splits have" : "data set has") " no attribute '" name "'")
}

function print_row(y, set,    c) {
    for (c = 1; c <= NF; c++)
        if (c != target)
            printf "%s\t", $c
    print y, set
}

NR == 1 {
    type = place_of("type")
    rowid = place_of("rowid")
    repeat = place_of("repeat")
    fold = place_of("fold")
    next
}

NR == FNR {
    if ($repeat == 0 && $fold == 0)
        sets[$rowid + 0] = sets[$rowid + 0] tolower($type)
    next
}

FNR == 1 {
    target = place_of(ENVIRON["TARGET"])
    print_row(".y", ".set")
    next
}

{
    row = FNR - 2
    if (sets[row] !~ /^(train|test)$/)
        refuse("OpenML's first fold does not list row " row " exactly once")
    print_row($target, sets[row])
}
