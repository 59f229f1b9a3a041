# Variation that the features do not explain: overdispersed counts, and each group's own effect.
# shellcheck disable=SC2016
load helpers

# drawn SEED AWK-STATEMENTS: the table that they print, with normal() and poisson(mean) to draw from.
# The generator is Park and Miller's, as awk's own differs between awks.
drawn() {
    edit -v state="$1" '
        function uniform() { return (state = state * 16807 % 2147483647) / 2147483647 }
        function normal() { return sqrt(-2 * log(uniform())) * cos(6.283185 * uniform()) }
        function poisson(mean,    k, total) { while ((total -= log(uniform())) < mean) k++; return k + 0 }
        BEGIN { uniform(); uniform(); '"$2"' }'
}

# Negative binomial counts of dispersion 1/2, whose mean is .truth.
bursts() {
    drawn 1 'print "x", "z", ".y", ".truth", ".log_time"
        for (i = 0; i < 400; i++) {
            x = uniform(); t = '"${1:-0}"' * normal(); m = exp(1 + 2 * x + t)
            print x, uniform(), poisson(m * -log(uniform() * uniform()) / 2), m, t
        }' | kp split
}

# The most likely one on a grid, given the true means.
dispersion_about_mean() {
    pick .y .truth | awk 'NR > 1 {
            for (g = 1; g <= 100; g++) {
                r = 100 / g
                for (k = 0; k < $1; k++) total[g] += log(r + k)
                total[g] += r * log(r) - ($1 + r) * log(r + $2)
            }
        }
        END { for (g = best = 1; g <= 100; g++) if (total[g] > total[best]) best = g; print best / 100 }'
}

# The greatest ratio, either way, of the first column to the second.
worst_ratio() {
    pick "$1" "$2" | awk 'NR > 1 { r = $1 > $2 ? $1 / $2 : $2 / $1; if (r > worst) worst = r } END { print worst }'
}

@test "overdispersed counts get their mean and their sd, with an offset and with neighbours too" {
    bursts > plain.tsv && bursts 1 > exposed.tsv
    for case in plain 'plain --kernel rbf(x,length~0.01,variance~1)' 'exposed --offset log_time' 'exposed --offset log_time --neighbors 15'; do
        read -ra words <<< "$case"
        kp gp --likelihood poisson "${words[@]:1}" --report fit.tsv --save model < "${words[0]}.tsv" > out.tsv
        near "$(fact dispersion < fit.tsv)" "$(keep .set train < out.tsv | dispersion_about_mean)" 0.03
        between "$(worst_ratio .pred .truth < out.tsv)" 1 1.5
        between "$(edit '{ print $0, NR == 1 ? ".true" : sqrt($4 + $4 ^ 2 / 2) }' out.tsv | worst_ratio .sd .true)" 1 1.5
        kp gp --load model < "${words[0]}.tsv" | cmp - out.tsv
    done
}

@test "a lone count's mode solves the negative binomial's equation" {
    # The centre is ln 5, and f = (y - m)/(1 + m/2) at m = 5 exp(f).
    table 'x .y' '0 1' '100 9' | kp gp --likelihood poisson --fixed --gamma 1 --dispersion 0.5 > out.tsv
    near "$(edit 'NR > 1 { print log($3 / 5) - ($2 - $3) / (1 + $3 / 2) }' out.tsv)" '0 0' 1e-6
    refuses 2 'need --fixed' kp gp --likelihood poisson --dispersion 1
}

@test "where the counts are all 0, so is the prediction, nearly" {
    drawn 1 'print "x", ".y"; for (i = 0; i < 200; i++) print i, i < 100 ? 0 : poisson(-50 * log(uniform()))' |
        kp gp --likelihood poisson > out.tsv
    near "$(head -n 80 out.tsv | values .pred)" "$(head -n 80 out.tsv | values .y)" 0.1
}

# visits [AWK-EXPRESSION]: 6 visits of each of 80 people. Their own effects, u, have a variance of 1,
# and age says nothing but who they are. The target is a function of f = 3x + u.
visits() {
    drawn 1 'print "id", "age", "x", ".y", ".truth"
        for (id = 0; id < 80; id++) {
            age = 3 * uniform(); u = normal()
            for (v = 0; v < 6; v++) { x = uniform(); f = 3 * x + u; print id, age, x, '"${1:-f + normal() / 10}"', 3 * x }
        }' | kp split --ignore id --group id
}

