load helpers

@test "least squares and ridge have their closed forms" {
    table 'x .y' '0 1' '1 2' '2 6' > in.tsv
    near "$(kp linear < in.tsv | values .pred)" '0.5 3 5.5' 1e-12
    near "$(kp linear --cost 0.5 < in.tsv | values .pred)" '1.75 3 4.25' 1e-12
}

@test "repeated and constant features do no harm" {
    near "$(table 'a b c .y' '0 0 7 1' '1 1 7 2' '2 2 7 6' | kp linear | values .pred)" '0.5 3 5.5' 1e-12
}

@test "the hinge's bias is not penalised" {
    table 'x .y' '99 0' '100 0' '102 1' '103 1' | kp linear --loss hinge --cost 1 --report report.tsv > /dev/null
    near "$(fact weight:x < report.tsv) $(fact bias < report.tsv)" '1 -101' 1e-6
}

@test "the hinge is solved on badly scaled features" {
    table 'x .y' '1e4 0' '2e4 1' '3e4 0' '4e4 1' | kp linear --loss hinge --report report.tsv > /dev/null
    near "$(fact weight:x < report.tsv)" 6.666667e-5 1e-9
    near "$(fact bias < report.tsv)" -1.666667 1e-5
}

@test "unpenalised logistic regression on a 0/1 feature gives each group's rate" {
    table 'x .y' '0 0' '0 0' '0 1' '1 0' '1 1' | kp linear --loss logistic --lambda 0 > out.tsv
    near "$(values .prob < out.tsv)" '0.33333333 0.33333333 0.33333333 0.5 0.5' 1e-8
}
