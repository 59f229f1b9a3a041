# The task and the positive label: no score is in-sample, stale, inverted or of the wrong task in silence.
# shellcheck disable=SC2016
load helpers

# relabeled ZERO ONE: the two classes under those names.
relabeled() {
    classes | awk -F '\t' -v OFS='\t' -v zero="$1" -v one="$2" 'NR > 1 { $3 = $3 ? one : zero } 1'
}

auc() {
    kp score "$@" | fact auc
}

@test "a batch of one label is scored rightly, or asks which label is positive" {
    table '.y .pred' '1 -1' '1 -2' > ones.tsv
    equal "$(says 'which label is positive' kp score < ones.tsv | fact accuracy)" NaN
    equal "$(kp score --positive 2 < ones.tsv | fact accuracy)" 1
    equal "$(kp score --positive 1 < ones.tsv | fact accuracy)" 0
    equal "$(table '.y .pred' '0 1' '0 2' | says 'which label is positive' kp score | fact accuracy)" NaN
    equal "$(table '.y .pred' '1 1' '1 2' | says 'taken as positive' kp score | fact accuracy)" 1
    near "$(table '.y .pred' '2.5 3' | kp score | fact rmse)" 0.5 0
}

@test "the train rows decide the task, and a stray label is named" {
    classes | kp svm | awk -F '\t' -v OFS='\t' '$5 == "test" && !done++ { $3 = 2 } 1' > out.tsv
    refuses 1 "line [0-9]+, column '.y': '2' is neither.*'0' and '1'.*--task" kp score < out.tsv
    kp score --task regress < out.tsv | grep -q ^rmse
    table '.y .pred .prob' '0 1 0.5' '1 1 0.5' '2 1 0.5' | refuses 1 '3 labels' kp score
    classes | kp krr | is_silent kp score | grep '^rmse'
    classes | kp krr --signed | is_silent kp score > /dev/null
}

@test "split drops predictions that it would make stale, and only those" {
    classes | kp gp --signed --cv 2 | kp platt > fitted.tsv
    for options in --seed=1 --calib=0.2 --sample=50; do
        equal "$(says stale kp split $options < fitted.tsv | sed -n 1p)" "$(table 'x1 x2 .y .eta .set')"
    done
    equal "$(kp synth moons | kp svm | says stale kp split | sed -n 1p)" "$(table 'x1 x2 .y .eta .set')"
    kp split --folds 3 < fitted.tsv > folded.tsv
    agree .pred fitted.tsv folded.tsv 0
    kp split --calib 0.2 --keep-predictions < fitted.tsv > kept.tsv
    agree .pred fitted.tsv kept.tsv 0
}

@test "a score with no .set says that it may be in-sample" {
    kp synth sine | kp gp --cv 5 > out.tsv
    says 'warning.*in-sample' kp score < out.tsv | cmp - <(pick .y .pred .sd < out.tsv | kp score --set all)
    kp synth moons | kp svm > out.tsv
    says in-sample kp score < out.tsv > /dev/null
    says in-sample kp calib-bound < out.tsv > /dev/null
}

@test "a model keeps its --positive" {
    for labels in 'good bad bad' '2 1 1' '1 0 0'; do
        read -r zero one positive <<< "$labels"
        relabeled "$zero" "$one" > in.tsv
        for tool in svm 'krr --signed'; do
            read -ra words <<< "$tool"
            kp "${words[@]}" --positive "$positive" --save model < in.tsv > fitted.tsv
            kp "${words[0]}" --load model < in.tsv | cmp - fitted.tsv
            kp "${words[0]}" --load model --positive "$positive" < in.tsv | cmp - fitted.tsv
        done
    done
    relabeled good bad | kp svm --positive bad --save model > fitted.tsv
    kp svm --load model < fitted.tsv > again.tsv
    cmp again.tsv fitted.tsv
    near "$(relabeled good bad | kp svm --load model | auc --positive bad)" "$(auc < fitted.tsv)" 0
    equal "$(relabeled good bad | keep .y good | kp svm --load model --positive bad | pick .y | uniq | xargs)" '.y 0'
}

