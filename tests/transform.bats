load helpers

@test "it takes the logarithm of the target alone, and a gap stays as typed" {
    table 'x .y' '1.50 1' '2 7.38905609893065' '3 ?' > in.tsv
    equal "$(kp transform < in.tsv | xargs)" 'x .y 1.50 0 2 2 3 ?'
    near "$(table .y 0 1 | kp transform --method log1p | values .y)" '0 0.693147180559945' 1e-15
}

@test "undoing maps every prediction back, drops each sd, and returns the target as typed" {
    table '.y .pred .cv .sd .cv_sd .a.pred .a.sd .low .high' '0 1 NaN 1 1 0 1 -1 2' | kp transform --undo > out.tsv
    equal "$(sed -n 1p out.tsv | xargs) $(values .cv < out.tsv)" '.y .pred .cv .a.pred .low .high NaN'
    near "$(pick .y .pred .a.pred .low .high < out.tsv | tail -n 1)" '1 2.718282 1 0.367879 7.389056' 1e-6
    { echo .y && seq 1 997 900000 && seq 0.01 0.37 90 | sed 's/\.\?0*$//'; } > in.tsv
    for method in log log1p; do
        kp transform --method $method < in.tsv | kp transform --method $method --undo > again.tsv
        cmp again.tsv in.tsv
    done
}

@test "a value with no logarithm, or one that is none, is named" {
    table .y 1 0 | refuses 1 "line 3, column '.y': '0'.*log1p" kp transform
    table .y 1 -1 | refuses 1 'line 3.*not above -1' kp transform --method log1p
    table .y yes | refuses 1 'line 2.*not a finite number' kp transform
    table .y 215000 | refuses 1 'too large to be a logarithm' kp transform --undo
    table x 1 | refuses 1 --target kp transform
    classes | kp linear | refuses 1 'of classes' kp transform --undo
}
