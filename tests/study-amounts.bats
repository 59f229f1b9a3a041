# The loss that `study` picks, its exposure, and what it says of totals and of coverage by group.
# shellcheck disable=SC2016
load helpers

export OMP_NUM_THREADS=1 # the fits are too small to share

# rows N HEADER STATEMENTS: the statements print a row, from the uniform x and the row's number i.
rows() {
    awk -v n="$1" -v header="$2" -v OFS='\t' '
        function uniform() { return (state = state * 16807 % 2147483647) / 2147483647 }
        function normal() { return sqrt(-2 * log(uniform())) * cos(6.283185 * uniform()) }
        function poisson(mean,    k, p) { for (p = uniform(); p > exp(-mean); p *= uniform()) k++; return k + 0 }
        BEGIN { state = 123456789; gsub(" ", OFS, header); print header; for (i = 0; i < n; i++) { x = uniform(); '"$3"' } }'
}

events() {
    rows "$1" 'x years y' 'e = .2 + 2 * uniform(); print x, e, poisson(e * exp(3 * x - 1))'
}

study() {
    kp study in.tsv --target y --out out --quiet "$@" > scores.tsv
}

scored() {
    keep model "$1" < scores.tsv | keep metric "$2" | values value
}

@test "counts and amounts get their loss unasked, and ratings, ages, years and prices do not" {
    unsanitized
    while read -r loss target; do
        rows 200 'x y' "print x, $target" > in.tsv
        study --task regress --models linear
        grep -q -- "--loss $loss" out/stages/models/linear.fitted.tsv.cmd
    done << 'TARGETS'
poisson poisson(exp(2 * x - 1))
tweedie (uniform() < .3 * x ? 50 * uniform() : 0)
tweedie (uniform() < .3 * x ? int(5000 * uniform()) : 0)
squared 1 + int(5 * (x * uniform()))
squared int(90 * x + 3 * uniform())
squared 2020 - poisson(9 * x)
squared int(100 + 900 * x * uniform())
squared (uniform() < .3 * x)
TARGETS
}

@test "amounts are compared by the Tweedie deviance, and --loss overrules the choice" {
    rows 300 'x y' 'print x, (uniform() < .5 * x ? 5000 * uniform() : 0)' > in.tsv
    study --models "linear${TREES:+,trees-stopped}"
    grep -q 'Tweedie loss.* looks like an amount' out/README.md
    near "$(scored linear tweedie_deviance)" "$(keep .set test < out/stages/models/linear.fitted.tsv | pick .y .pred |
        awk 'NR > 1 { d += 4 * (sqrt($1) - sqrt($2)) ^ 2 / sqrt($2) } END { print d / (NR - 1) }')" 1e-3
    study --models linear --loss squared
    grep -q 'squared error, as was asked' out/README.md
}

@test "an exposure multiplies the baseline's rate and best.model's, and is no feature" {
    events 400 | edit '{ print $0, NR == 1 ? "w" : 1 + NR % 3 }' > in.tsv
    study --exposure years --weight w --models linear
    rate=$(keep .set train < out/stages/split.tsv | pick .y .years .w | awk 'NR > 1 { y += $3 * $1; e += $3 * $2 } END { printf "%.12g", y / e }')
    near "$(pick .pred .years < out/stages/models/baseline.fitted.tsv | awk 'NR == 2 { printf "%.12g", $1 / $2 }')" "$rate" 1e-9
    equal "$(values feature < out/stages/importance.tsv)" x
    grep -q 'needs its exposure, \*\*years' out/README.md
    near "$(table 'x years' '0.33333 1' '0.33333 2' | kp predict --load out/best.model | values .pred)" '1 2' 0.25
    table x 0.5 | refuses 1 "no column 'years'" kp predict --load out/best.model
}

@test "an exposure goes with groups and time, and with make study" {
    unsanitized
    copy_tree
    events 200 | edit '{ print $0, NR == 1 ? "week" : int(NR / 4) }' > in.tsv
    study --exposure years --group week --models gam
    between "$(scored gam poisson_deviance)" 0.6 1.6
    make study CSV=in.tsv TARGET=y EXPOSURE=years BY_TIME=week LOSS=tweedie MODELS=linear OUT=out > /dev/null
    grep -q -- '--loss tweedie.*--exposure=years' out/stages/models/linear.fitted.tsv.cmd
}

@test "a bad exposure or amount gets one line, and no folder" {
    for bad in 0 -1; do
        events 60 | edit "NR == 7 { \$2 = $bad } 1" > in.tsv
        refuses 1 'line 7.*years.*not above 0' study --exposure years
    done
    events 60 | edit 'NR == 7 { $2 = "NA" } 1' > in.tsv
    refuses 1 'line 7.*needs an exposure' study --exposure years
    events 60 | edit 'NR == 7 { $3 = -1 } 1' > in.tsv
    refuses 1 'line 7.*is negative' study --exposure years
    refuses 2 'cannot go with --task class' study --exposure years --task class
    refuses 2 'cannot go with --transform' study --exposure years --transform log1p
    refuses 2 'its own --exposure' study --exposure y
    [[ ! -e out ]]
}

@test "after a logarithm the report says to add up .mean, whose total is right" {
    rows 1500 'x y' 'print x, exp(3 + x + normal())' > in.tsv
    study --models linear
    grep -q '`.mean` is the expected y. \*\*For a total' out/README.md
    grep -q 'sum of `.mean` is .* no bias' out/README.md
    kp from-csv < in.tsv | pick x | kp predict --load out/best.model > new.tsv
    # The mean is (e − 1) exp(3.5).
    near "$(pick .mean < new.tsv | awk 'NR > 1 { total += $1 } END { print total / (NR - 1) }')" 56.9 5
}

@test "a total that is off is called so, and a negative target has none" {
    rows 200 'x y .set' 'print x, (i < 140 ? 20 : 10) + x + uniform(), (i < 140 ? "train" : "test")' > in.tsv
    study --models linear
    near "$(fact total_ratio < out/stages/total.tsv)" 1.909 0.02
    grep -q "the total is too high.*The baseline's is too" out/README.md
    rows 60 'x y' 'print x, x + normal()' > in.tsv
    study --models linear
    run ! grep 'actual total' out/README.md
}

@test "a noisy group is named first, and even groups raise no alarm however many they are" {
    unsanitized
    rows 1200 'x size a b c d y' 'big = uniform() < .2
        print x, (big ? "L" : "S"), "a" i % 12, "b" i % 11, "c" i % 7, i % 5, x + (big ? 3 : .3) * normal()' > in.tsv
    study --models linear --random
    grep -q 'fall short\*\* where size = L ([3-6][0-9]%);' out/README.md
    grep -A 2 '^| group' out/README.md | grep -q '^| size = L .*too low'
    equal "$(grep -c '^| [a-z]* = ' out/README.md)" 8
    grep -q 'conformal --by COLUMN' out/README.md
    cp out/stages/coverage-by-1.tsv written.tsv
    (cd out && bash stages/coverage-by-1.tsv.cmd)
    cmp written.tsv out/stages/coverage-by-1.tsv
    study --models linear --random --ignore size
    grep -q 'make 35 groups' out/README.md
    grep -q 'No group is clearly' out/README.md
}

@test "a class that the sets leave out is named" {
    rows 600 'x y' 'rare = uniform() < .2; print rare + normal(), (rare ? "yes" : "no")' > in.tsv
    study --models logistic
    grep -q '^| y = yes .*too low' out/README.md
    grep -q 'conformal --by .y' out/README.md
}
