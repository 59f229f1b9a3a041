# conformal's quantiles, probabilities and strata, on predictions whose true distribution is known.
# shellcheck disable=SC2016
load helpers
load generate

export OMP_NUM_THREADS=1

# errors COUNT [GROUP STEP]: calib rows whose errors are STEP times 1 to COUNT.
errors() {
    seq "$1" | edit -v group="${2:-a}" -v step="${3:-1}" '{ print group, -50 + step * $1, -50, "calib" }'
}

heading() {
    table 'site .y .pred .set'
}

# simulated ROWS PROGRAM: the program sets `mean` and `y` from x, and the mean is every prediction.
simulated() {
    generate 1 'print "x", ".y", ".pred", ".cv", ".set"
        for (i = 0; i < '"$1"'; i++) { x = rand(); '"$2"'; print x, y, mean, mean, i % 4 ? "train" : "test" }'
}

# mean_of EXPRESSION: over the test rows. In it, v(NAME) is that column.
mean_of() {
    keep .set test | edit 'function v(name) { return $column[name] } function abs(a) { return a < 0 ? -a : a }
        NR == 1 { for (c = 1; c <= NF; c++) column[$c] = c; next }
        { total += '"$1"' } END { print total / (NR - 1) }'
}

# The cells of the .q= columns, a row to a line.
quantiles() {
    edit 'NR == 1 { for (c = 1; c <= NF; c++) is_quantile[c] = $c ~ /^\.q=/; next }
        { for (c = 1; c <= NF; c++) if (is_quantile[c]) printf "%s ", $c; print "" }'
}

# The rows in which a quantile is below the one before.
crossings() {
    quantiles | awk '{ for (c = 1; c < NF; c++) crossed += $c > $(c + 1) } END { print (NF > 1 ? crossed + 0 : "none") }'
}

# Two plants, of which the north is ten times the noisier, with two lines each.
plants() {
    generate 2 'print "x", "plant", "line", ".y"
        for (i = 0; i < 600; i++) { x = rand(); print x, i % 2 ? "north" : "south", 1 + i % 2, 20 + 5 * x + (i % 2 ? 3 : 0.3) * normal() }'
}

@test "a quantile is the order statistic that keeps its side's guarantee, whatever the order of the list" {
    { heading && errors 19 && table 'a 0 100 test'; } > in.tsv
    kp conformal --quantiles 0.9,0.10,0.5,0.33,0.9 < in.tsv | keep .set test > out.tsv
    equal "$(cut -f 5- out.tsv | xargs)" '.low .high .q=0.1 .q=0.33 .q=0.5 .q=0.9 82 118 102 106 110 118'
    equal "$(kp conformal --quantiles 0.5 < in.tsv | kp conformal | sed -n 1p | cut -f 5- | xargs)" '.low .high'
}

@test "a bad level, too few rows, or classes get one line" {
    { heading && errors 19; } > in.tsv
    for level in 0 1 1.5 -0.1 '0.1,' half; do
        refuses 2 '--quantiles' kp conformal --quantiles "$level" < in.tsv
    done
    refuses 1 '19 calib rows are too few for the level 0.01, which needs 99' kp conformal --quantiles 0.5,0.01 < in.tsv
    refuses 2 'no classes' kp conformal --by .y < in.tsv
    refuses 1 "'sight'" kp conformal --by sight < in.tsv
    refuses 1 'no value has the 9 calib rows' kp conformal --by .y2 < <(edit '{ print $0, NR == 1 ? ".y2" : NR }' in.tsv)
    classes | kp linear --cv 2 | refuses 1 'classes, which have no quantiles' kp conformal --above 0
    says 'limit 1000 is outside.*logarithm' kp conformal --above 1000 < in.tsv > /dev/null
}

@test "with no .sd, the quantiles follow a spread that grows, and a skew, and never cross" {
    # An exponential's quantile is -ln(1 - level) times its mean.
    simulated 8000 'mean = 1 + 9 * x; y = -mean * log(1 - rand())' |
        kp conformal --quantiles 0.1,0.49,0.5,0.51,0.9,0.99 --above 5 > out.tsv
    between "$(mean_of 'abs(v(".q=0.1") / v(".pred") - 0.10536)' < out.tsv)" 0 0.07
    between "$(mean_of 'abs(v(".q=0.5") / v(".pred") - 0.69315)' < out.tsv)" 0 0.07
    between "$(mean_of 'abs(v(".q=0.9") / v(".pred") - 2.30259)' < out.tsv)" 0 0.2
    between "$(mean_of 'abs(v(".prob_above") - exp(-5 / v(".pred")))' < out.tsv)" 0 0.025
    equal "$(crossings < out.tsv) $(mean_of 'v(".q=0.1") < 0' < out.tsv)" '0 0'
}

