# Rows in time or in groups: .by_time and .by_group, and the stages that obey them.
# shellcheck disable=SC2016
load helpers
load generate

walk() {
    generate "$1" 'print "t", "x", ".y"; for (i = 0; i < 600; i++) { w += normal(); x = rand(); print i, x, w + 5 * x + normal() }'
}

# Each of 60 people has an offset that no feature shows, and errors of a size of their own.
visits() {
    generate "$1" 'print ".id", "x", ".y"
        for (g = 0; g < 60; g++) { u = 2 * normal(); for (v = 0; v < 8; v++) { x = rand(); print g, x, 3 * x + u + 0.1 * normal() } }'
}

width() {
    keep metric "$1" | edit 'NR == 2 { print $4 - $3 }'
}

mean() {
    awk '{ total += $1 } END { print total / NR }'
}

@test "split writes the time's ranks and folds that follow them, or the groups as typed" {
    table 'day .y' '2024-03-01 1' '2023-01-05 2' '2024-03-01 3' '2023-07-01 4' '2025-01-01 5' | kp split --by-time day --test 0.2 > out.tsv
    equal "$(sed -n 1p out.tsv | xargs)" 'day .y .set .fold .by_time'
    equal "$(values .by_time < out.tsv) / $(values .fold < out.tsv)" '3 1 3 2 4 / 3 1 3 2 NaN'
    table '.shop .y' '007 1' 'b 2' '007 3' 'c 4' | kp split --group shop > out.tsv
    equal "$(values .by_group < out.tsv)" '007 b 007 c'
}

@test "the groups may be in a column that split replaces or drops" {
    kp synth friedman --rows 60 | kp split --test 0 --folds 6 | kp linear > first.tsv
    for name in .fold .pred; do
        kp split --group $name --folds 2 < first.tsv > second.tsv
        equal "$(values .by_group < second.tsv)" "$(values $name < first.tsv)"
    done
}

@test "a later split obeys the table's time or groups, unless it is given others" {
    walk 1 | kp split --by-time t | kp split --calib 0.2 > out.tsv
    equal "$(pick .set < out.tsv | uniq -c | xargs)" '1 .set 300 train 120 calib 180 test'
    visits 1 | kp split --group id | kp split --seed 3 --test 0.2 --calib 0.2 > out.tsv
    equal "$(pick .id .set .fold < out.tsv | tail -n +2 | sort -u | wc -l)" 60
    equal "$(kp split --by-time x < out.tsv | sed -n 1p | xargs)" '.id x .y .set .fold .by_time'
}

@test "each fold in time is predicted as by a fit to the earlier folds alone" {
    walk 1 | kp split --by-time t | kp standardize > in.tsv
    for tool in linear 'krr --gamma 1' 'krr --gamma 1 --lambda 0.5,0.5' 'gp --fixed --lengthscale 1' ${TREES:+'trees --trees 5,5'}; do
        echo "$tool"
        # shellcheck disable=SC2086
        kp $tool --cv 5 < in.tsv > out.tsv
        equal "$(keep .fold 1 < out.tsv | pick .cv | sort -u | xargs)" '.cv NaN'
        # shellcheck disable=SC2086
        pick t x .y .fold < in.tsv | edit 'NR == 1 { print $1, $2, $3, ".set" } $4 ~ /^[1-4]$/ { print $1, $2, $3, $4 < 4 ? "train" : "test" }' |
            kp ${tool%,*} | keep .set test > by-hand.tsv
        near "$(keep .fold 4 < out.tsv | values .cv)" "$(values .pred < by-hand.tsv)" 1e-6
    done
}

@test "without .fold, a learner's own folds respect the time and the groups" {
    walk 1 | kp split --by-time t > in.tsv
    same_output 'kp linear --cv 5 < in.tsv | pick .cv' 'pick t x .y .set .by_time < in.tsv | kp linear --cv 5 | pick .cv'
    # Where a group's mean is all there is to learn, a group that is held out whole cannot be told.
    generate 1 'print "x", ".y", ".by_group"; for (g = 0; g < 40; g++) { u = normal(); for (v = 0; v < 5; v++) print g, u, g }' > in.tsv
    between "$(kp krr --gamma 10 --lambda 0.01 --cv 4 < in.tsv | kp score --cv | fact r2)" -0.5 0
    between "$(pick x .y < in.tsv | kp krr --gamma 10 --lambda 0.01 --cv 4 2> /dev/null | kp score --cv | fact r2)" 0.9 1
}

@test "folds that cut through a group, or go back in time, are refused" {
    table 'x .y .fold .by_group' '1 1 1 a' '2 2 2 b' '3 4 2 a' '4 3 1 c' | refuses 1 "line 4, column '.fold'.*by_group" kp linear --cv 2
    table 'x .y .fold .by_time' '1 1 1 1' '2 2 2 2' '3 4 1 3' '4 3 2 4' | refuses 1 "line 3, column '.fold'.*by_time" kp linear --cv 2
    table 'x .y .by_time' '1 1 1' '2 2 May' '3 4 3' | refuses 1 "line 3, column '.by_time'" kp linear
}

@test "early folds that hold one class are only fitted on" {
    generate 1 'print "t", "x", ".y"; for (i = 0; i < 100; i++) print i, rand(), (i >= 45 && i % 2)' | kp split --test 0 --by-time t > in.tsv
    equal "$(kp linear --cv 5 < in.tsv | pick .fold .cv | edit 'NR > 1 && $2 != "NaN" { print $1 }' | uniq | xargs)" '4 5'
}

