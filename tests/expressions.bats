# Composed kernels.
# shellcheck disable=SC2016
load helpers

# A trend, a cycle of 7, and noise of sd 0.1.
seasons() {
    kp synth sine --rows "${1:-200}" --noise 0.1 | awk -v OFS='\t' 'NR == 1 { print "the day", "idle", ".y"; next }
        { t = NR * 0.37; print t, "text", t / 20 + sin(t * 6.2831853 / 7) + $2 - sin($1) }' | kp split --by-time 'the day' --test 0.2
}

@test "a fixed expression is the named kernel that it spells, for every kernel learner" {
    quantities > values.tsv && classes > classes.tsv
    for case in 'values krr' 'values svr --tolerance 1e-8' 'classes svm --tolerance 1e-8' 'values gp --fixed'; do
        read -ra words <<< "$case"
        for pair in 'matern32 --lengthscale 2|matern32(length=2)' 'rbf --gamma 0.5|rbf(length=1)' 'poly --gamma 0.1 --degree 2|poly(gamma=0.1, degree=2)'; do
            read -ra named <<< "${pair%|*}"
            kp "${words[@]:1}" --kernel "${named[@]}" < "${words[0]}.tsv" > named.tsv
            agree .pred named.tsv <(kp "${words[@]:1}" --kernel "${pair#*|}" < "${words[0]}.tsv") 1e-5
        done
    done
}

@test "products bind before sums, and the new leaves have their closed forms" {
    # With one train row and no centring, krr's prediction is k(x, z) y/(k(z, z) + lambda).
    table 'a b .y .set' '0 0 1 train' '0.25 2 0 test' > in.tsv
    for case in 'periodic(a, period=1)|0.1839397' 'rq(b, length=1, alpha=2)|0.125' \
        'constant(variance=2) + rq(b, length=1, alpha=2) * periodic(a, period=1)|0.5229925' \
        '(constant(variance=2) + rq(b, length=1, alpha=2)) * periodic(a, period=1)|0.2069322' \
        'rbf(length=(0.25, 2), variance=3)|0.2759096'; do
        near "$(kp krr --no-center --kernel "${case%|*}" < in.tsv | keep .set test | values .pred)" "${case#*|}" 1e-7
    done
}

@test "a period is found with no hint, and the fitted kernel can be pasted back" {
    seasons > in.tsv
    kp gp --kernel 'linear("the day") + constant + periodic("the day")' --terms --report fit.tsv --save model < in.tsv > out.tsv
    kernel=$(fact kernel < fit.tsv)
    near "$(grep -o 'period=[0-9.]*' <<< "$kernel" | cut -d = -f 2)" 7 0.02
    between "$(kp score < out.tsv | fact rmse)" 0.07 0.14
    agree .sd out.tsv <(kp gp --fixed --kernel "$kernel" --noise "$(fact noise < fit.tsv)" < in.tsv) 1e-8
    agree .pred out.tsv <(kp krr --kernel "$kernel" --lambda "$(fact noise < fit.tsv)" < in.tsv) 1e-8
    kp gp --kernel "$kernel" --report again.tsv < in.tsv > /dev/null
    equal "$(fact kernel < again.tsv)" "$kernel"
    near "$(fact log_likelihood < again.tsv)" "$(fact log_likelihood < fit.tsv)" 0.02
    kp gp --load model < in.tsv | cmp - out.tsv
    mean=$(keep .set train < in.tsv | awk -F '\t' 'NR > 1 { total += $3 } END { printf "%.9f", total / (NR - 1) }')
    near "$(awk -F '\t' -v mean="$mean" 'NR > 1 { printf "%.7f\n", mean + $(NF - 2) + $(NF - 1) + $NF }' out.tsv)" "$(values .pred < out.tsv)" 1e-5
}

@test "one learned leaf reaches the named kernel's likelihood, for values and for classes" {
    for case in 'quantities --ard' 'classes --classify'; do
        "${case% *}" 120 > in.tsv
        kp gp --kernel matern52 "${case#* }" --report named.tsv < in.tsv > /dev/null
        kp gp --kernel 'matern52()' "${case#* }" --report spelled.tsv < in.tsv > /dev/null
        near "$(fact log_likelihood < spelled.tsv)" "$(fact log_likelihood < named.tsv)" 0.1
    done
}

@test "= holds a setting, and ~ does not" {
    kp synth sine --rows 60 | kp gp --kernel 'rbf(x1, length=3) + rbf(x1, length~3, variance=0.5)' --report fit.tsv > /dev/null
    [[ $(fact kernel < fit.tsv) == 'rbf(x1, variance='*', length=3) + rbf(x1, variance=0.5, length='[012].* ]]
}

