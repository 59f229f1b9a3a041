load helpers

@test "the smoothed targets give the known probabilities, at any scale" {
    for e in '' e-8; do
        table '.pred .y' "-2$e 0" "-1$e 0" "1$e 1" "2$e 1" | kp platt --in-sample > out.tsv
        near "$(values .prob < out.tsv)" '0.206199 0.337603 0.662397 0.793801' 1e-6
    done
}

@test "a score that ranks backwards gets a warning" {
    table '.pred .y' '-2 1' '-1 1' '1 0' '2 0' | says backwards kp platt --in-sample > out.tsv
    near "$(values .prob < out.tsv)" '0.793801 0.662397 0.337603 0.206199' 1e-6
}

@test "it fits on .cv, or else on calib rows, and otherwise explains" {
    table '.pred .cv .y .set' '9 -2 0 train' '9 -1 0 train' '9 1 1 train' '9 2 1 train' '1 NaN 0 test' | kp platt > out.tsv
    near "$(keep .set test < out.tsv | values .prob)" 0.662397 1e-6
    table '.pred .y .set' '-2 0 calib' '-1 0 calib' '1 1 calib' '2 1 calib' '1 0 train' | kp platt > out.tsv
    near "$(keep .set train < out.tsv | values .prob)" 0.662397 1e-6
    classes | kp svm | refuses 1 'over-confident.*--in-sample' kp platt
    table '.pred .y' '1 1' '2 1' | refuses 1 'one class' kp platt --in-sample
}
