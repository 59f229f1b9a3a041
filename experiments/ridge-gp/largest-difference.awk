# The largest absolute difference between two columns, or NaN if a cell is no number.
NR > 1 {
    gaps += $1 !~ /^-?[0-9]/ || $2 !~ /^-?[0-9]/
    difference = $1 > $2 ? $1 - $2 : $2 - $1
    largest = difference > largest ? difference : largest
}
END { printf "test_rows\tlargest_difference\n%d\t%s\n", NR - 1, gaps || NR < 2 ? "NaN" : sprintf("%.17g", largest) }
