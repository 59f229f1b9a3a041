# What a learner knew travels down the pipe: its weights, its task, and the names of its columns.
# shellcheck disable=SC2016
load helpers
load generate

# Positives are one row in twenty, but half of the sample, and w says so.
oversampled() {
    generate 1 'print "x", "w", ".y"; for (i = 0; i < 2000; i++) { y = rand() < 0.5; print y + normal(), y ? 0.1 : 1.9, y }'
}

imbalanced() {
    generate 1 'print "x", ".y"; for (i = 0; i < 4000; i++) { y = rand() < 0.05; print y + normal(), y }'
}

rare_counts() {
    generate 1 'print "x", ".y"; for (i = 0; i < 1000; i++) print x = rand(), rand() < 0.03 * exp(2 * x)' | kp split
}

# as_copies COLUMN: each row as often as that column, by its number, says.
as_copies() {
    edit -v c="$1" 'NR == 1; NR > 1 { for (k = 0; k < $c; k++) print }'
}

@test "a learner's weights hold for platt, blend and later learners" {
    oversampled > in.tsv
    kp linear --weight w --cv 5 --as a < in.tsv > a.tsv
    equal "$(values .fit_weight < a.tsv)" "$(values w < in.tsv)"
    mean_prob() { kp score --set all --weight w 2> /dev/null | fact mean_prob; }
    near "$(kp linear --weight w --cv 5 < in.tsv | kp platt | mean_prob)" 0.05 0.006
    near "$(says 'weighing the rows' kp gam --cv 5 --as b < a.tsv | kp blend | mean_prob)" 0.05 0.006
    same_output 'kp linear < a.tsv 2> /dev/null | pick .pred' 'kp linear --weight w < in.tsv | pick .pred'
    between "$(kp split < in.tsv | kp linear --weight w | kp standardize | kp svm 2> /dev/null | kp score 2> /dev/null | fact auc)" 0.2 0.85
    kp linear --keep w --weight .w < in.tsv > kept.tsv
    same_output 'kp linear < kept.tsv 2> /dev/null' 'cat kept.tsv'
    says 'cannot weigh' kp gp --classify --fixed < <(sed -n 1,50p a.tsv) > /dev/null
}

@test "weights may be an earlier learner's column that the fit replaces or drops" {
    kp synth blobs | kp linear --loss logistic > first.tsv
    for learner in 'linear --loss logistic' svm; do
        read -ra words <<< "$learner"
        kp "${words[@]}" --weight .prob < first.tsv > second.tsv
        equal "$(values .fit_weight < second.tsv)" "$(values .prob < first.tsv)"
    done
}

@test "rows that the learner needed no weight for count the same where they have none" {
    oversampled | kp split --calib 0.2 | edit 'NR > 1 && $4 != "train" { $2 = "NA" } 1' > in.tsv
    kp linear --weight w --save model < in.tsv | says 'all count the same' kp conformal > /dev/null
    says 'all count the same' kp explain --load model < in.tsv > /dev/null
}

@test "weights that are shares do not pull platt towards a half" {
    oversampled | edit 'NR > 1 { $2 /= 2000 } 1' | kp linear --weight w --lambda 0 --cv 5 2> /dev/null | kp platt > out.tsv
    near "$(kp score --set all --weight w < out.tsv 2> /dev/null | fact mean_prob)" 0.05 0.006
}

@test "a blend's weights, and a tuned setting, are those for the rows that have weight" {
    generate 1 'print ".y", ".a.pred", ".a.cv", ".b.pred", ".b.cv", ".fit_weight"
        for (i = 0; i < 2000; i++) { y = normal(); a = y + (i % 2 ? 0.1 : 3) * normal(); b = y + (i % 2 ? 3 : 0.1) * normal(); print y, a, a, b, b, i % 2 ? 1 : 1e-6 }' |
        kp blend --report report > /dev/null
    between "$(fact weight:a < report)" 0.98 1
    generate 1 'print "x", ".w", ".y"; for (i = 0; i < 100; i++) print x = rand(), 1 + i % 3, x + normal()' | kp split --test 0 --folds 2 > in.tsv
    kp linear --weight w --lambda 0 --cv 2 --report weighed < in.tsv > /dev/null
    as_copies 2 < in.tsv | kp linear --lambda 0 --cv 2 --report copied > /dev/null 2>&1
    near "$(fact cv_rmse < weighed)" "$(fact cv_rmse < copied)" 1e-9
}

