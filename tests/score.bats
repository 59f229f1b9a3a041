load helpers

@test "ties count half in the AUC" {
    table '.y .pred' '1 0.4' '0 0.8' '1 0.8' '0 0.1' '0 0.4' | kp score > out.tsv
    equal "$(values metric < out.tsv)" 'n auc accuracy hinge precision recall f1 average_precision positive:1'
    near "$(head -n 5 out.tsv | values value)" '5 0.66666667 0.4 1.02' 1e-8
}

@test "one class gives NaN and the reason" {
    for label in 0 1 yes; do
        equal "$(table '.y .pred' "$label 1" "$label 2" | says 'only one class' kp score | fact auc)" NaN
    done
}

@test "equal probabilities share a bin" {
    table '.y .pred .prob' '0 1 0.9' '0 1 0.9' '0 1 0.9' '1 1 0.9' | kp score | keep metric 'logloss|brier|ece|max_gap|mean_prob|base_rate' > out.tsv
    near "$(values value < out.tsv)" '1.753279 0.61 0.65 0.65 0.9 0.25' 1e-6
}

@test "a value on a bin's edge goes to the upper bin" {
    table '.y .pred .prob' '0 1 0.1' '0 1 0.2' '1 1 0.6' | kp score --curve reliability --bins 2 > out.tsv
    near "$(tail -n +2 out.tsv | xargs)" '1 1 0.1 0 2 2 0.4 0.5' 1e-15
}

@test "regression metrics, on the test rows" {
    table '.y .pred .sd .set' '1 1 1 test' '2 2 1 test' '6 3 1 test' '0 99 1 train' | kp score > out.tsv
    equal "$(values metric < out.tsv)" 'n rmse mae r2 coverage95 nlpd poisson_deviance pinball crps'
    near "$(head -n 7 out.tsv | values value)" '3 1.732051 1 0.357143 0.666667 2.418939' 1e-6
}

@test "--task overrides the choice by distinct targets" {
    near "$(table '.y .pred' '0 1' '1 1' | kp score --task regress | fact mae)" 0.5 0
}

@test ".class gives accuracy, macro F1 and the confusion table" {
    table '.y .class' 'a a' 'a b' 'b b' 'c a' > in.tsv
    kp score < in.tsv > out.tsv
    near "$(fact accuracy < out.tsv) $(fact macro_f1 < out.tsv) $(fact confusion:c:a < out.tsv)" '0.5 0.388889 1' 1e-6
    equal "$(kp score --curve confusion < in.tsv | values n)" '1 1 0 0 1 0 1 0 0'
}

@test "the other curves" {
    table '.y .pred' '0 0' '1 1' '0 1' '1 4' > in.tsv
    equal "$(kp score --curve roc < in.tsv | cut -f 2,3 | xargs)" 'fpr tpr 0 0 0 0.5 0.5 1 1 1'
    equal "$(kp score --curve histogram --bins 4 < in.tsv | values n)" '1 2 0 1'
    equal "$(kp score --curve deciles --bins 2 --task regress < in.tsv | values predicted)" '0 2'
    refuses 1 platt kp score --curve reliability < in.tsv
}

@test "--by scores each group" {
    table 'g .y .pred' 'b 1 2' 'a 2 2' 'b 3 6' 'a 4 5' | kp score --by g | keep metric mae > out.tsv
    equal "$(xargs < out.tsv)" 'g metric value a mae 0.5 b mae 2'
}

@test "the interval of an accuracy is the binomial one, whatever the threads" {
    { table '.y .pred' && seq 1000 | awk '{ print ($1 <= 800) "\t1" }'; } > in.tsv
    kp score --ci < in.tsv > out.tsv
    near "$(keep metric accuracy < out.tsv | tail -n 1 | cut -f 2- | xargs)" '0.8 0.7752 0.8248' 0.003
    kp score --ci --threads 1 < in.tsv | cmp - out.tsv
}

@test "a paired interval cancels what two models share" {
    kp synth sine --rows 200 | awk -v OFS='\t' -v OFMT=%.17g '{ print $2, NR == 1 ? ".pred" : $2 + $1 }' > a.tsv
    awk -v OFS='\t' -v OFMT=%.17g '{ print $1, NR == 1 ? $2 : $2 + 0.5 }' a.tsv > b.tsv
    near "$(kp score --ci --against a.tsv < b.tsv | keep metric mae | tail -n 1 | cut -f 2- | xargs)" '0.5 0.5 0.5' 1e-9
    sed '5s/^[^\t]*/77/' b.tsv | refuses 1 'line 5.*same rows' kp score --against a.tsv
}

