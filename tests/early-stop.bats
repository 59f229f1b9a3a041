# trees --early-stop. tests/unit/bags.c has the bag on arrays.
# shellcheck disable=SC2016
load helpers

setup() {
    needs_trees
    set -o pipefail
    export OMP_NUM_THREADS=1
    cd "$BATS_TEST_TMPDIR" || return
}

# rows COUNT HEADER PROGRAM: a table whose rows that awk prints, from the uniform $1 to $5 and i.
rows() {
    kp synth friedman --rows "$1" --features 5 |
        awk -v OFS='\t' -v header="$2" "NR == 1 { gsub(/ /, OFS, header); print header; next } { i = NR - 2; $3 }"
}

# measure METRIC [SCORE'S OPTION...]
measure() {
    kp score "${@:2}" | keep metric "$1" | values value
}

@test "one stump in each fold gives the values worked out by hand" {
    # Each fold fits two 0s and two 10s. From their mean, a leaf moves by 0.5 × 10 / (2 + 2).
    table 'x .y .fold' '0 0 1' '0 0 1' '1 10 1' '1 10 1' '0 0 2' '0 0 2' '1 10 2' '1 10 2' |
        kp trees --early-stop --loss squared --trees 1 --depth 1 --rate 0.5 --row-share 1 > out.tsv
    near "$(values .pred < out.tsv)" '3.75 3.75 6.25 6.25 3.75 3.75 6.25 6.25' 1e-9
    near "$(values .cv < out.tsv)" "$(values .pred < out.tsv)" 1e-9
}

# excess SET COLUMN: its mean squared error on Friedman's function, less that of the truth. So the
# luck of the set's noise cancels.
excess() {
    keep .set "$1" | pick x1 x2 x3 x4 x5 .y "$2" | awk 'NR > 1 {
        truth = 10 * sin(3.14159265 * $1 * $2) + 20 * ($3 - 0.5) ^ 2 + 10 * $4 + 5 * $5
        total += ($7 - $6) ^ 2 - (truth - $6) ^ 2 } END { print total / (NR - 1) }'
}

@test "it stops at once on noise, goes on for a signal, and its .cv does not flatter it" {
    rows 400 'a b .y' 'print $1, $2, $3' | kp trees --early-stop --report noise.tsv > /dev/null
    between "$(fact rounds < noise.tsv)" 0 30
    kp synth friedman --rows 7500 --features 5 | kp split --test 0.8 | kp trees --early-stop --report signal.tsv > out.tsv
    between "$(fact rounds < signal.tsv)" 150 1000
    equal "$(fact models < signal.tsv) $(keep .set test < out.tsv | values .cv | tr ' ' '\n' | sort -u)" '5 NaN'
    between "$(measure rmse < out.tsv)" 1 1.25 # the noise has an sd of 1
    between "$(measure rmse --cv < out.tsv)" 1 1.3
    for seed in 1 2; do # one table's .cv is too noisy to show the gap
        kp synth friedman --rows 7500 --features 5 --seed $seed | kp split --test 0.8 | kp trees --early-stop | tail -n +2 >> out.tsv
    done
    between "$(excess train .cv < out.tsv)" "$(excess test .pred < out.tsv)" 1
}

@test "text, gaps and unseen levels need no encode, and a saved bag gives the same bytes on any threads" {
    rows 1500 'shop size .y' 'shop = int(100 * $1); print "s" shop, i % 9 ? $2 : "NA", shop % 3 + $3 / 10' | kp split > in.tsv
    kp trees --early-stop --save model < in.tsv > out.tsv
    between "$(measure r2 < out.tsv)" 0.98 1
    OMP_NUM_THREADS=3 kp trees --early-stop < in.tsv | cmp - out.tsv
    agree .pred out.tsv <(kp trees --load model --save again < in.tsv) 0
    cmp model again
    # A few rows walk down each tree, and many are looked up in a table of its answers.
    agree .pred <(head -n 3 out.tsv) <(head -n 3 in.tsv | kp trees --load model) 0
    between "$(table 'shop size' 'new 0.5' | kp trees --load model 2> /dev/null | values .pred)" 0.5 1.6
}