@test "conformal covers the level's share of the weight" {
    generate 1 'print "x", ".w", ".y"; for (i = 0; i < 4000; i++) print rand(), i % 2 ? 9 : 1, (i % 2 ? 5 : 1) * normal()' | kp split > in.tsv
    near "$(kp linear --weight w --cv 5 < in.tsv 2> /dev/null | kp conformal | kp score --weight w | fact coverage)" 0.9 0.025
}

@test "score weighs rows as copies, and only when told to" {
    for data in 'classes linear' 'quantities gp' 'three_classes linear'; do
        "${data% *}" | kp "${data#* }" --cv 3 | kp conformal | edit '{ print NR == 1 ? ".fit_weight" : NR % 4, $0 }' > in.tsv
        same_output 'kp score --weight .fit_weight < in.tsv | tail -n +3' 'as_copies 1 < in.tsv | kp score | tail -n +3' 1e-9
        same_output 'kp score < in.tsv' 'cut -f 2- in.tsv | kp score'
    done
    classes | kp linear | edit '{ print NR == 1 ? ".w" : NR % 4, $0 }' > in.tsv
    for curve in roc pr reliability histogram confusion; do
        same_output "kp score --curve $curve --weight w < in.tsv" "as_copies 1 < in.tsv | kp score --curve $curve" 1e-9
    done
}

@test "explain weighs its rows as the learner did" {
    generate 1 'print "a", "b", "w", ".y"; for (i = 0; i < 1000; i++) { b = (i % 2 ? 0.1 : 10) * normal(); print a = normal(), b, i % 2 ? 1 : 1e-8, a + b }' > in.tsv
    kp linear --weight w --lambda 0 --save model < in.tsv > /dev/null 2>&1
    says 'weighing the rows' kp explain --load model --set all --repeats 20 < in.tsv > out.tsv
    near "$(pick feature importance < out.tsv | fact a) $(pick feature importance < out.tsv | fact b)" '1.414 0.1414' 0.08
    edit 'NR > 1 { $3 = 1 } 1' in.tsv | kp explain --load model --set all 2> /dev/null > out.tsv
    equal "$(values feature < out.tsv)" 'b a'
}

@test "--balanced moves the decision, and leaves the probabilities those of the table's shares" {
    imbalanced > in.tsv
    kp linear --balanced --cv 3 --as a --save model < in.tsv > out.tsv
    # The true log odds are ln(1/19) + x - 1/2.
    edit 'NR == 1 { print ".a.prob" } NR > 1 { print 1 / (1 + 19 * exp(0.5 - $1)) }' in.tsv | sed -n 1,20p > true.tsv
    agree .a.prob <(sed -n 1,20p out.tsv) true.tsv 0.03
    near "$(sed -n 1,20p out.tsv | values .a.cv_prob)" "$(values .a.prob < true.tsv)" 0.04
    between "$(kp score --of a --set all < out.tsv 2> /dev/null | fact recall)" 0.6 0.8
    agree .a.prob out.tsv <(kp linear --load model < in.tsv) 0
    table 'x .y' > in.tsv
    for label in a a a a a a a b b c; do table "1 $label"; done >> in.tsv
    near "$(kp linear --balanced < in.tsv 2> /dev/null | cut -f 5-7 | sed -n 2p)" '0.7 0.2 0.1' 1e-4
}

@test "counts that are all 0 or 1 stay counts, in score, blend and a saved model" {
    rare_counts > in.tsv
    kp linear --loss poisson --save model < in.tsv > out.tsv
    same_output 'kp score < out.tsv' 'pick .y .set .pred < out.tsv | kp score --task count'
    same_output 'kp predict --load model < in.tsv | kp score' 'kp score < out.tsv'
    kp linear --loss poisson --cv 3 --as a < in.tsv | kp gam --loss poisson --cv 3 --as b | kp blend --save blend > out.tsv
    pick .pred .a.pred .b.pred < out.tsv | edit 'NR > 1 && ($1 - $2) * ($1 - $3) > 1e-12 { exit 1 }'
    between "$(kp score --cv < out.tsv | fact poisson_deviance)" 0.3 0.6
    equal "$(kp blend --load blend < out.tsv | pick .fit_task | uniq | xargs)" '.fit_task count'
}

@test "two values that are fitted as numbers are scored as numbers, unless they are signs" {
    classes > in.tsv
    for tool in krr 'gp --kernel auto'; do
        # shellcheck disable=SC2086
        says 'fitted as a number' kp $tool --cv 3 < in.tsv > out.tsv
        between "$(is_silent kp score < out.tsv | fact r2)" 0.5 1
        between "$(kp platt < out.tsv | kp score | fact accuracy)" 0.85 1
    done
    edit 'NR > 1 { $3 = 2 * $3 - 1 } 1' in.tsv | kp krr 2> /dev/null > out.tsv
    between "$(kp score < out.tsv | fact accuracy)" 0.85 1
    equal "$(kp krr < in.tsv 2> /dev/null | kp svm | sed -n 1p | xargs)" 'x1 x2 .y .eta .set .pred'
}