@test "probabilities of many classes are scored, after the counts" {
    table 'g .y .class .prob=a .prob=b .prob=c .prob=d' 'u a a 0.5 0.25 0.25 0' 'u b a 0.5 0.25 0.25 0' \
        'v c c 0 0 1 0' 'v b c 0.125 0.125 0.5 0.25' > in.tsv
    kp score --bins 1 < in.tsv | tail -n 4 > out.tsv
    equal "$(cut -f 1 out.tsv | xargs)" 'logloss brier ece top2'
    near "$(cut -f 2 out.tsv)" '1.0397208 0.5859375 0.125 0.625' 1e-7 # 6 ln 2 / 4, and half a tie
    near "$(kp score --by g < in.tsv | keep metric top2 | values value)" '0.75 0.5' 0
    cp in.tsv rival.tsv
    near "$(kp score --ci --against rival.tsv < in.tsv | keep metric logloss | tail -n 1 | cut -f 2-)" '0 0 0' 0
    near "$(sed '4s/c/e/' in.tsv | kp score | fact logloss)" 10.0506341 1e-6 # a class with no column
    cut -f 1-5 in.tsv | refuses 1 'line 2.*add up to 0.75' kp score
}

@test "precision and its kin are scikit-learn's, with tied scores" {
    table '.y .pred .prob' '1 2 0.9' '0 2 0.8' '1 1 0.7' '1 -1 0.4' '0 -1 0.45' '0 -2 0.1' '1 -3 0.3' '0 0.5 0.2' > in.tsv
    kp score --set all < in.tsv | keep metric 'precision|recall|f1|average_precision|calibration_slope' > out.tsv
    near "$(values value < out.tsv)" '0.5000000 0.5000000 0.5000000 0.5416667 0.6171211' 1e-6
    kp score --set all --curve pr < in.tsv > out.tsv
    near "$(values recall < out.tsv) $(values precision < out.tsv)" '0.25 0.5 0.5 0.75 0.75 1 0.5 0.666667 0.5 0.5 0.428571 0.5' 1e-6
    table '.y .pred .prob' '1 -1 0.3' '0 -2 0.1' | says 'precision is undefined: no row is called positive' kp score --set all > out.tsv
    equal "$(fact calibration_slope < out.tsv) $(fact f1 < out.tsv)" 'NaN 0'
}

@test "an interval's coverage and width, in all and by the prediction" {
    table '.y .pred .low .high' '1 1 0 2' '2 2 2 3' '5 3 2 4' '4 4 0 9' > in.tsv
    equal "$(kp score --set all < in.tsv | keep metric 'coverage|width' | values value)" '0.75 3.5'
    equal "$(kp score --set all --curve coverage --bins 2 < in.tsv | pick n coverage size | xargs)" 'n coverage size 2 1 1.5 2 0.5 5.5'
    sed '3s/3$/1/' in.tsv | refuses 1 "line 3.*below" kp score
}

@test "--cv scores the out-of-fold columns of the train rows" {
    quantities | kp gp --cv 3 > out.tsv
    same_output 'kp score --cv < out.tsv' 'keep .set train < out.tsv | pick .y .cv=.pred .cv_sd=.sd | kp score --set all'
    three_classes | kp linear --loss logistic --cv 2 --report fit.tsv | kp score --cv > out.tsv
    near "$(fact accuracy < out.tsv)" "$(fact cv_accuracy < fit.tsv)" 1e-9
    between "$(fact logloss < out.tsv)" 0.05 0.6
    classes | kp svm | refuses 1 "no column '.cv'" kp score --cv
}

@test "--against pairs the metrics by name where only one model has probabilities" {
    classes | tee in.tsv | kp svm > svm.tsv
    kp linear < in.tsv > linear.tsv
    near "$(kp score --against svm.tsv < linear.tsv | fact recall)" \
        "$(echo "$(kp score < linear.tsv | fact recall) $(kp score < svm.tsv | fact recall)" | awk '{ print $1 - $2 }')" 1e-5
}

@test "--keep has a column for --by after encode" {
    kp from-csv --target status --keep job < "$ROOT/data/examples/loans.csv" | kp split --keep job | kp encode | kp linear > out.tsv
    equal "$(kp score --by .job < out.tsv | keep metric n | values .job)" 'part time salaried self-employed'
    equal "$(kp synth sine --rows 2 --keep x1 | kp standardize --ignore .x1 | sed -n 1p | xargs)" 'x1 .y .x1'
    table 'a .a' '1 2' | refuses 1 'name that is taken' kp split --keep a
}
