load helpers

@test "the logistic bounds match the reference to 1e-12, relatively" {
    kp calib-bound --loss logistic < "$FIXTURES/reference/logistic-bound.tsv" > out.tsv
    near "$(awk 'NR > 1 { printf "%.17g %.17g ", $4 / $2, $5 / $3 }' out.tsv)" "$(printf '1 %.0s' {1..16})" 1e-12
}

@test "a tiny excess keeps its digits, and a negative one is an error" {
    near "$(kp calib-bound --loss logistic --excess 1e-20 | values .bound)" 1.41421356237e-10 1e-21
    refuses 2 'out of range' kp calib-bound --loss logistic --excess -0.1
    table excess -0.1 | refuses 1 "line 2.*negative" kp calib-bound
}

@test "each loss has its closed form, its cap and its inverse" {
    for expected in 'hinge 0.2' 'squared 0.4472136' 'squared-hinge 0.4472136' 'exponential 0.6'; do
        read -r loss bound <<< "$expected"
        near "$(kp calib-bound --loss "$loss" --excess 0,0.2,5 | values .bound)" "0 $bound 1" 1e-7
        near "$(kp calib-bound --loss "$loss" --excess "$bound" --inverse | values .bound)" 0.2 1e-7
    done
    near "$(kp calib-bound --loss logistic --excess 0.5 --inverse | values .bound)" 0.130812 1e-6
}

@test "the audit takes the test rows' mean regrets" {
    table '.eta .pred .set' '0.75 -1 test' '0.75 2 test' '0.1 9 train' | kp calib-bound --loss hinge > out.tsv
    equal "$(values metric < out.tsv)" 'excess_surrogate excess_01 bound slack violations'
    near "$(values value < out.tsv)" '0.625 0.25 0.625 0.375 0' 1e-15
}

@test "--inverse takes neither an excess above 1 nor an audit" {
    refuses 2 '1.5 is above 1' kp calib-bound --inverse --excess 0.5,1.5
    table excess 1.5 | refuses 1 'line 2.*above 1' kp calib-bound --inverse
    refuses 2 'audit.*--inverse is for --excess' kp calib-bound --inverse <<< "$(table '.eta .pred' '0.75 1')"
}

@test "the audit's means keep their digits over many rows, and their range" {
    { table '.eta .pred' && seq 100000 | sed 's/.*/1\t0.9/'; } | kp calib-bound --set all > out.tsv
    near "$(fact excess_surrogate < out.tsv)" 0.1 1e-16
    table '.eta .pred' '1 -1e308' '1 -1e308' | kp calib-bound --set all > out.tsv
    near "$(fact excess_surrogate < out.tsv)" 1e308 1e293
    table '.eta .pred' '1 -1000' '1 1' | kp calib-bound --set all --loss exponential > out.tsv
    equal "$(fact bound < out.tsv) $(fact violations < out.tsv)" '1 0'
}

@test "labels alone are refused" {
    table '.y .pred' '1 1' | refuses 1 'Bayes risk' kp calib-bound
}