@test "even noise gets one shape, and the chance of passing a limit is the normal's" {
    simulated 4000 'mean = 4 * x - 2; y = mean + normal()' > in.tsv
    kp conformal --quantiles 0.1587,0.8413 --above 0 --report fit.tsv < in.tsv > out.tsv
    equal "$(fact knots < fit.tsv)" 1
    near "$(mean_of 'v(".q=0.8413") - v(".pred")' < out.tsv) $(mean_of 'v(".pred") - v(".q=0.1587")' < out.tsv)" '1 1' 0.07
    kp conformal --above 0 --save model < in.tsv > /dev/null
    near "$(table .pred -50 -1.6449 0 1 | kp conformal --load model | values .prob_above)" '0 0.05 0.5 0.8413' 0.02
}

@test "an amount that is mostly zero has quantiles of exactly zero, and the right chance of any" {
    simulated 8000 'p = 0.05 + 0.4 * x; mean = 500 * p; y = rand() < p ? 1000 * rand() : 0' |
        kp conformal --quantiles 0.5,0.98 --above 0 > out.tsv
    equal "$(mean_of 'v(".q=0.5") != 0' < out.tsv)" 0
    between "$(mean_of 'abs(v(".prob_above") - v(".pred") / 500)' < out.tsv)" 0 0.025
    between "$(mean_of 'abs(v(".q=0.98") - 1000 * (1 - 10 / v(".pred")))' < out.tsv)" 0 60
}

@test "a limit that many targets tie with is not passed by those" {
    simulated 6000 'mean = 1 + 4 * x; y = int(mean + 0.5 * normal() + 0.5); y = y < 1 ? 1 : y > 5 ? 5 : y' |
        kp conformal --above 3 --quantiles 0.3 --save model > out.tsv
    near "$(table .pred 3 3.5 | kp conformal --load model | values .prob_above)" '0.1587 0.5' 0.04
    equal "$(mean_of 'v(".q=0.3") != int(v(".q=0.3"))' < out.tsv)" 0
    for unit in 1 1e-6; do # a few refunds lie below the zeros
        simulated 6000 "p = 0.1 + 0.8 * x; mean = p * $unit; y = (rand() < p ? 2 * rand() : -(rand() < 0.01)) * $unit" |
            kp conformal --above 0 > out.tsv
        between "$(mean_of 'abs(v(".prob_above") - 0.1 - 0.8 * v("x"))' < out.tsv)" 0 0.025
    done
}

@test "a number's gaps are a group, if encode marked them or the column was kept" {
    plants | edit 'NR > 1 && $2 == "north" { $3 = "" } 1' | cut -f 1,3,4 > in.tsv
    for options in --mark-missing '--keep line'; do
        # shellcheck disable=SC2086
        kp encode $options < in.tsv | kp linear --lambda 0.001 --cv 3 | kp conformal --by line --report fit.tsv > /dev/null
        equal "$(fact rows:NA < fit.tsv)" 300
    done 2> /dev/null
}

@test "an amount's interval holds its zeros, however large the prediction" {
    for unit in 1 0.001; do
        simulated 4000 "p = 0.02 + 0.08 * x; mean = 2500 * p * $unit; y = (rand() < p ? int(5000 * rand()) : 0) * $unit" |
            kp conformal --task count > out.tsv
        equal "$(mean_of 'v(".low")' < out.tsv)" 0
    done
}

@test "leave-one-out predictions do not give their own targets away" {
    generate 1 'print "kind", ".y", ".set"; for (i = 0; i < 900; i++) print i % 2, 3 * (i % 2) + normal(), i % 3 ? "train" : "test"' |
        kp krr --cv loo | kp conformal --quantiles 0.1587,0.8413 > out.tsv
    near "$(mean_of 'v(".q=0.8413") - v(".q=0.1587")' < out.tsv)" 2 0.2
}

@test "a count's quantiles are whole, and those of its Poisson distribution" {
    simulated 8000 'mean = x < 0.5 ? 2 : 20; y = 0; for (p = rand(); p > exp(-mean); p *= rand()) y++' |
        kp conformal --task count --quantiles 0.085,0.5,0.9 --above 2 --save model > /dev/null
    table .pred 2 20 | kp conformal --load model > out.tsv
    equal "$(quantiles < out.tsv | xargs)" '0 2 4 14 20 26'
    near "$(values .prob_above < out.tsv)" '0.3233 1' 0.03
}

@test "a .median makes the interval's tails equal" {
    simulated 4000 'mean = 10; y = 9 - log(1 - rand())' |
        edit '{ print $0, NR == 1 ? ".median" : 9.693, NR == 1 ? ".cv_median" : 9.693 }' |
        kp conformal --quantiles 0.05,0.95 > out.tsv
    near "$(mean_of 'v(".low")' < out.tsv)" 9.0513 0.02
    near "$(mean_of 'v(".high")' < out.tsv)" 11.9957 0.2
    equal "$(mean_of 'v(".low") == v(".q=0.05") && v(".high") == v(".q=0.95")' < out.tsv)" 1
}

