load helpers

@test "equal values become zeros" {
    equal "$(table x 0.1 0.1 0.1 | kp standardize | values x)" '0 0 0'
}

@test "tiny, huge and far-off values standardise alike" {
    table 'a b c' '1e-20 1000000001 1e300' '2e-20 1000000002 2e300' '3e-20 1000000003 3e300' | kp standardize > out.tsv
    for column in a b c; do near "$(values $column < out.tsv)" '-1.224745 0 1.224745' 1e-6; done
}

@test "the train rows alone set the scale" {
    equal "$(table 'x .set' '1 train' '3 train' '10 test' | kp standardize | values x)" '-1 1 8'
}

@test "ranks are mid-rank quantiles with unit variance" {
    # The quantiles are 1/8, 4/8, 4/8 and 7/8, and then 6/8 and 1; their sd is 3/(8√2).
    table 'x .set' '1 train' '5 train' '5 train' '1000 train' '7 test' '2000 test' | kp standardize --method rank > out.tsv
    near "$(values x < out.tsv)" '-1.414214 0 0 1.414214 0.942809 1.885618' 1e-6
}
