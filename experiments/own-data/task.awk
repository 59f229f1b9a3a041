# The task that a table's target suggests: class, multiclass or regress.
BEGIN { FS = "\t" }
NR == 1 {
    for (y = NF; $y != ".y"; y--)
        ;
    next
}
$y == "NA" { next }
{
    is_number = $y ~ /^[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?$/
    rows++
    texts += !is_number
    fractions += is_number && $y != int($y)
    if (distinct <= 10 && !seen[is_number ? sprintf("%.17g", $y) : $y]++)
        distinct++
}
END {
    are_codes = distinct <= 10 && !fractions && rows >= 5 * distinct
    if (wanted == "regress" || (wanted == "" && distinct > 2 && 2 * texts <= rows && !are_codes))
        print "regress"
    else
        print (distinct > 2 ? "multiclass" : "class")
}
