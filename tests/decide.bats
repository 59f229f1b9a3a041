load helpers

@test "a threshold or a cost ratio gives the label, and score counts those decisions" {
    table '.y .pred .prob' 'no -3 0.1' 'yes -2 0.2' 'no -1 0.25' 'yes 0 0.5' > in.tsv
    equal "$(kp decide < in.tsv | values .class)" 'no no no yes'
    equal "$(kp decide --threshold 0.25 < in.tsv | values .class)" 'no no yes yes'
    kp decide --cost-ratio 5 --report fit.tsv < in.tsv > out.tsv
    equal "$(values .class < out.tsv) $(fact positive < fit.tsv)" 'no yes yes yes yes'
    near "$(kp score --set all < out.tsv | keep metric 'accuracy|precision|recall|f1' | values value)" '0.75 0.666667 1 0.8' 1e-6
    equal "$(kp score --set all --curve confusion < out.tsv | xargs)" 'actual predicted n no no 1 no yes 1 yes no 0 yes yes 2'
    same_output 'kp score --set all < out.tsv' 'kp score --set all --positive yes < out.tsv'
}

@test "it names what it lacks" {
    classes | kp svm | refuses 1 "no column '.prob'.*platt" kp decide
    three_classes | kp linear --loss logistic | refuses 1 'many classes' kp decide
    table '.y .prob' 'a 0.5' 'b 1.5' | refuses 1 "line 3.*not a probability" kp decide
    table '.y .prob' 'a 0.5' 'a 1' | refuses 1 "only label is 'a'" kp decide
    refuses 2 'cannot be used together' kp decide --threshold 0.2 --cost-ratio 2
}

@test "a saved one knows its labels where new rows have none" {
    table '.y .prob' 'no 0.1' 'yes 0.9' | kp decide --threshold 0.3 --save model > /dev/null
    equal "$(table .prob 0.2 0.4 | kp decide --load model | values .class)" 'no yes'
    equal "$(table .prob 0.2 0.6 | says 'no labels' kp decide | values .class)" '0 1'
}
