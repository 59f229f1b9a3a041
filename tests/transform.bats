# shellcheck disable=SC2016
load helpers

@test "it takes the logarithm of the target alone, and a gap stays as typed" {
    table 'x .y' '1.50 1' '2 7.38905609893065' '3 ?' > in.tsv
    equal "$(kp transform < in.tsv | xargs)" 'x .y 1.50 0 2 2 3 ?'
    near "$(table .y 0 1 | kp transform --method log1p | values .y)" '0 0.693147180559945' 1e-15
}

@test "undoing maps every prediction back, drops each sd, and returns the target as typed" {
    table '.y .pred .cv .sd .cv_sd .a.pred .a.sd .low .high' '0 1 NaN 1 1 0 1 -1 2' | kp transform --undo > out.tsv
    equal "$(sed -n 1p out.tsv | xargs) $(values .cv < out.tsv)" '.y .pred .cv .a.pred .low .high .a.mean .mean .cv_mean NaN'
    near "$(pick .y .pred .a.pred .low .high < out.tsv | tail -n 1)" '1 2.718282 1 0.367879 7.389056' 1e-6
    { echo .y && seq 1 997 900000 && seq 0.01 0.37 90 | sed 's/\.\?0*$//'; } > in.tsv
    for method in log log1p; do
        kp transform --method $method < in.tsv | kp transform --method $method --undo > again.tsv
        cmp again.tsv in.tsv
    done
}

@test "a value with no logarithm, or one that is none, is named" {
    table .y 1 0 | refuses 1 "line 3, column '.y': '0'.*log1p" kp transform
    table .y 1 -1 | refuses 1 'line 3.*not above -1' kp transform --method log1p
    table .y yes | refuses 1 'line 2.*not a finite number' kp transform
    table .y 215000 | refuses 1 'too large to be a logarithm' kp transform --undo
    table x 1 | refuses 1 --target kp transform
    classes | kp linear | refuses 1 'of classes' kp transform --undo
}

@test "quantiles and medians go back, a count's to a whole number, and a chance stays" {
    table '.pred .q=0.9 .cv_q=0.9 .median .cv_median .prob_above .cv_prob_above' '1 1.3862943611198906 1 1 1 0.25 0.5' |
        says "'.mean' is not written" kp transform --undo --method log1p > out.tsv
    near "$(tail -n 1 out.tsv)" '1.718282 3 1.718282 1.718282 1.718282 0.25 0.5' 1e-6
    equal "$(table .y 2 6 20 | kp transform --method log1p | edit '{ print NR == 1 ? ".pred\t.q=0.5" : $1 "\t" $1 }' |
        kp transform --method log1p --undo | cut -f 2 | xargs)" '.q=0.5 2 6 20'
}

@test "with no targets the mean is that of a log-normal" {
    near "$(table '.pred .sd' '1 2' '0 0' | says log-normal kp transform --undo | values .mean)" '20.0855369 1' 1e-6
    near "$(table '.pred .sd' '1 2' | kp transform --undo --method log1p | values .mean)" 19.0855369 1e-6
}

@test "the mean is smeared from held-out predictions first, by weight, and never from a test row" {
    table '.y .set .fit_weight .pred .cv' '0 train 3 0 1' '2 train 1 2 1' '0 calib 1 1 NaN' '3 calib 1 1 NaN' '9 test 1 1 NaN' > in.tsv
    last_mean() { kp transform --undo | pick "${1:-.mean}" | tail -n 1; }
    near "$(last_mean < in.tsv)" 2.5972640 1e-6                # (3 + e²) / 4
    near "$(cut -f 1-4 in.tsv | last_mean)" 10.5427685 1e-6    # (1 + e³) / 2
    near "$(sed '1s/[.]\(pred\|cv\)/.a.\1/g' in.tsv | last_mean .a.mean)" 2.5972640 1e-6
    near "$(kp transform --undo < in.tsv | keep .set train | values .cv_mean)" '2.5972640 2.5972640' 1e-6
    near "$(cut -f 1-4 in.tsv | grep -v calib | says 'overfit.*--cv 5' last_mean)" 2.7182818 1e-6
}

