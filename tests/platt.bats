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

@test "a weight counts as copies of its row, for two classes and for many" {
    for case in 'classes svm' 'three_classes svm'; do
        "${case% *}" | kp svm --cv 3 | awk -v OFS='\t' '{ print $0, NR == 1 ? ".w" : NR % 3 }' > in.tsv
        awk '{ for (k = NR == 1 || /\ttest\t/ ? 1 : $NF; k > 0; k--) print }' in.tsv | kp platt | keep .set test > copied.tsv
        same_table <(kp platt --weight w < in.tsv | keep .set test) copied.tsv 2e-3
    done
    sed '2s/[0-9]$/-1/' in.tsv | sed '2s/test/train/; 2s/NaN/top/' | refuses 1 'negative weight' kp platt --weight w
}

# Rows whose class is drawn from the softmax of three scores, which are reported SHARPNESS times too sure,
# and with the first class FAVOUR times too likely.
too_sure() {
    kp synth friedman --rows 6000 | awk -v OFS='\t' -v sharpness="$1" -v favour="${2:-1}" '
        NR == 1 { print ".y", ".set", ".pred", ".class", ".prob=a", ".prob=b", ".prob=c", ".truth"; next }
        {
            total = sure = 0
            for (c = 1; c <= 3; c++) { total += p[c] = exp(3 * $c); sure += q[c] = (c == 1 ? favour : 1) * p[c] ^ sharpness }
            print $4 < p[1] / total ? "a" : $4 < (p[1] + p[2]) / total ? "b" : "c", "calib", 1, "a", q[1] / sure, q[2] / sure, q[3] / sure, p[1] / total
        }'
}

@test "many classes: a known temperature is found, and the true probabilities with it" {
    too_sure 2 | kp platt --report fit.tsv > out.tsv
    between "$(fact temperature < fit.tsv)" 1.85 2.15
    between "$(sed '1s/.prob=a/p/' out.tsv | pick p=.pred .truth=.y | kp score --set all | fact rmse)" 0 0.02
}

@test "many classes: the matrix mends what a temperature cannot" {
    too_sure 1 3 | kp platt > out.tsv
    between "$(sed '1s/.prob=a/p/' out.tsv | pick p=.pred .truth=.y | kp score --set all | fact rmse)" 0 0.03
}

@test "many classes: every classifier gets probabilities that beat the shares, and a saved one repeats them" {
    three_classes > in.tsv
    for tool in svm 'linear --loss logistic' ${TREES:+'trees --method forest --trees 20'}; do
        read -ra words <<< "$tool"
        kp "${words[@]}" --cv 3 --save learner < in.tsv | kp platt --save model > out.tsv
        between "$(kp score < out.tsv | fact logloss)" 0.01 0.5
        kp "${words[0]}" --load learner < in.tsv | kp platt --load model > loaded.tsv
        same_output 'kp score < out.tsv' 'kp score < loaded.tsv' 1e-9
    done
    classes | kp svm | refuses 1 "no column '.*=low'" kp platt --load model
}
