# fit --cv, against folds that are made by hand and fitted by the separate tools.
# shellcheck disable=SC2016
load helpers

# by_hand FOLD TRAIN-CONDITION PIPE < TABLE: what the pipe makes of the fold's rows, after a fit to
# the train rows whose fold `f` meets the condition.
by_hand() {
    edit -v k="$1" 'NR == 1 { for (c = 1; c <= NF; c++) at[$c] = c; print; next }
        $at[".set"] != "train" { next }
        { f = $at[".fold"] } f == k { $at[".set"] = "test" } f == k || '"$2" |
        eval "$3" 2> /dev/null | where .set test
}

# where COLUMN VALUE
where() {
    edit -v name="$1" -v value="$2" 'NR == 1 { for (c = 1; c <= NF; c++) if ($c == name) at = c } NR == 1 || $at == value'
}

@test "every stage is refitted for each fold, and the whole fit and its model are as without --cv" {
    kp synth friedman --rows 120 --features 5 | edit '{ print $0, NR == 1 ? "town" : NR % 3 ? "York" : "Bath" }' |
        edit 'NR % 7 == 0 { $1 = "NA" } NR > 1 { $6 += 5 } 1' | kp split --folds 4 > in.tsv
    stages='transform then encode then standardize then krr --cv 3 then conformal then transform --undo'
    # shellcheck disable=SC2086
    kp fit --cv 4 --save with $stages < in.tsv > out.tsv && kp fit --save without $stages < in.tsv > plain.tsv
    cmp with without
    for column in .pred .low .y; do agree $column out.tsv plain.tsv 0; done
    for fold in 1 2 3 4; do
        by_hand $fold 1 "kp ${stages// then / | kp }" < in.tsv > hand.tsv
        where .set train < out.tsv | where .fold $fold > own.tsv
        for pair in '.cv .pred' '.cv_low .low' '.cv_high .high'; do
            near "$(values "${pair% *}" < own.tsv)" "$(values "${pair#* }" < hand.tsv)" 1e-9
        done
    done
    equal "$(where .set test < out.tsv | values .cv | tr ' ' '\n' | sort -u)" NaN
    between "$(kp score --cv < out.tsv | fact coverage)" 0.75 1
}

@test "score --cv judges the pipe's own probabilities and decisions" {
    kp synth moons --rows 150 --noise 0.4 | edit 'NR > 1 { $3 = $3 > 0 ? "ill" : "well" } 1' |
        kp split --stratify --folds 3 > in.tsv
    kp fit --cv 3 --positive ill standardize "then" svm --cv 2 "then" platt "then" decide --cost-ratio 9 < in.tsv > out.tsv
    for fold in 1 2 3; do
        by_hand $fold 1 'kp standardize | kp svm --cv 2 --positive ill | kp platt | kp decide --cost-ratio 9' < in.tsv |
            tail -n +$((fold == 1 ? 1 : 2))
    done > hand.tsv
    for metric in auc logloss accuracy; do
        near "$(kp score --cv < out.tsv | fact $metric)" "$(kp score < hand.tsv | fact $metric)" 1e-9
    done
}

@test "a learner alone gets the folds and the columns that its own --cv gives it" {
    for case in 'quantities .cv linear' 'classes .cv linear --loss logistic' 'quantities .a.cv linear --as a'; do
        read -r data column learner <<< "$case"
        $data > in.tsv
        same_output "kp fit --cv 4 --seed 3 $learner < in.tsv | pick $column" \
            "kp $learner --cv 4 --seed 3 < in.tsv | pick $column" 1e-3
    done
    three_classes > in.tsv
    same_output 'kp fit --cv 4 svm --gamma 0.2 < in.tsv | pick .cv' 'kp svm --gamma 0.2 --cv 4 < in.tsv | pick .cv'
    same_output 'kp fit --cv 4 linear --loss logistic < in.tsv | kp score --cv' \
        'kp linear --loss logistic --cv 4 < in.tsv | kp score --cv' 1e-3
}

@test "in time, each fold is predicted from earlier ones only" {
    kp synth friedman --rows 100 --features 5 | edit '{ print $0, NR == 1 ? "day" : NR * 37 % 101 }' |
        kp split --by-time day --folds 4 > in.tsv
    kp fit --cv 4 standardize "then" gp --cv 2 < in.tsv | where .set train > out.tsv
    equal "$(where .fold 1 < out.tsv | values .cv | tr ' ' '\n' | sort -u)" NaN
    for fold in 2 3 4; do
        by_hand $fold 'f < k' 'kp standardize | kp gp' < in.tsv > hand.tsv
        near "$(where .fold $fold < out.tsv | values .cv)" "$(values .pred < hand.tsv)" 1e-9
        near "$(where .fold $fold < out.tsv | values .cv_sd)" "$(values .sd < hand.tsv)" 1e-9
    done
}

@test "groups stay whole, so a learner that only remembers them scores nothing" {
    awk -v OFS='\t' 'BEGIN { print "who", "tag", ".y"
        for (g = 1; g <= 40; g++) for (v = 0; v < 5; v++) print g, "p" g, sin(g * g) + v / 100 }' > in.tsv
    r2() { kp fit --cv 5 encode "then" linear --lambda 1e-4 | kp score --cv | fact r2; }
    between "$(kp split --test 0 --ignore who < in.tsv | r2)" 0.9 1
    between "$(edit '{ $1 = NR == 1 ? ".by_group" : $1 } 1' in.tsv | r2)" -1 0.05
}