@test "an interval for counts follows their size, and stops at 0" {
    generate 1 'print "x", ".y"; for (i = 0; i < 4000; i++) { x = 4 * rand(); k = 0; for (p = rand(); p > exp(-exp(1.2 * x - 1.5)); p *= rand()) k++; print x, k }' |
        kp split --test 0.5 --calib 0.2 | kp linear --loss poisson > in.tsv
    kp conformal --save model --report report < in.tsv > out.tsv
    between "$(fact power < report)" 1 1.1
    near "$(kp score --curve coverage --bins 5 < out.tsv | values coverage)" '0.9 0.9 0.9 0.9 0.9' 0.08
    equal "$(values .low < out.tsv | tr ' ' '\n' | sort -g | sed -n 1p)" 0
    kp conformal --load model < in.tsv | cmp - out.tsv
    rare_counts | kp linear --loss poisson --cv 5 | kp conformal --level 0.7 > out.tsv
    equal "$(pick .low < out.tsv | uniq | xargs)" '.low 0'
}

@test "platt and conformal each take their own half of the calib rows" {
    kp synth moons --rows 400 --noise 0.4 | kp split --calib 0.25 | kp svm > in.tsv
    kp platt --report first < in.tsv | kp conformal --report second > out.tsv
    equal "$(fact rows < first) $(fact rows < second)" '50 50'
    # Scores are moved in one half, which must change only the stage that is fitted on it.
    moved() { paste <(pick .calib_half < out.tsv) in.tsv | edit -v half="$1" '$1 == half { $NF *= 0.5 } 1' | cut -f 2-; }
    moved 2 | kp platt --report again > /dev/null
    cmp first again
    moved 1 | kp platt --report again > /dev/null
    run ! cmp -s first again
    edit 'NR > 1 && $(NF - 2) == 1 { $(NF - 3) = 0.5 } 1' out.tsv | kp conformal --report again > /dev/null
    cmp second again
    table '.pred .y .set' '-2 0 calib' '-1 0 calib' '1 1 calib' '2 1 calib' > few.tsv
    same_output 'kp platt < few.tsv | kp conformal --level 0.5 | cut -f 6-' 'kp conformal --level 0.5 < few.tsv | cut -f 4-'
    three_classes | kp split --calib 0.05 | kp linear | kp platt | refuses 1 'every calib row.*--calib' kp conformal
}

@test "an = in a user's name makes no indicator of it, but encode's indicators are one column" {
    generate 1 'print "age>=18", "age>=65", "sex (1=male)", "a=1", "a=2", "town", "rate>=2", ".y"
        for (i = 0; i < 300; i++) { age = 90 * rand(); s = rand() < 0.5; print (age >= 18), (age >= 65), s, rand() < 0.5, rand() < 0.5, i % 3 ? "x=1" : "<=2", i % 2 ? "no" : "yes", age / 20 + s + i % 3 + rand() }' |
        kp encode | kp standardize > in.tsv
    kp linear --save model < in.tsv > /dev/null
    equal "$(kp explain --load model --set all < in.tsv 2> /dev/null | pick feature | tail -n +2 | LC_ALL=C sort | paste -sd ,)" 'a=1,a=2,age>=18,age>=65,rate>=2,sex (1=male),town'
}

@test "a column that is set aside under a tool's own name is kept" {
    for name in cv_sd cv_prob 'prob=a' a.pred fit_weight fit_task by_time; do
        table "x $name .y" '1 -7 1' '2 -8 3' '3 -9 2' '4 -6 5' | kp linear --ignore "$name" --cv 2 | kp split --test 0.25 2> /dev/null | kp linear --ignore "$name" > out.tsv
        equal "$(cut -f 2 out.tsv | xargs)" "..$name -7 -8 -9 -6"
    done
}

@test "a stage that replaces a prediction drops its out-of-fold twin" {
    classes | kp fit --cv 3 linear --cv 2 'then' decide 'then' conformal > in.tsv
    twins() { sed -n 1p | tr '\t' '\n' | grep '^.cv_' | cut -d = -f 1 | sort -u | xargs; }
    equal "$(twins < in.tsv)" '.cv_class .cv_in .cv_prob'
    equal "$(kp decide --threshold 0.9 < in.tsv | twins)" '.cv_in .cv_prob'
    equal "$(kp conformal < in.tsv | twins)" '.cv_class .cv_prob'
    equal "$(kp platt < in.tsv | twins)" ''
}
