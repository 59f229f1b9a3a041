# kp suggest: its designs, its batches, what it believes, and what it refuses.
# shellcheck disable=SC2016
load helpers
load generate

# tune ROUNDS FORMULA OPTION...: a loop that leaves its runs in runs.tsv. The formula is awk's, of the settings.
tune() {
    local round
    : > runs.tsv
    for ((round = 1; round <= $1; round++)); do
        kp suggest "${@:3}" --quiet < runs.tsv > next.tsv
        edit -v first=$((round == 1)) '{ $(NF - 2) = NR == 1 ? ".y" : '"$2"'; NF -= 2 } NR > 1 || first' next.tsv >> runs.tsv
    done
}

bowl() {
    generate 1 'print "a", "b", ".y"; for (i = 0; i < 15; i++) { a = rand(); b = rand(); print a, b, (a - 0.3) ^ 2 + (b - 0.6) ^ 2 }'
}

distinct() {
    tail -n +2 | cut -f "$1" | sort -u | wc -l
}

@test "the logarithm of the expected improvement matches quadrature" {
    unit improvement
}

@test "with no runs it fills every range evenly, on that range's own scale" {
    says 'only fill the space' kp suggest --range 'a=20:80,b=1e-4:1:log,c=1:4:int,d=x|y y|z' --maximize --count 24 < /dev/null > out.tsv
    equal "$(head -n 1 out.tsv)" "$(table 'a b c d .pred .sd .improvement')"
    near "$(edit 'NR > 1 { a[int(($1 - 20) / 15.001)]++; b[int(-log($2) / log(10.001))]++; c[$3]++; d[$4]++ }
        END { print a[0], a[1], a[2], a[3], b[0], b[1], b[2], b[3], c[1], c[2], c[3], c[4], d["x"], d["y y"], d["z"] }' out.tsv)" \
        '6 6 6 6 6 6 6 6 6 6 6 6 8 8 8' 2
    equal "$(distinct 3 < out.tsv) $(distinct 4 < out.tsv)" '4 3'
    same_output "table 'a .y' | kp suggest --range a=0:1 --minimize" 'kp suggest --range a=0:1 --minimize < /dev/null'
}

@test "it finds the optimum of a mixed space, either way up, in any unit" {
    local formula='(log($1) / log(10) + 2) ^ 2 + ($2 - 7) ^ 2 / 9 + ($3 != "b")' ranges='rate=1e-5:10:log,n=1:12:int,kind=a|b|c'
    for case in '--minimize:1e-9 * ' '--maximize:1e6 - 1e3 * '; do
        tune 10 "${case#*:}($formula)" --range "$ranges" "${case%:*}" --count 3
        kp suggest --range "$ranges" "${case%:*}" --best < runs.tsv > best.tsv
        equal "$(values n < best.tsv) $(values kind < best.tsv)" '7 b'
        between "$(values rate < best.tsv)" 0.007 0.014
        equal "$(distinct 1-3 < runs.tsv)" 30
    done
}

@test "it comes close to Branin's known minimum, and to Hartmann's through noise" {
    unsanitized
    SEEDS='11 12 13' "$ROOT/experiments/suggest/race.sh" suggest branin > branin.tsv
    between "$(pick regret < branin.tsv | tail -n +2 | sort -g | sed -n 2p)" 0 0.05
    SEEDS='11 12 13' "$ROOT/experiments/suggest/race.sh" suggest noisy-hartmann3 > noisy.tsv
    between "$(pick regret < noisy.tsv | tail -n +2 | sort -g | sed -n 2p)" 0 0.3
}

@test "the benchmark's summary has each median, its interval, and the ratio of times" {
    for seed in {1..10}; do table "f suggest $seed $seed 2" "f botorch $seed ${seed}0 50"; done |
        sort -k 4,4g | awk -f "$ROOT/experiments/suggest/summary.awk" > out.tsv
    equal "$(tail -n +2 out.tsv)" "$(table 'f botorch 55 20 90 50 1' 'f suggest 5.5 2 9 2 25')"
}