@test "an encoded column stands for its indicators" {
    kp from-csv --target price < "$ROOT/data/examples/houses.csv" | kp encode --ignore id | kp krr --kernel 'linear(roof) + rbf(area)' --report fit.tsv > /dev/null
    [[ $(fact kernel < fit.tsv) == 'linear("roof=shingle", "roof=slate", "roof=tile", variance=1) + rbf(area, '* ]]
}

@test "a mistake is pointed at" {
    while IFS='|' read -r kernel place words; do
        refuses 2 "at character $place: .*$words" kp gp --kernel "$kernel"
    done << 'END'
rbf(x) +|9|expected a kernel.*ends
rbf(x) rbf(x)|8|expected \+ or \* before 'rbf'
rbf(é) + rbff(x)|10|'rbff' is not one of
rbf(x, period=1)|8|no setting 'period', only variance, length
rbf(x, length=-1)|15|above 0
rbf(x, length=)|15|a number
rbf(x, length=1, length=2)|18|twice
rbf(the day)|9|needs quotes
rbf("x)|5|never closed
(rbf(x)|8|expected \+, \* or \)
poly(degree~2)|12|not learned
constant(x)|10|no columns
(((((((((rbf)))))))))|9|more than 8 deep
END
    refuses 2 'more than 32' kp gp --kernel "$(printf 'rbf+%.0s' {1..32})rbf"
    refuses 2 'gamma is for a named kernel' kp svm --kernel 'rbf(x)' --gamma 1
    quantities > in.tsv
    refuses 1 "character 9: there is no feature 'x11'; the nearest is 'x1'" kp gp --kernel 'rbf(x2, x11)' < in.tsv
    refuses 1 '2 lengths for 5 features' kp svr --kernel 'rbf(length=(1, 2))' < in.tsv
    refuses 1 'needs its period' kp krr --kernel 'periodic(x1)' < in.tsv
}

@test "a trend in years is found, with an intercept or without" {
    seasons 100 | awk -F '\t' -v OFS='\t' -v CONVFMT=%.2f 'NR > 1 { $1 += 1960 } 1' | sed '1s/the day/t/' > in.tsv
    for trend in 'linear(t) + constant' 'linear(t)'; do
        between "$(is_silent kp gp --kernel "$trend + periodic(t, period=7)" < in.tsv | kp score | fact rmse)" 0.05 0.16
    done
    says 'leap year' kp krr --kernel 'periodic(t, period=0.00274)' < in.tsv > /dev/null
}

@test "linear and poly kernels fit a far column as they do a centred one, also when loaded" {
    for from in 0 2020 1700000000; do
        { table 't .y' && seq -30 30 | edit -v from=$from '{ print from + $1 / 32, int(($1 + 9) ^ 2 / 600) }'; } > $from.tsv
    done
    for case in 'gp linear' 'gp linear(t)+rbf(t,length=1)' 'krr linear' 'krr poly' 'svr poly(t)' 'svm poly'; do
        kp "${case% *}" --kernel "${case#* }" < 0.tsv > centred.tsv
        for from in 2020 1700000000; do
            is_silent kp "${case% *}" --kernel "${case#* }" --save model < $from.tsv > far.tsv
            agree .pred centred.tsv far.tsv 1e-3
            kp "${case% *}" --load model < $from.tsv | cmp - far.tsv
        done
    done
}

@test "a linear factor lets a cycle grow with the years, and its origin can be pasted back or set" {
    { table 't .y' && seq 0 59 | edit '{ print 1950 + $1 / 6, (10 + $1) * sin($1 * 1.0471976) + sin($1 * $1) }'; } | kp split --by-time t > in.tsv
    kp gp --kernel 'linear(t) * periodic(t, period=1)' --report fit.tsv --save model < in.tsv > out.tsv
    between "$(kp score < out.tsv | fact rmse)" 0.5 1.5
    kp gp --load model < in.tsv | cmp - out.tsv
    kp gp --fixed --kernel "$(fact kernel < fit.tsv)" --noise "$(fact noise < fit.tsv)" < in.tsv > pasted.tsv
    agree .pred out.tsv pasted.tsv 1e-6
    # k(x, z) y/(k(z, z) + lambda) is (2 * 3 + 1 * 2 + 4)/(2 * 2 + 1 * 1 + 4 + 1).
    table 'a b .y .set' '1 6 1 train' '2 7 0 test' | kp krr --no-center --kernel 'linear(origin=(-1, 5), coef0=4)' > out.tsv
    near "$(keep .set test < out.tsv | values .pred)" 1.2 1e-12
}
