# gp --kernel auto's sd and median for each row, and its counts, against simulations.
# shellcheck disable=SC2016
load helpers
load generate

# simulated ROWS PROGRAM: the program sets y from x and `kind`, and `truth` to whatever is to be found.
simulated() {
    generate 1 'print "x", "kind", ".truth", ".years", ".y", ".set"
        for (i = 0; i < '"$1"'; i++) {
            x = rand(); kind = rand() < 0.25; years = 0.2 + 2 * rand(); '"$2"'
            print x, kind ? "b" : "a", truth, years, y, i % 3 ? "train" : "test"
        }'
}

POISSON='y = 0; for (p = rand(); p > exp(-mean); p *= rand()) y++'

# miss COLUMN: the mean over the test rows of how far its logarithm is from the truth's.
miss() {
    keep .set test | pick "$1" .truth | edit 'NR > 1 { total += sqrt(log($1 / $2) ^ 2) } END { print total / (NR - 1) }'
}

@test "each row's sd is that of its own noise, and holds for each kind of row" {
    unsanitized
    simulated 1500 'truth = (kind ? 3 : 0.3) * (0.5 + x); y = 3 * sin(6 * x) + truth * normal()' > in.tsv
    kp gp --kernel auto --kernels-only --report fit.tsv < in.tsv > out.tsv
    equal "$(fact noise < fit.tsv)" uneven
    between "$(miss .sd < out.tsv)" 0 0.25
    near "$(kp score --by kind < out.tsv | keep metric coverage95 | values value)" '0.95 0.95' 0.04
}

@test "even noise stays even, and the mean is the same with or without an sd" {
    simulated 450 'truth = 0.5; y = 3 * sin(6 * x) + kind + truth * normal()' > in.tsv
    kp gp --kernel auto --report fit.tsv < in.tsv > out.tsv
    equal "$(fact noise < fit.tsv) $(fact shape < fit.tsv)" 'even symmetric'
    between "$(miss .sd < out.tsv)" 0 0.12
    same_output 'pick .median=.pred < out.tsv' 'kp gp --kernel auto --mean-only < in.tsv | pick .pred'
}

@test "the median of a skewed target is found, and a saved model gives it again" {
    simulated 900 'truth = 10 + 10 * x; y = truth + 0.2 * normal() + (rand() < 0.15 ? 20 : 0)' > in.tsv
    kp gp --kernel auto --kernels-only --save model < in.tsv > out.tsv
    between "$(miss .median < out.tsv)" 0 0.04
    between "$(miss .pred < out.tsv)" 0.15 1
    kp gp --load model < in.tsv | cmp - out.tsv
    equal "$(kp linear --ignore kind < out.tsv | sed -n 1p | grep -c median)" 0
}

@test "the noise of each kind of row is found in groups, in time, and among replicates" {
    unsanitized
    simulated 900 'x = int(20 * x) / 20; truth = kind ? 3 : 0.3; y = 3 * x + truth * normal()' > in.tsv
    for column in .by_group .by_time .other; do
        edit -v name="$column" '{ print $0, NR == 1 ? name : $6 == "test" ? 1000 + NR : int(NR / 10) }' in.tsv |
            kp gp --kernel auto --kernels-only 2> /dev/null > out.tsv
        between "$(miss .sd < out.tsv)" 0 0.25
    done
}

@test "counts get their rate over any exposure, their total, and a Poisson sd" {
    needs_trees
    simulated 900 "truth = mean = years * exp(1 + 2 * sin(4 * x) - kind); $POISSON" > in.tsv
    kp gp --kernel auto --kernels-only --likelihood poisson --exposure years --report fit.tsv --save model < in.tsv > out.tsv
    between "$(miss .pred < out.tsv)" 0 "$(kp trees --early-stop --loss poisson --exposure years < in.tsv | miss .pred)"
    between "$(fact dispersion < fit.tsv)" 0 0.02
    near "$(kp score --set train < out.tsv 2> /dev/null | fact total_ratio)" 1 0.01
    near "$(kp score < out.tsv | fact coverage95)" 0.95 0.03
    kp gp --load model < in.tsv | cmp - out.tsv
    edit 'NR == 5 { $4 = 0 } 1' in.tsv | refuses 1 'line 5.*years' kp gp --load model
    edit 'NR == 3 { $5 = -1 } 1' in.tsv | refuses 1 'line 3.*negative' kp gp --kernel auto --likelihood poisson
}