@test "a batch spreads out, and a pending run keeps the next away" {
    bowl | head -n 7 > runs.tsv
    kp suggest --range a=0:1,b=0:1 --minimize --count 5 < runs.tsv > batch.tsv
    between "$(edit 'NR > 1 { for (k in a) print sqrt((a[k] - $1) ^ 2 + (b[k] - $2) ^ 2); a[NR] = $1; b[NR] = $2 }' batch.tsv | sort -g | sed -n 1p)" 0.05 1
    edit 'NR == 2 { print $1, $2, "" }' batch.tsv >> runs.tsv
    kp suggest --range a=0:1,b=0:1 --minimize < runs.tsv | paste - <(head -n 2 batch.tsv) > both.tsv
    between "$(edit 'NR == 2 { print sqrt(($1 - $6) ^ 2 + ($2 - $7) ^ 2) }' both.tsv)" 0.05 2
}

@test "without noise, the improvement is that of a normal over the best result" {
    generate 1 'print "a", ".y"; for (i = 0; i < 8; i++) print i, sin(i)' > runs.tsv
    kp suggest --range a=0:12 --maximize < runs.tsv > out.tsv
    near "$(values .improvement < out.tsv)" "$(edit 'NR == 2 {
        for (z = -6; z < 6; z += 0.001) if ($2 + z * $3 > sin(2)) total += ($2 + z * $3 - sin(2)) * exp(-z * z / 2) * 0.001 / 2.506628
        print total }' out.tsv)" 0.01
    between "$(values .improvement < out.tsv)" 0.04 1
}

@test "under noise the best run is not the luckiest, and its chance shows the doubt" {
    generate 1 'print "kind", ".y"; for (i = 0; i < 40; i++) print "steady", 1 + normal(); for (i = 0; i < 40; i++) print "lucky", i ? normal() : 4.5' > runs.tsv
    kp suggest --range 'kind=steady|lucky' --maximize --best < runs.tsv > best.tsv
    equal "$(values kind < best.tsv)" steady
    near "$(values .pred < best.tsv)" "$(edit '$1 == "steady" { total += $2 } END { print total / 40 }' runs.tsv)" 0.1
    between "$(values .sd < best.tsv)" 0.12 0.22
    between "$(values .prob_best < best.tsv)" 0.97 1
    edit '$1 == "steady" { print "twin", $2 } 1' runs.tsv > twins.tsv
    between "$(kp suggest --range 'kind=steady|lucky|twin' --maximize --best < twins.tsv | values .prob_best)" 0.4 0.6
    says 'the best so far is run [0-9]+ .kind=steady.*chance' kp suggest --range 'kind=steady|lucky' --maximize < runs.tsv > /dev/null
}

@test "candidates come back whole, and never those that were run or are pending" {
    generate 1 'print "name", "a", "b", ".price"; for (i = 0; i < 121; i++) printf "c%d\t%g\t%g\t0%d\n", i, i % 11 / 10, int(i / 11) / 10, i' > list.tsv
    { bowl && table '0.3 0.7 NA'; } > runs.tsv
    kp suggest --candidates list.tsv --minimize < runs.tsv > out.tsv
    equal "$(tail -n 1 out.tsv | cut -f 1-4)" "$(table 'c69 0.3 0.6 069')"
    table '0.30 0.6 0' >> runs.tsv
    says 'only 119 of the 200' kp suggest --candidates list.tsv --minimize --count 200 < runs.tsv > out.tsv
    equal "$(grep -cE '^c(69|80)\b' out.tsv) $(distinct 1 < out.tsv)" '0 119'
    equal "$(kp suggest --candidates list.tsv --range a=0.85:1,b=0:0.05 --minimize --count 2 < runs.tsv | pick name | sort | xargs)" 'c10 c9 name'
}