# How far .pred is from .truth, on the test rows.
error_of_mean() {
    pick .truth=.y .pred .set | kp score | fact rmse
}

@test "gp does not learn to recognise the train groups, and its sd is for a new one" {
    visits > in.tsv
    for flags in '--kernel matern12 --ard' '--kernel matern12(age,length~0.1,variance~1)*rbf(x,length~1)' '--kernel matern12 --ard --neighbors 15'; do
        read -ra words <<< "$flags"
        kp gp "${words[@]}" --save model < in.tsv > out.tsv
        between "$(error_of_mean < out.tsv)" 0 0.3
        between "$(edit '{ print $0, NR == 1 ? ".true" : 1 }' out.tsv | worst_ratio .sd .true)" 1 1.25
        kp gp --load model < in.tsv | cmp - out.tsv
        between "$(kp gp --load model --latent < in.tsv | values .sd | cut -d ' ' -f 1)" 0.1 0.45
    done
}

@test "nor for classes or counts" {
    visits '(f + normal() / 4 > 1.5)' | kp gp --classify --kernel matern12 --ard --report fit.tsv > /dev/null
    between "$(fact lengthscale:age < fit.tsv)" 3 1e9
    visits 'poisson(exp(f))' | kp gp --likelihood poisson --kernel matern12 --ard --report fit.tsv > /dev/null
    between "$(fact lengthscale:age < fit.tsv)" 3 1e9
    near "$(fact group_variance < fit.tsv)" 1 0.3
    for neighbors in 400 160; do
        visits 'poisson(exp(f - 2))' | kp gp --likelihood poisson --fixed --gamma 0.1 --group-variance 1 --neighbors $neighbors > $neighbors.tsv
    done
    between "$(paste 400.tsv <(pick .pred=.near < 160.tsv) | worst_ratio .pred .near)" 1 1.01
}

@test "a group variance is a term of the kernel on the groups' numbers" {
    visits | edit '{ print $0, NR == 1 ? "person" : $1 }' > in.tsv
    kp gp --fixed --kernel 'rbf(x, length=1)' --group-variance 0.7 < in.tsv | keep .set test > effects.tsv
    kp gp --fixed --kernel 'rbf(x, length=1) + rbf(person, variance=0.7, length=0.01)' < in.tsv | keep .set test > term.tsv
    same_table effects.tsv term.tsv 1e-9
    quantities | refuses 1 'not split by group' kp gp --fixed --group-variance 1
}

@test "--cv loo leaves out a row's whole group" {
    visits | keep .set train | pick .id age x .y .by_group | sed -n 1,61p > in.tsv
    edit '{ print $0, NR == 1 ? ".fold" : 1 + int((NR - 2) / 6) }' in.tsv > folded.tsv
    for tool in krr 'gp --fixed --group-variance 0.5'; do
        read -ra words <<< "$tool"
        kp "${words[@]}" --gamma 2 --cv loo < in.tsv > loo.tsv
        kp "${words[@]}" --gamma 2 --cv 10 < folded.tsv > folds.tsv
        agree .cv loo.tsv folds.tsv 1e-8
    done
}

@test "and from its neighbours too" {
    visits | keep .set train > in.tsv
    for neighbors in '' --neighbors=60; do
        kp gp --fixed --kernel 'rbf(age, length=0.01)' $neighbors --cv loo < in.tsv | kp score --cv > scores.tsv
        between "$(fact r2 < scores.tsv)" -2 0.1
    done
}

@test "with every other group among the neighbours, --cv loo has the exact GP's sd" {
    visits | keep .set train | pick .id age x .y .by_group | sed -n 1,61p > in.tsv
    words=(gp --fixed --gamma 2 --variance 2 --group-variance 0.5 --cv loo)
    agree .cv_sd <(kp "${words[@]}" < in.tsv) <(kp "${words[@]}" --neighbors 29 < in.tsv) 1e-8
}

@test "gam smooths a feature of the group by how many groups there are, and keeps another's curve" {
    visits 'f + sin(9 * x) + normal() / 10' | kp gam --report fit.tsv > /dev/null
    between "$(fact freedom:age < fit.tsv)" 0 3
    between "$(fact freedom:x < fit.tsv)" 6 20
    visits 'poisson(exp(f))' | kp gam --loss poisson --report fit.tsv > /dev/null
    between "$(fact freedom:age < fit.tsv)" 0 5
}