@test "a ratio of two features that rise together is found" {
    rows 600 'debt assets .y' 'size = exp(10 * $1); print size * (0.98 + $2 / 25), size, ($2 > 0.5)' | kp split > in.tsv
    between "$(kp trees --early-stop < in.tsv | measure auc)" 0.99 1
    between "$(kp trees < in.tsv | measure auc)" 0 0.8
}

@test "six classes get their probabilities" {
    rows 600 'a b .y' 'print $1, $2, "c" int(3 * $1) ($2 > 0.5)' | kp split | kp trees --early-stop > out.tsv
    between "$(measure accuracy < out.tsv)" 0.96 1
    between "$(kp platt < out.tsv | measure accuracy)" 0.96 1
}

@test "weights of any scale give weighted means, and counts get their rates" {
    for unit in 1 1e-200 1e200; do
        rows 200 'x w .y' "print i % 2, (i % 4 < 2 ? 3 : 1) * $unit, i % 2 * 10 + (i % 4 < 2 ? 0 : 4)" |
            kp trees --early-stop --loss squared --weight w > out.tsv
        near "$(head -n 3 out.tsv | values .pred)" '1 11' 0.1
    done
    rows 200 'x log_years .y' 'years = 1 + i % 3; print i % 2, log(years), years * (i % 2 ? 5 : 2)' |
        kp trees --early-stop --loss poisson --offset log_years > out.tsv
    near "$(head -n 4 out.tsv | values .pred) $(head -n 4 out.tsv | values .cv)" '2 10 6 2 10 6' 0.05
}

@test "a group's targets do not reach its own .cv, even through a category" {
    rows 600 'who .y' 'if (i % 6 == 0) level = $1; print "p" int(i / 6), level + $2 / 100' > in.tsv
    between "$(kp trees --early-stop < in.tsv | measure r2 --cv)" 0.9 1
    edit '{ print $0, NR == 1 ? ".by_group" : $1 }' in.tsv | kp trees --early-stop > out.tsv
    between "$(measure r2 --cv < out.tsv)" -0.2 0.02
}

@test "in time, .cv looks only back, and the one model has seen the latest rows" {
    rows 500 'x era .y .by_time' 'print $1, (i >= 400), 4 * ($1 > 0.5) + $2 / 10 + 10 * (i >= 400), i' |
        kp trees --early-stop --report report.tsv > out.tsv
    equal "$(fact models < report.tsv) $(head -n 101 out.tsv | values .cv | tr ' ' '\n' | sort -u)" '1 NaN'
    near "$(keep era 1 < out.tsv | pick .y .cv=.pred | measure rmse --set all)" 10 0.3
    between "$(keep era 1 < out.tsv | measure rmse --set all)" 0 1
}

@test "it tunes, blends and calibrates as a learner with --cv does" {
    quantities 300 > in.tsv
    kp trees --early-stop --depth 1,3 --trees 5,80 --grid grid.tsv < in.tsv > tuned.tsv
    equal "$(tail -n +2 grid.tsv | sort -k 3,3g | head -n 1 | cut -f 1,2 | xargs)" '3 80'
    kp trees --early-stop --depth 3 --trees 80 < in.tsv | cmp - tuned.tsv
    kp fit --save model trees --early-stop --as t 'then' linear --cv 5 --as l 'then' blend 'then' conformal --level 0.8 < in.tsv > out.tsv
    between "$(measure coverage < out.tsv)" 0.7 0.95
    agree .pred out.tsv <(kp predict --load model < in.tsv) 1e-9
}

@test "options that clash with it, too few rows and a damaged tree are refused" {
    quantities > in.tsv
    refuses 2 'early-stop is for --method boost' kp trees --early-stop --method forest < in.tsv
    refuses 2 'give a number of folds' kp trees --early-stop --cv loo < in.tsv
    table 'x .y' '1 1' '2 3' '3 4' | refuses 1 '5 folds need as many train rows' kp trees --early-stop
    kp trees --early-stop --trees 2 --save model < in.tsv > /dev/null
    # A split with no leaves, one on a column that there is not, and a number that does not end.
    for tree in 11 O10000 0P; do
        sed "\$d; s/^tree\t.*/tree\t$tree/" model | unit seal > damaged
        refuses 1 "damaged, at 'tree'" kp trees --load damaged < in.tsv
    done
}
