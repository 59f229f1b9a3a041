# gp --neighbors, --likelihood poisson and --cv loo.
load helpers

field() {
    awk -v rows="$1" -f "$ROOT/experiments/bench/field.awk" | kp split --test 0.2
}

# Counts by the inverse method, whose rate, .rate, is exp(1 + sin(x)).
counts() {
    kp synth friedman --rows "$1" | awk -v OFS='\t' 'NR == 1 { print "x", ".y", ".rate"; next }
        { rate = exp(1 + sin(10 * $1)); for (total = term = exp(-rate) + (k = 0); total < $2; total += term) term *= rate / ++k; print 10 * $1, k, rate }' | kp split
}

@test "with every row as a neighbour it is the exact GP, and with many it is near" {
    field 500 > in.tsv
    kp gp --kernel matern32 --report exact-fit.tsv < in.tsv > exact.tsv
    kp gp --kernel matern32 --neighbors 400 < in.tsv | cmp - exact.tsv
    kp gp --kernel matern32 --neighbors 150 --report fit.tsv < in.tsv > near.tsv
    equal "$(fact log_likelihood_kind < fit.tsv)" vecchia
    near "$(fact log_likelihood < fit.tsv)" "$(fact log_likelihood < exact-fit.tsv)" 0.1
    agree .pred exact.tsv near.tsv 0.003
    agree .sd exact.tsv near.tsv 0.003
}

@test "a rough field is learned with honest error bars, alike on any vector code and thread count" {
    field 10000 > in.tsv
    kp gp --kernel matern32 --neighbors 20 --save model < in.tsv > out.tsv
    between "$(kp score < out.tsv | fact rmse)" 0.1 0.14
    between "$(kp score < out.tsv | fact coverage95)" 0.935 0.965
    head -n 300 in.tsv > few.tsv
    for simd in avx2 baseline; do
        agree .sd <(head -n 300 out.tsv) <(KP_SIMD=$simd kp gp --load model --threads 1 < few.tsv) 1e-8
    done
}

@test "repeated points are fine, even with no noise, and so are far origins and expressions" {
    field 400 | awk -v OFS='\t' 'NR > 1 { $1 = int($1 * 6) + 1e9; $2 = int($2 * 6) } 1' CONVFMT=%.0f OFMT=%.0f > in.tsv
    for flags in '' '--fixed --noise 0 --lengthscale 2' '--kernel rbf(east)*matern12(north)+constant'; do
        read -ra words <<< "$flags"
        kp gp --neighbors 40 "${words[@]}" < in.tsv | kp score > scores.tsv
        between "$(fact r2 < scores.tsv)" 0.5 0.99
    done
}

@test "times in seconds find their neighbours under a kernel whose origin cannot move" {
    awk -v OFS='\t' 'BEGIN { print "t", ".y"; for (i = 0; i < 400; i++) print sprintf("%.1f", 1.7e9 + i / 10), sin(i / 10) + sin(i * i) / 10 }' > in.tsv
    kp gp --kernel 'rbf(t, length=2)' --neighbors 40 --report free.tsv < in.tsv > /dev/null
    # So far from 0, the linear factor is a constant.
    kp gp --kernel 'rbf(t, length=2) * linear(t, origin=0)' --neighbors 40 --report tied.tsv < in.tsv > /dev/null
    near "$(fact log_likelihood < tied.tsv)" "$(fact log_likelihood < free.tsv)" 0.1
}

@test "classes and counts from neighbours are near the exact Laplace fit, and load" {
    classes 400 > classes.tsv && counts 400 > counts.tsv
    for case in 'classes .prob --classify' 'counts .pred --likelihood poisson'; do
        read -ra words <<< "$case"
        kp gp "${words[@]:2}" < "${words[0]}.tsv" > exact.tsv
        kp gp "${words[@]:2}" --neighbors 20 --save model < "${words[0]}.tsv" > near.tsv
        agree "${words[1]}" exact.tsv near.tsv 0.01
        kp gp --load model < "${words[0]}.tsv" | cmp - near.tsv
    done
}

@test "a known rate is recovered, and a count's sd is at least the Poisson's" {
    counts 700 > in.tsv
    kp gp --likelihood poisson --save model < in.tsv > out.tsv
    between "$(pick .rate=.y .pred .set < out.tsv | kp score | fact rmse)" 0 0.35
    awk 'NR > 1 && !($6 ^ 2 > $5 && $6 ^ 2 < 1.3 * $5) { exit 1 }' out.tsv
    kp gp --load model < in.tsv | cmp - out.tsv
    agree .pred out.tsv <(kp gp --load model --mean-only < in.tsv) 0
    table 'x .y' '1 2' '2 -1' | refuses 1 'line 3' kp gp --likelihood poisson
}

@test "--cv loo is as many folds as rows, and tunes" {
    quantities 40 | keep .set train | awk -v OFS='\t' '{ print $0, NR == 1 ? ".w" : 1 + NR % 3 }' > in.tsv
    for tool in 'krr --weight w' 'krr --no-center' 'gp --fixed --variance 2'; do
        read -ra words <<< "$tool"
        agree .cv <(kp "${words[@]}" --gamma 0.1 --cv loo < in.tsv) <(kp "${words[@]}" --gamma 0.1 --cv 28 < in.tsv) 1e-8
    done
    # Only the target's sd differs, which one row of 28 moves by a few per cent.
    agree .cv_sd <(kp gp --fixed --gamma 0.1 --cv loo < in.tsv) <(kp gp --fixed --gamma 0.1 --cv 28 < in.tsv) 0.3
    kp krr --lambda 0.01,100 --cv loo --report fit.tsv --quiet < in.tsv | kp score --cv > scores.tsv
    near "$(fact cv_rmse < fit.tsv) $(fact lambda < fit.tsv)" "$(fact rmse < scores.tsv) 0.01" 1e-9
    field 300 > in.tsv
    agree .cv <(kp gp --fixed --lengthscale 0.2 --cv loo < in.tsv | keep .set train) <(kp gp --fixed --lengthscale 0.2 --cv loo --neighbors 100 < in.tsv | keep .set train) 0.02
    for tool in svr 'krr --centers 5' 'gp --classify' 'gp --kernel auto --classify'; do
        read -ra words <<< "$tool"
        refuses 2 'loo is for' kp "${words[@]}" --cv loo
    done
}

@test "a refusal for memory names the flag" {
    unsanitized
    field 60000 > in.tsv
    refuses 1 'neighbors' capped 4000 kp gp --input in.tsv
}

@test "a row's own target has no part in its --cv loo, but for the mean" {
    { table 'x .y' '0 100' && seq 99 | awk '{ print $1 "\t" sin($1 * $1) }'; } > in.tsv
    between "$(kp gp --cv loo --neighbors 5 --fixed --lengthscale 0.3 < in.tsv | values .cv | cut -d ' ' -f 1)" -1.5 1.5
}

@test "classes that are separable converge" {
    kp synth friedman --rows 500 | awk -v OFS='\t' '{ print $1, $2, NR == 1 ? ".y" : ($1 > 0.3) }' | kp split > in.tsv
    between "$(kp gp --classify --neighbors 10 < in.tsv | kp score | fact accuracy)" 0.98 1
}
