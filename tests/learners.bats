# What all the learners do alike: their columns, tuning, weights, and fits that never see a test row.
load helpers

@test "one class is refused by every classifier" {
    table 'x .y' '1 a' '2 a' > in.tsv
    for tool in pegasos svm 'linear --loss hinge' 'gp --classify' gam $TREES 'krr --signed'; do
        read -ra words <<< "$tool"
        refuses 1 'only one class' kp "${words[@]}" < in.tsv
    done
}

@test "a learner drops the columns of an earlier one" {
    equal "$(classes | kp gp --signed --cv 2 | kp platt | kp svm | sed -n 1p)" "$(table 'x1 x2 .y .eta .set .pred')"
}

@test "each class gets a probability, which the next learner or a new split drops" {
    three_classes > in.tsv
    for tool in 'linear --loss logistic' ${TREES:+'trees --trees 5' 'trees --trees 5 --method forest'}; do
        read -ra words <<< "$tool"
        kp "${words[@]}" < in.tsv > out.tsv
        equal "$(sed -n 1p out.tsv | cut -f 8-)" "$(table '.pred .class .prob=low .prob=mid .prob=top')"
        awk 'NR > 1 && (($10 + $11 + $12 - 1) ^ 2 > 1e-20 || $($9 == "low" ? 10 : $9 == "mid" ? 11 : 12) < 1 / 3) { exit 1 }' out.tsv
    done
    equal "$(kp svm < out.tsv | sed -n 1p | cut -f 8-)" "$(table '.pred .class .score=low .score=mid .score=top')"
    equal "$(kp linear --as a --cv 2 < out.tsv | says 'dropped the predictions' kp split --seed 1 | sed -n 1p)" "$(sed -n 1p in.tsv)"
}

@test "--as names a learner's columns, which others leave alone, and its model keeps the name" {
    classes 60 > in.tsv
    kp linear --cv 2 < in.tsv > plain.tsv
    kp linear --cv 2 --as a --save model < in.tsv | kp svm > named.tsv
    equal "$(sed -n 1p named.tsv | cut -f 6-)" "$(table '.a.pred .a.cv .a.prob .a.cv_prob .pred')"
    same_output 'tail -n +2 plain.tsv' 'tail -n +2 named.tsv | cut -f 1-8'
    same_output 'kp score < plain.tsv' 'kp score --of a < named.tsv'
    equal "$(kp linear --load model < named.tsv | sed -n 1p | cut -f 6-)" "$(table '.a.pred .a.prob .pred')"
    equal "$(kp linear --load model --as b < in.tsv 2>&1 | sed -n 1p | cut -f 6-)" "$(table '.b.pred .b.prob')"
    says "replacing.*'a'" kp svm --as a < named.tsv > /dev/null
    for name in '' a.b 'a b' a=b; do refuses 2 'as needs a' kp linear --as "$name" < in.tsv; done
    sed '1s/.eta/.a.class/' in.tsv | refuses 1 "would replace column '.a.class'" kp linear --as a
    refuses 1 "nearest is '.a.pred'" kp score --of b < named.tsv
    kp linear --as a < in.tsv | refuses 1 'blend first.*--of' kp score
}

@test "out-of-fold probabilities are those of a fit without the fold, also along a list" {
    three_classes | kp split --folds 2 > in.tsv
    awk -F '\t' -v OFS='\t' '$NF == 1 { $(NF - 1) = "calib" } 1' in.tsv > without.tsv
    for tool in 'linear --lambda 0.01,1000' ${TREES:+'trees --trees 1,9'}; do
        read -ra words <<< "$tool"
        kp "${words[@]}" --cv 2 --as a --report fit.tsv --quiet < in.tsv | keep .fold 1 > folded.tsv
        kp "${words[@]:0:2}" "$(fact "${words[1]#--}" < fit.tsv)" < without.tsv | keep .fold 1 > held.tsv
        near "$(values p < <(sed '1s/.a.cv_prob=mid/p/' folded.tsv))" "$(values p < <(sed '1s/.prob=mid/p/' held.tsv))" 1e-6
    done
}

@test "more than two classes give .class where that can be done, and a message where not" {
    three_classes > in.tsv
    for tool in svm 'linear --loss logistic' ${TREES:+trees 'trees --method forest'}; do
        read -ra words <<< "$tool"
        between "$(kp "${words[@]}" < in.tsv | kp score | fact accuracy)" 0.8 0.99
    done
    for tool in pegasos gam 'gp --classify' 'linear --loss hinge' 'krr --signed'; do
        read -ra words <<< "$tool"
        refuses 1 '3 classes.*only two' kp "${words[@]}" < in.tsv
    done
    quantities | refuses 1 'regression learner' kp svm
    { table 'x .y' && seq 60 | sed 's/.*/&\t&00/'; } | refuses 1 'regression learner' kp svm
    { table 'x .y' && seq 90 | awk '{ print $1 "\t" $1 % 30 " kg" }'; } | refuses 1 'quantities or dates' kp svm
}

@test "a list tunes by the mean over the folds, and refits at the best" {
    classes | kp split --folds 4 > in.tsv
    kp svm --cost 1,10 --gamma 0.01,2 --cv 4 --grid grid.tsv --report report.tsv < in.tsv > tuned.tsv
    equal "$(sed -n 1p grid.tsv)" "$(table 'gamma cost cv_auc')"
    read -r gamma cost best < <(tail -n +2 grid.tsv | sort -s -k 3,3gr)
    equal "$(fact gamma < report.tsv) $(fact cost < report.tsv)" "$gamma $cost"
    kp svm --gamma "$gamma" --cost "$cost" --cv 4 < in.tsv | cmp - tuned.tsv
    keep .set train < tuned.tsv | pick .y .cv=.pred .fold | kp score --by .fold | keep metric auc > folds.tsv
    near "$(awk 'NR > 1 { total += $3 } END { printf "%.12f", total / 4 }' folds.tsv)" "$best" 1e-9
    equal "$(keep .set test < tuned.tsv | pick .cv | sort -u | xargs)" '.cv NaN'
}

for_each_learner() {
    while read -ra words; do
        echo "${words[*]}"
        [[ -f ${words[0]}.tsv ]] || "${words[0]}" > "${words[0]}.tsv"
        "$1" "${words[0]}.tsv" "${words[@]:1}"
    done <<< "$LEARNERS"
}

ignores_test_rows() {
    awk -F '\t' -v OFS='\t' 'NR == 1 { for (y = 1; $y != ".y"; y++); } $NF == "test" { $1 = 50 + NR; $y = 7 } 1' "$1" > altered.tsv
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
    # Only a fit can write .cv.
    # shellcheck disable=SC2016
    kp "${@:2}" --save a.model < "$1" | edit 'NR == 1 { has_cv = $NF == ".cv" } has_cv { sub(/\t[^\t]*$/, "") } 1' > fitted.tsv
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

@test "--balanced makes a featureless fit indifferent between unequal classes, and .prob stays the share" {
    { table 'x .y' '1 a' '1 a' '1 a' '1 a' '1 a' '1 b'; } > in.tsv
    for tool in linear gam $TREES; do
        near "$(kp "$tool" < in.tsv | values .prob | cut -d ' ' -f 1)" 0.166667 1e-4
        near "$(kp "$tool" --balanced < in.tsv | pick .pred .prob | sed -n 2p)" '0 0.166667' 1e-4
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