@test "a loaded model refuses labels that it could be scored backwards on" {
    relabeled good bad > in.tsv
    for tool in linear 'krr --signed'; do
        read -ra words <<< "$tool"
        kp split --positive bad < in.tsv | kp "${words[@]}" --save model > /dev/null
        refuses 1 "'bad' and 'good', which are not the model's.*--positive" kp "${words[0]}" --load model < in.tsv
        between "$(kp "${words[0]}" --load model --positive bad < in.tsv | auc)" 0.85 0.99
    done
    kp svm --save model < in.tsv > /dev/null
    refuses 1 "scores are for 'good'" kp svm --load model --positive bad < in.tsv
    sed '2s/good/fair/' in.tsv | says "'fair', which is not one of" kp svm --load model > /dev/null
}

@test "--positive after the learner cannot invert a score in silence" {
    relabeled good bad | kp svm | says 'rank backwards' kp score --positive bad > /dev/null
    classes | kp split --positive 0 | kp svm --save model > /dev/null
    classes | kp svm --load model | says 'rank backwards' kp score > /dev/null
    three_classes | kp svm | refuses 1 'before the learner' kp score --positive top
}

@test "a loaded model notices features that were not prepared as its own were" {
    kp split --target progression < "$ROOT/data/diabetes.tsv" > raw.tsv
    kp standardize < raw.tsv > scaled.tsv
    for tool in linear krr gam; do
        kp $tool --save model < scaled.tsv > /dev/null
        says 'far outside the train rows.*standardize --load' kp $tool --load model < raw.tsv > /dev/null
        is_silent kp $tool --load model < scaled.tsv > /dev/null
    done
    quantities | kp krr --save model > /dev/null
    kp synth friedman --features 5 | says 'vary far less.*standardize --load' kp krr --load model > /dev/null
}

@test "many groups with an undefined metric get one warning" {
    { table 'g .y .pred' && seq 1900 | awk '{ print $1 "\t" $1 % 2 "\t1" }'; } | says '1900 groups' kp score --by g > /dev/null
    equal "$(grep -c warning said.err)" 1
}

@test "labels that nearly agree are refused, and a class of one row gets a warning" {
    for pair in '>50K >50K.' $'caf\xc3\xa9 cafe\xcc\x81' $'yes yes\xe2\x80\x8b'; do
        table 'x .y' "1 ${pair% *}" "2 ${pair#* }" '3 other' > in.tsv
        refuses 1 'spell each class one way' kp svm < in.tsv
        refuses 1 'spell it one way' kp split --positive "${pair% *}" < in.tsv
    done
    table 'x .y' '1 A' '2 A+' '3 A-' | kp svm > /dev/null
    relabeled no yes | sed '0,/yes\(.*train\)/s//yse\1/' | says "line [0-9]+, column '.y': 'yse' is a class of one row" kp svm > /dev/null
}

@test "a few repeated fractions may be classes" {
    three_classes | sed 's/low/0.5/; s/mid/1/; s/top/1.5/' | kp svm > out.tsv
    equal "$(pick .class < out.tsv | tail -n +2 | sort -u | xargs)" '0.5 1 1.5'
}

@test "a name in another case is taken if only one column matches" {
    equal "$(table 'ID x STATUS' '1 2 3' '4 5 6' | kp split --target Status --ignore id | sed -n 1p)" "$(table '.ID x .y .set')"
    table 'status STATUS' '1 2' '3 4' | refuses 1 "no column 'Status'" kp split --target Status
}

@test "a label that only late rows have is recoded in every batch alike" {
    table 'x .y' '0 0' '1 1' | kp linear --save model > /dev/null
    { table 'x .y .pred' && seq 150000 | awk '{ print "0.5\t" $1 % 2 "\t0.25" }' && table '1 2 0'; } > long.tsv
    equal "$(kp linear --load model --positive 2 < long.tsv | keep .y 1 | wc -l)" 2
}

@test "a fit that found nothing says so, whatever else was said" {
    quantities | awk -v OFS='\t' '$7 == "train" && !done++ { $6 = "NA" } 1' | says 'all but the same prediction' kp krr --lambda 1e6 > /dev/null
}