@test "a stage's report is that of the whole fit, and a fold that fails leaves no file" {
    quantities 60 > in.tsv
    kp linear --report expected < in.tsv > /dev/null
    is_silent kp fit --cv 3 linear --report report < in.tsv > /dev/null
    cmp report expected
    run -1 bash -c 'kp fit linear --report lost < in.tsv > /dev/full'
    [[ ! -e lost ]]
    table 'x .y' '1 2' '2 3' '3 5' '4 4' |
        refuses 1 'with fold 1 held out, linear: 3 folds need' kp fit --cv 2 --save lost linear --cv 3
    [[ ! -e lost ]]
    refuses 2 'needs a learner' kp fit --cv 3 standardize < in.tsv
}

@test "the first stage names the input's own line, past blank ones" {
    table '' 'x .y' '1 2' '' '' '2 3' 'q 4' | refuses 1 "line 7, column 'x'" kp fit linear
}

@test "a learner that fit --cv does not refit keeps its own .cv, and is not blended" {
    quantities | kp krr --cv 3 --as a --save a.model > in.tsv
    kp fit --cv 3 linear --as b < in.tsv > out.tsv
    agree .a.cv <(keep .set train < in.tsv) <(keep .set train < out.tsv) 0
    equal "$(sed -n 1p out.tsv | cut -f 8- | xargs)" '.a.pred .a.cv .b.pred .b.cv'
    refuses 1 'came with the input' kp fit --cv 3 linear --cv 3 --as b 'then' blend < in.tsv
    refuses 2 'has --load' kp fit --cv 3 krr --load a.model < in.tsv
}

@test "fit runs no other program, and needs no temporary file" {
    mkdir alone && cp "$KP_BUILD/bin/fit" alone
    quantities 60 > in.tsv
    stages="--cv 3 standardize 'then' krr --cv 3 'then' conformal < in.tsv"
    same_output "TMPDIR=$PWD/absent alone/fit $stages" "kp fit $stages"
}

@test "two stages of one tool keep their own options, and only the quiet one is quiet" {
    quantities 60 > in.tsv
    same_output "kp fit krr --lambda 9 --gamma 0.1,1 --as a --cv 3 'then' krr --as b --cv 4 'then' blend < in.tsv" \
        'kp krr --lambda 9 --gamma 0.1,1 --as a --cv 3 < in.tsv | kp krr --as b --cv 4 | kp blend'
    is_silent kp fit linear --as a 'then' linear --as a --quiet < in.tsv > /dev/null
    says '^linear: replacing' kp fit linear --as a --quiet 'then' linear --as a < in.tsv > /dev/null
    refuses 2 "^linear: unexpected argument 'krr'; write 'then'" kp fit linear krr < in.tsv
}

@test "the schema follows a table's columns, and a computed number is read as its text would be" {
    unit schema
}