@test "names tell like candidates apart, an id is no setting, and a column that the runs lack is named" {
    generate 1 'print "id", "name", "size"; for (i = 1; i <= 30; i++) print i, "m" i, i % 3' > list.tsv
    head -n 7 list.tsv | edit '{ print $0, NR == 1 ? ".y" : $3 + $1 / 100 }' > runs.tsv
    says 'settings are size$' kp suggest --candidates list.tsv --maximize --count 24 < runs.tsv > out.tsv
    equal "$(pick id < out.tsv | tail -n +2 | sort -n | xargs)" "$(seq 7 30 | xargs)"
    equal "$(kp suggest --candidates list.tsv --maximize --best < runs.tsv | values name)" m5
    sed '1s/size/sise/' runs.tsv | says "warning: the runs lack .* 'size'" kp suggest --candidates list.tsv --maximize > /dev/null
}

@test "a run between whole numbers or levels is not the best, and a misspelt level gets a warning" {
    table 'x .y' '1 1' '2 3' '2.5 9' '4 2' > runs.tsv
    for range in x=1:4:int 'x=1|2|4'; do
        equal "$(says "'2.5' is not among" kp suggest --range "$range" --maximize --best < runs.tsv | values x)" 2
    done
    table 'salt .y' 'sea 1' 'see 9' 'rock 2' | says "warning: line 3, column 'salt': 'see'" kp suggest --range 'salt=sea|rock' --maximize --quiet > /dev/null
    refuses 1 'none lies within' kp suggest --range x=5:9 --maximize --best --quiet < runs.tsv
    between "$(kp suggest --range x=5:9 --maximize < runs.tsv | values x)" 5 9
}

@test "a small space is repeated only once it is used up" {
    table 'n .y' '1 5' '2 7' '3 6' '4 2' '5 NA' > runs.tsv
    equal "$(kp suggest --range n=1:6:int --maximize < runs.tsv | values n)" 6
    equal "$(says 'repeats' kp suggest --range n=1:5:int --maximize < runs.tsv | values n)" 2
    table 'n .y' '1 NA' '2 NA' | refuses 1 'every setting is pending' kp suggest --range n=1:2:int --maximize
}

@test "a run outside the ranges is never the best, and nothing is suggested there" {
    bowl > runs.tsv
    between "$(says "line [0-9]+, column 'a'.*not among" kp suggest --range a=0.6:1,b=0:1 --minimize --best < runs.tsv | values a)" 0.6 1
    between "$(kp suggest --range a=0.6:1,b=0:1 --minimize --count 6 < runs.tsv | pick a | tail -n +2 | sort -g | sed -n 1p)" 0.6 1
}

@test "equal results, and one that is wild, still give a run" {
    bowl | edit 'NR > 1 { $3 = 1 } 1' | says 'not all equal' kp suggest --range a=0:1,b=0:1 --minimize > /dev/null
    { bowl && table '1 0 1e9'; } | kp suggest --range a=0:1,b=0:1 --minimize --best > best.tsv
    equal "$(cut -f 1,2 best.tsv | tail -n 1)" "$(bowl | tail -n +2 | sort -k 3,3g | sed -n 1p | cut -f 1,2)"
}

@test "a failed run's penalty, however large, spoils neither the next run nor its prediction" {
    local runs
    runs=$(bowl)
    for penalty in 1e4 1e9 9e119; do
        { echo "$runs" && table "0.95 0.05 $penalty" '0.9 0.1 1e120'; } > runs.tsv
        says "line 17: '$penalty' .* failed; such runs .2 in all" kp suggest --range a=0:1,b=0:1 --minimize < runs.tsv > "$penalty.tsv"
        cmp 1e4.tsv "$penalty.tsv"
    done
    near "$(tail -n 1 1e4.tsv | cut -f 1-3 | xargs)" '0.3 0.6 0' 0.05
    between "$(values .sd < 1e4.tsv)" 0 0.05
    edit 'NR > 1 { $3 = "-" $3 } 1' runs.tsv | kp suggest --range a=0:1,b=0:1 --maximize --quiet | cut -f 1,2 | cmp - <(cut -f 1,2 1e4.tsv)
}