@test "a weight counts as copies, and in time a drift widens both sides" {
    simulated 4000 'mean = 0; y = rand()' | edit '{ print $0, NR == 1 ? ".fit_weight" : $2 < 0.5 ? 3 : 1 }' |
        kp conformal --quantiles 0.375,0.875 > out.tsv
    near "$(mean_of 'v(".q=0.375")' < out.tsv) $(mean_of 'v(".q=0.875")' < out.tsv)" '0.25 0.75' 0.03

    # Every past prediction was 5 too low, which is no reason to think that the next will be.
    simulated 2000 'mean = -20; y = -15 + normal()' | edit '{ print $0, NR == 1 ? ".by_time" : NR }' |
        kp conformal --quantiles 0.25,0.75 > out.tsv
    near "$(mean_of 'v(".q=0.25")' < out.tsv) $(mean_of 'v(".q=0.75")' < out.tsv)" '-25 -15' 0.3
}

@test "each group gets its own order statistics, and a small or new one those of all rows" {
    { heading && errors 9 a 1 && errors 19 b 10 && errors 1 c 7 && errors 9 '' 2 | sed 's/^a//' &&
        table 'a 0 0 test' 'b 0 0 test' 'c 0 0 test' 'NA 0 0 test'; } > in.tsv
    says "'c' has 1 calib rows, and the level 0.9 needs 9" kp conformal --by site --quantiles 0.5 --save model < in.tsv > out.tsv
    equal "$(keep .set test < out.tsv | values .high)" '9 180 170 18'
    equal "$(keep .set test < out.tsv | quantiles | xargs)" '5 100 18 10'
    says '2 of the rows have a value that was rare or unseen' kp conformal --load model < in.tsv | cmp - out.tsv
    equal "$(table 'site .pred' 'd 0' | says 'rare or unseen' kp conformal --load model | values .high)" 170
    table .pred 0 | refuses 1 "no column 'site'" kp conformal --load model
}

@test "each class gets its own coverage, and one that is too rare is in every set" {
    generate 1 'print ".y", ".pred", ".prob", ".set"
        for (i = 0; i < 8000; i++) { y = rand() < 0.1; f = y + normal() - 0.5 - log(9); print y, f, 1 / (1 + exp(-f)), i % 2 ? "calib" : "test" }' > in.tsv
    between "$(kp conformal < in.tsv | keep .y 1 | mean_of 'v(".in=1")')" 0 0.5
    kp conformal --by .y --save model < in.tsv > out.tsv
    near "$(keep .y 1 < out.tsv | mean_of 'v(".in=1")') $(keep .y 0 < out.tsv | mean_of 'v(".in=0")')" '0.9 0.9' 0.05
    kp conformal --load model < in.tsv | cmp - out.tsv
    edit '$1 != 1 || $4 == "test" || ++kept <= 3' in.tsv |
        says "class '1' has 3 calib rows.*in every set" kp conformal --by .y > out.tsv
    equal "$(mean_of 'v(".in=1")' < out.tsv)" 1
}

@test "fit saves it all, and finds the groups after encode and standardize, or as a kept copy" {
    plants | kp split > in.tsv
    for case in 'plant' 'line' 'line --keep line' 'plant --ignore plant'; do
        read -r column options <<< "$case"
        # shellcheck disable=SC2086
        kp fit $options --save model encode 'then' standardize 'then' linear --lambda 0.001 --cv 3 \
            'then' conformal --by "$column" --quantiles 0.1,0.9 --above 22 < in.tsv > fitted.tsv
        is_silent kp predict --load model < in.tsv > predicted.tsv
        same_output 'quantiles < fitted.tsv && pick .low .prob_above < fitted.tsv' \
            'quantiles < predicted.tsv && pick .low .prob_above < predicted.tsv'
        near "$(keep plant south < predicted.tsv | mean_of '(v(".q=0.9") - v(".q=0.1")) / 0.3')" 2.563 0.4
        near "$(keep plant north < predicted.tsv | mean_of '(v(".q=0.9") - v(".q=0.1")) / 3')" 2.563 0.4
    done
    cp model first
    edit '$5 == "test" { $4 = -1 } 1' in.tsv | kp fit --ignore plant --save model encode 'then' standardize \
        'then' linear --lambda 0.001 --cv 3 'then' conformal --by plant --quantiles 0.1,0.9 --above 22 > /dev/null
    cmp first model
}

@test "a missing value spreads the quantiles over what it might be, and a logarithm is undone" {
    generate 3 'print "x", ".y"; for (i = 0; i < 2000; i++) { x = rand(); print x, exp(4 * x + 0.05 * normal()) }' |
        kp fit --save model transform 'then' linear --cv 3 'then' conformal --quantiles 0.25,0.5,0.75 --above 3 \
            'then' transform --undo > /dev/null
    table x 0.5 NA | kp predict --load model 2> /dev/null > out.tsv
    near "$(quantiles < out.tsv | sed -n 1p)" '7.144 7.389 7.642' 0.05
    near "$(quantiles < out.tsv | awk 'NR == 2 { print log($1), log($2), log($3) }')" '1 2 3' 0.15
    near "$(values .prob_above < out.tsv)" '0 0.25' 0.04
}
