# The programs in unit/, and properties that every learner has.
load helpers

@test "numbers read as strtod reads them, and print so as to read back" {
    unit numbers
}

@test "kernels match the textbook in every instruction set" {
    for level in baseline avx2 best; do KP_SIMD=$level unit kernels; done
}

@test "thin products and the softmax match plain loops in every instruction set" {
    for level in baseline avx2 best; do KP_SIMD=$level unit products; done
}

@test "plain decimals read as strtod reads them in every instruction set" {
    for level in baseline avx2 best; do KP_SIMD=$level unit decimals; done
}

@test "no index overflows from 46,341 rows" {
    unit indices
}

@test "a column's fences are those of its distinct values" {
    unit bulks
}

@test "SVM and linear solutions meet their optimality conditions" {
    for level in baseline avx2 best; do KP_SIMD=$level unit optimality; done
}

@test "gradients match finite differences, on every leaf and on random trees" {
    unit gradients
}

@test "no random eta and f violate a calibration bound" {
    unit bounds
}

for_each_learner() {
    while read -ra words; do
        echo "${words[*]}"
        [[ -f ${words[0]}.tsv ]] || "${words[0]}" > "${words[0]}.tsv"
        "$1" "${words[0]}.tsv" "${words[@]:1}"
    done <<< "$LEARNERS"
}

ignores_test_rows() {
    awk -F '\t' -v OFS='\t' 'NR == 1 { for (y = 1; $y != ".y"; y++); } $NF == "test" { $1 = 50 * NR; $y = 7 } 1' "$1" > altered.tsv
    kp "${@:2}" --save a.model < "$1" > /dev/null
    kp "${@:2}" --save b.model < altered.tsv > /dev/null
    cmp a.model b.model
}

@test "altering test rows changes no fit" {
    for_each_learner ignores_test_rows
    for tool in standardize 'standardize --method rank' encode 'krr --lambda 0.1,1 --gamma 0.1,1'; do
        read -ra words <<< "$tool"
        ignores_test_rows quantities.tsv "${words[@]}"
    done
}

reloads() {
    kp "${@:2}" --save a.model < "$1" > fitted.tsv
    kp "$2" --load a.model --save b.model < "$1" | cmp - fitted.tsv
    cmp a.model b.model
}

@test "saving and loading reproduces every column" {
    for_each_learner reloads
}

predicts_out_of_fold() {
    kp split --folds 3 < "$1" > folded.tsv
    kp "${@:2}" --cv 3 < folded.tsv | keep .fold 2 | values .cv > held
    awk -F '\t' -v OFS='\t' '$NF == 2 { $(NF - 1) = "spare" } 1' folded.tsv | kp "${@:2}" | keep .fold 2 | values .pred > refitted
    near "$(cat held)" "$(cat refitted)" 1e-6
}

@test ".cv is the prediction of a fit on the other folds" {
    classes > classes.tsv
    quantities 1000 > quantities.tsv
    predicts_out_of_fold classes.tsv svm --gamma 1
    predicts_out_of_fold classes.tsv linear --loss logistic
    predicts_out_of_fold quantities.tsv krr --gamma 0.1 --lambda 0.1
    [[ -z $TREES ]] || predicts_out_of_fold quantities.tsv trees --trees 10
}

weights_repeat_rows() {
    awk -v OFS='\t' '{ print $0, NR == 1 ? ".w" : NR % 3 }' "$1" | kp "${@:2}" --weight w | keep .set test > weighted.tsv
    awk 'NR == 1 || $NF == "test" { print; next } { for (k = NR % 3; k > 0; k--) print }' "$1" | kp "${@:2}" | keep .set test > repeated.tsv
    agree .pred weighted.tsv repeated.tsv 1e-5
}

@test "a whole weight acts as that many copies of the row" {
    classes > classes.tsv
    quantities > quantities.tsv
    weights_repeat_rows classes.tsv svm --gamma 1 --tolerance 1e-8
    weights_repeat_rows classes.tsv linear --loss logistic
    weights_repeat_rows classes.tsv linear --loss hinge
    weights_repeat_rows quantities.tsv linear
    weights_repeat_rows quantities.tsv svr --gamma 0.1 --tolerance 1e-8
    weights_repeat_rows quantities.tsv krr --gamma 0.1
    weights_repeat_rows quantities.tsv krr --gamma 0.1 --solver iterative
    weights_repeat_rows quantities.tsv krr --gamma 0.1 --centers 1000
}

@test "--balanced makes a featureless fit indifferent between unequal classes" {
    { table 'x .y' '1 a' '1 a' '1 a' '1 a' '1 a' '1 b'; } > in.tsv
    for tool in linear gam $TREES; do
        near "$(kp "$tool" < in.tsv | values .prob | cut -d ' ' -f 1)" 0.166667 1e-4
        near "$(kp "$tool" --balanced < in.tsv | values .prob | cut -d ' ' -f 1)" 0.5 1e-4
    done
}

@test "moving the features far from the origin changes no prediction" {
    quantities | awk -F '\t' -v OFS='\t' 'NR > 1 { for (c = 1; c <= 5; c++) $c = int(8 * $c) / 8 } 1' > near.tsv
    awk -F '\t' -v OFS='\t' 'NR > 1 { for (c = 1; c <= 5; c++) $c = sprintf("%.3f", $c + 1700000000) } 1' near.tsv > far.tsv
    for tool in linear 'krr --gamma 0.1' 'svr --gamma 0.1' 'gp' 'gp --ard' gam ${TREES:+'trees --trees 20'}; do
        read -ra words <<< "$tool"
        kp "${words[@]}" < near.tsv > a.tsv
        kp "${words[@]}" < far.tsv > b.tsv
        agree .pred a.tsv b.tsv 1e-3
    done
}

@test "the same input gives the same bytes" {
    quantities 4500 > in.tsv
    for tool in svr krr 'krr --centers 100'; do
        read -ra words <<< "$tool"
        kp "${words[@]}" < in.tsv > first.tsv
        kp "${words[@]}" < in.tsv | cmp - first.tsv
    done
}