@test "a failed run is never the best, and where one is expected there is no prediction" {
    generate 1 'print "a", ".y"; for (i = 0; i <= 40; i++) print i, i == 20 ? 1e9 : 10 + (i - 20) ^ 2 / 40' > runs.tsv
    equal "$(kp suggest --range a=0:40:int --minimize --best < runs.tsv | edit 'NR == 2 { print ($1 - 20) ^ 2 }')" 1
    table 'kind .y' 'good 1' 'good 1.1' 'good 0.9' 'bad 1e9' 'bad 2e9' | kp suggest --range 'kind=good|bad' --minimize --count 2 > out.tsv
    equal "$(keep kind bad < out.tsv | tail -n 1 | cut -f 2,3)" "$(table 'NaN NaN')"
    near "$(keep kind good < out.tsv | values .pred)" 1 0.1
    is_silent kp plot suggest < out.tsv > text
    grep -q 'good.*o' text
}

@test "results that are only very poor, or far from a tiny best, are no penalties" {
    table 'kind .y' 'good 1' 'good 1.1' 'good 0.9' 'poor 1000' 'poor 1000' 'poor 1000' > runs.tsv
    kp suggest --range 'kind=good|poor' --minimize --count 2 < runs.tsv > out.tsv
    near "$(keep kind poor < out.tsv | values .pred)" 1000 50
    table 'a .y' '0 1' '0.2 0.1' '0.49 1e-9' '0.5 2e-9' '0.51 3e-9' | is_silent kp suggest --range a=0:1 --minimize --best > /dev/null
}

@test "candidates whose quantities are written as text get a warning" {
    generate 1 'print "dose", "lot"; for (i = 1; i <= 60; i++) print i % 30 " mg", "L-" 1000 + i' > list.tsv
    kp suggest --candidates list.tsv --maximize --quiet < /dev/null 2> said > /dev/null
    equal "$(wc -l < said)" 1
    grep -q "warning: .*'dose' has quantities or dates such as '1 mg'" said
}

@test "a long list of candidates is searched to its end" {
    generate 1 'print "a", "b"; for (i = 0; i < 9000; i++) print 0.6 + 0.4 * rand(), rand(); print "0.3", "0.6"' > list.tsv
    equal "$(bowl | kp suggest --candidates list.tsv --minimize | tail -n 1 | cut -f 1,2)" "$(table '0.3 0.6')"
}

@test "a bad range, an unknown column or a bad cell gets one line" {
    bowl > runs.tsv
    for case in 'a=1:0/is empty' 'a=1:1/is empty' 'a=0.2:0.8:int/is empty' 'a=0:1:log/above 0' 'a=0:1:lg/only in :log' 'a=/neither' 'a/no range' \
        'a=x||y/level that is empty' 'a=x|x/twice' 'a=0:1,a=0:2/two ranges'; do
        refuses 2 "${case#*/}" kp suggest --range "${case%/*}" --minimize < runs.tsv
    done
    refuses 2 'which way is better' kp suggest --range a=0:1 < runs.tsv
    refuses 2 'what may be tried' kp suggest --minimize < runs.tsv
    refuses 1 "no column 'heat'" kp suggest --range heat=0:1 --minimize < runs.tsv
    table 'a yield' '1 2%' | refuses 1 'name the target' kp suggest --range a=0:1 --minimize
    table 'a .y' '1 failed' | refuses 1 "line 2, column '.y': 'failed' is no result" kp suggest --range a=0:1 --minimize
    table 'a .y' 'NA 1' | refuses 1 "line 2, column 'a'" kp suggest --range a=0:1 --minimize
    table z 1 2 > list.tsv
    refuses 1 'no column in common' kp suggest --candidates list.tsv --minimize < runs.tsv
}

@test "its figure shows each run's interval, or else the design" {
    bowl | kp suggest --range a=0:1,b=0:1 --minimize --count 2 | is_silent kp plot suggest > text
    grep -q 'To try next: a, b' text
    equal "$(grep -cE '^ *0[.][0-9]+, 0[.][0-9]+ .*-o-' text)" 2
    kp suggest --range heat=0:1,b=0:1 --minimize --count 5 < /dev/null | is_silent kp plot suggest > text
    grep -q heat text
    bowl | refuses 1 'what suggest writes' kp plot suggest
}
