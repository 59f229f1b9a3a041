# The largest absolute difference between two columns.
NR > 1 {
    difference = $1 > $2 ? $1 - $2 : $2 - $1
    largest = difference > largest ? difference : largest
}
END { printf "test_rows\tlargest_difference\n%d\t%.17g\n", NR - 1, largest }