@test "overdispersed counts get their dispersion, and a rare large segment its own rate" {
    unsanitized
    # A gamma factor of shape 2 gives the dispersion 1/2.
    simulated 1500 "truth = exp(1 + x); mean = -truth * log(rand() * rand()) / 2; $POISSON" |
        kp gp --kernel auto --kernels-only --likelihood poisson --report fit.tsv > out.tsv
    near "$(fact dispersion < fit.tsv)" 0.5 0.1
    between "$(miss .pred < out.tsv)" 0 0.07
    simulated 900 "kind = i % 25 == 0; truth = mean = kind ? 300 : 0.5; $POISSON" |
        kp gp --kernel auto --kernels-only --likelihood poisson > out.tsv
    between "$(keep kind b < out.tsv | miss .pred)" 0 0.07
}

@test "an amount's sd grows as the root of its exposure, in any unit" {
    unsanitized
    # A Poisson number of exponential claims of mean s has the variance 2 s times its mean.
    for size in 500 0.0005; do
        simulated 1500 "mean = years * exp(3 * x - 1); truth = $size * sqrt(2 * mean); $POISSON
            claims = y; for (y = 0; claims-- > 0;) y -= $size * log(1 - rand())" |
            kp gp --kernel auto --kernels-only --likelihood poisson --exposure years > out.tsv
        between "$(miss .sd < out.tsv)" 0 0.1
    done
}

@test "after a logarithm, the mean of a quiet row takes no share of the noisy rows' excess" {
    generate 1 'print ".y", ".pred", ".sd"
        for (i = 0; i < 2000; i++) { sd = i % 2 ? 1 : 0.02; print i % 2 ? 1.2 * normal() : sd * normal(), 0, sd }' |
        kp transform --undo --save model > /dev/null 2>&1
    near "$(table '.pred .sd' '0 0.02' | kp transform --load model | values .mean)" 1 0.005
}

@test "--cv loo gives the same fit, and errors and sds like those of new rows" {
    simulated 900 'truth = kind ? 1.5 : 0.3; y = 3 * sin(6 * x) + truth * normal()' > in.tsv
    kp gp --kernel auto --kernels-only --cv loo < in.tsv > out.tsv
    same_output 'pick .pred .sd < out.tsv' 'kp gp --kernel auto --kernels-only < in.tsv | pick .pred .sd'
    near "$(kp score --cv --by kind < out.tsv | keep metric rmse | values value)" '0.3 1.5' 0.15
    near "$(kp score --cv --by kind < out.tsv | keep metric coverage95 | values value)" '0.95 0.95' 0.04
}

@test "on a few rows, a weight is that many copies, in any order" {
    kp synth friedman --rows 24 --features 5 | edit '{ print $0, NR == 1 ? ".w" : 1 + NR % 3 }' > in.tsv
    kp gp --kernel auto --weight w --save weighed < in.tsv > /dev/null
    { head -n 1 in.tsv && tail -n +2 in.tsv | tac | edit '{ for (k = $NF; k > 0; k--) print }'; } |
        kp gp --kernel auto --save copied > /dev/null
    kp synth friedman --rows 5 --features 5 --seed 1 > new.tsv
    same_output 'kp gp --load weighed < new.tsv | pick .pred .sd' 'kp gp --load copied < new.tsv | pick .pred .sd'
}

@test "leaving groups out warns of copies in other groups" {
    kp synth friedman --rows 30 --features 5 | edit 'NR == 1 { print $0, ".by_group"; next } { print $0, NR % 6; print $0, 6 + NR % 6 }' |
        says 'copies of a row in another fold' kp gp --kernel auto --cv loo > /dev/null
}