# amounts ROWS TARGET MEAN: expressions of a uniform x and a normal z. It has a column .truth.
amounts() {
    awk -v OFS='\t' "BEGIN { srand(1); print \"x\", \".y\", \".truth\"
        for (i = 0; i < $1; i++) { x = rand(); z = sqrt(-2 * log(1 - rand())) * cos(6.283185 * rand()); print x, ($2), ($3) } }" | kp split
}

# The sum of .mean over that of .truth, in the test rows of each third of x.
thirds() {
    keep .set test | pick x .mean .truth | awk 'NR > 1 { k = int(2.999 * $1); m[k] += $2; t[k] += $3 } END { print m[0] / t[0], m[1] / t[1], m[2] / t[2] }'
}

@test "the mean follows the truth: log-normal, mostly zero, and with uneven noise" {
    near "$(amounts 30000 'exp(3 + x + 1.3 * z)' 'exp(3.845 + x)' | kp transform | kp linear | is_silent kp transform --undo | thirds)" '1 1 1' 0.08
    amounts 30000 'rand() < .02 + .08 * x ? 5000 * rand() : 0' '50 + 200 * x' | kp transform --method log1p | kp linear |
        kp transform --method log1p --undo > out.tsv
    near "$(thirds < out.tsv)" '1 1 1' 0.15
    near "$(kp score --set train < out.tsv | fact total_ratio)" 1 1e-9
    near "$(amounts 30000 'exp((.2 + 1.2 * x) * z)' 'exp((.2 + 1.2 * x) ^ 2 / 2)' | kp transform |
        edit '{ print $0, NR == 1 ? ".pred\t.sd" : 0 "\t" .2 + 1.2 * $1 }' | kp transform --undo | thirds)" '1 1 1' 0.06
}

@test "no mean of rare counts is negative, and their total still holds" {
    amounts 2000 '(rand() < x ^ 6) + (rand() < x ^ 6)' 0 | kp transform --method log1p | kp linear | kp transform --method log1p --undo > out.tsv
    equal "$(pick .mean < out.tsv | tail -n +2 | sort -g | sed -n 1p)" 0
    near "$(kp score --set train --task regress < out.tsv | fact total_ratio)" 1 1e-9
}

@test "a learner that overfits is corrected by its .cv or its .sd" {
    amounts 20000 'exp(x + z)' 'exp(x + .5)' | kp transform |
        edit '{ print $0, NR == 1 ? ".pred\t.sd\t.cv" : $4 == "train" ? ($1 + 4 * $2) / 5 "\t1\t" $1 : $1 "\t1\tNaN" }' > in.tsv
    near "$(is_silent kp transform --undo < in.tsv | thirds)" '1 1 1' 0.05
    near "$(cut -f 1-6 in.tsv | says 'trusts its sd' kp transform --undo | thirds)" '1 1 1' 0.05
}

@test "a saved model writes the same means, tamely far away, and can be explained" {
    amounts 300 'rand() < x ? 50 * rand() : 0' 0 | pick x .y .set > in.tsv
    kp fit --save model --cv 3 transform --method log1p 'then' linear --cv 3 'then' transform --method log1p --undo < in.tsv > fitted.tsv
    same_output 'pick .mean < fitted.tsv' 'kp predict --load model < in.tsv | pick .mean'
    between "$(kp score --cv < fitted.tsv | fact total_ratio)" 0.85 1.15
    table x 3 9 | kp predict --load model | pick .pred .mean | edit 'NR > 1 { print (1 + $2) / (1 + $1) }' > factors
    near "$(head -n 1 factors)" "$(tail -n 1 factors)" 1e-9
    equal "$(kp explain --load model < in.tsv | values feature)" x
    kp explain --load model --effect x < in.tsv > effect.tsv
}