@test "--cv loo in time leaves out forward folds" {
    walk 1 | kp split --by-time t | kp standardize > in.tsv
    same_output "says 'whole folds' kp krr --cv loo < in.tsv" 'kp krr --cv 5 < in.tsv'
}

@test "intervals hold on the later rows of a random walk, and of a trend that the model misses" {
    for seed in $(seq 8); do
        walk "$seed" | kp split --by-time t --ignore t | kp linear --cv 5 | kp conformal | kp score | fact coverage
    done > coverages
    between "$(mean < coverages)" 0.75 0.98
    generate 1 'print ".t", "x", ".y"; for (i = 0; i < 500; i++) print i, rand(), i + normal()' | kp split --by-time t > in.tsv
    between "$(kp svr --cv 5 < in.tsv 2> /dev/null | kp conformal | kp score | fact coverage)" 0.7 1
}

@test "where time does not matter, it costs an interval little" {
    generate 1 'print ".t", "x", ".y"; for (i = 0; i < 3000; i++) print i, x = rand(), x + normal()' | kp split --by-time t > in.tsv
    between "$(kp linear --cv 5 < in.tsv | kp conformal | kp score | fact width)" '2 * 1.645 * 0.95' '2 * 1.645 * 1.15'
}

@test "conformal counts rows of one group as one where their errors agree" {
    generate 1 'print ".y", ".pred", ".set", ".by_group"; for (g = 1; g <= 19; g++) for (v = 0; v < 10; v++) print g, 0, "calib", g' > in.tsv
    kp conformal --level 0.8 --report report < in.tsv > /dev/null
    near "$(fact effective_rows < report)" 18 1e-9
    equal "$(fact quantile < report)" 17
    says 'worth 18 independent' kp conformal --level 0.96 < in.tsv > /dev/null
}

@test "--ci resamples groups: copies of a row tell no more than the row" {
    generate 1 'print ".y", ".pred", ".by_group"; for (g = 0; g < 200; g++) print normal(), 0, g' > rows.tsv
    edit 'NR == 1; NR > 1 { for (k = 0; k < 16; k++) print }' rows.tsv > copies.tsv
    alone=$(kp score --set all --ci < rows.tsv | width mae)
    near "$alone" "$(edit 'BEGIN { print 2 * 1.96 * sqrt((1 - 2 / 3.14159) / 200) }')" 0.025
    between "$(kp score --set all --ci < copies.tsv | width mae)" "0.95 * $alone" "1.1 * $alone"
    between "$(pick .y .pred < copies.tsv | kp score --set all --ci | width mae)" "0.2 * $alone" "0.3 * $alone"
    equal "$(kp score --set all --ci < copies.tsv | keep metric n | tail -n 1 | xargs)" 'n 3200 3200 3200'
}

@test "--ci in time holds the true error of a slowly drifting series" {
    for seed in $(seq 60); do
        generate "$seed" 'print ".y", ".pred", ".by_time"; e = normal(); for (i = 0; i < 1000; i++) print e = 0.95 * e + sqrt(1 - 0.95 ^ 2) * normal(), 0, i' |
            kp score --set all --ci --resamples 200 | keep metric rmse | edit 'NR == 2 { print $3 <= 1 && 1 <= $4 }'
    done > holds
    between "$(mean < holds)" 0.85 1
}

@test "one time gives the intervals of single rows, and a warning" {
    generate 1 'print "year", "x", ".y"; for (i = 0; i < 900; i++) print 2020 + i % 3, x = rand(), x + normal()' |
        kp split --by-time year --ignore year --calib 0.3 2> /dev/null | kp linear > in.tsv
    pick x .y .set .pred < in.tsv > plain.tsv
    same_output "says 'all of one time' kp score --ci < in.tsv" 'kp score --ci < plain.tsv'
    same_output "says 'all of one time' kp conformal < in.tsv | pick .low" 'kp conformal < plain.tsv | pick .low'
}

@test "two groups give an interval that holds, and none narrower than single rows do" {
    for seed in $(seq 40); do
        generate "$seed" 'print ".y", ".pred", ".by_group"; for (g = 0; g < 2; g++) { u = normal(); for (i = 0; i < 50; i++) print 10 + u + normal(), 0, g }' |
            kp score --set all --ci --resamples 100 | keep metric mae | edit 'NR == 2 { print ($3 <= 10 && 10 <= $4 && $4 - $3 > 0.25 && $3 >= 0) }'
    done > holds
    between "$(mean < holds)" 0.85 1
}

@test "explain's intervals count a group's copies as one row" {
    generate 1 'print "x", ".y", ".by_group"; for (g = 0; g < 100; g++) print x = normal(), x + normal(), g' > rows.tsv
    kp linear --save model < rows.tsv > /dev/null
    edit 'NR == 1; NR > 1 { for (k = 0; k < 16; k++) print }' rows.tsv > copies.tsv
    reach() { kp explain --load model --set all --repeats 20 2> /dev/null | edit 'NR == 2 { print $4 - $3 }'; }
    alone=$(reach < rows.tsv)
    between "$(reach < copies.tsv)" "0.8 * $alone" "1.2 * $alone"
    between "$(pick x .y < copies.tsv | reach)" "0.2 * $alone" "0.35 * $alone"
}
