# The Poisson loss, its offset, and the deviance.
# shellcheck disable=SC2016
load helpers

export OMP_NUM_THREADS=1 # the fits are too small to share
COUNTS=$FIXTURES/reference/counts.tsv

# coefficients OPTION...: the bias and the weights of a fit to stdin.
coefficients() {
    kp linear --loss poisson --report fit.tsv "$@" > fitted.tsv && grep -E '^(bias|weight)' fit.tsv | cut -f 2
}

# visits ROWS: Poisson counts of mean .truth, at the rate exp(0.5 + sin 2x) over times from 0.2 to 5.
visits() {
    table 'x log_time .truth .y'
    awk -v rows="$1" 'function uniform() { state = state * 16807 % 2147483647; return state / 2147483647 }
        BEGIN {
            for (state = 12345; rows-- > 0;) {
                x = 3 * uniform(); offset = 3.2 * uniform() - 1.6; mean = exp(0.5 + sin(2 * x) + offset)
                for (y = waited = 0; (waited -= log(uniform())) < mean;) y++
                print x "\t" offset "\t" mean "\t" y
            }
        }'
}

# scikit-learn has no offset, so it was given y / time, weights times the time, and alpha to match.
@test "linear has the coefficients of scikit-learn 1.9.1's PoissonRegressor" {
    near "$(coefficients < "$COUNTS")" '1.124991198809 0.559980407245 -0.210476664349 -0.188294825131' 1e-10
    near "$(kp score --set all < fitted.tsv | fact poisson_deviance)" 2.555960696073634 1e-10
    near "$(coefficients --lambda 0.5 < "$COUNTS")" '1.153057173292 0.469060641523 -0.169432354882 -0.147394501232' 1e-10
    near "$(coefficients --lambda 0.5 --weight w < "$COUNTS")" '1.190372577630 0.394466357812 -0.094881887366 -0.086554746946' 1e-10
    near "$(coefficients --offset log_time < "$COUNTS")" '0.599847961033 0.585308677180 -0.318909458101 -0.068656148078' 1e-10
    near "$(coefficients --offset log_time --lambda 0.5 --weight w < "$COUNTS")" \
        '0.665017255372 0.476595430661 -0.241323930126 -0.055057298861' 1e-10
}

@test "at linear's optimum the residuals balance the penalty, and gam's add up to 0" {
    read -r _ w _ <<< "$(coefficients --offset log_time --lambda 2 < "$COUNTS" | xargs)"
    near "$(awk 'NR > 1 { r += $6 - $7; s += ($6 - $7) * $1 } END { printf "%.12f %.12f", r, s / 60 / 2 }' fitted.tsv)" "0 $w" 1e-8
    near "$(kp gam --loss poisson --offset log_time < "$COUNTS" | awk 'NR > 1 { r += $6 - $7 } END { print r }')" 0 1e-3
}

@test "each group's rate is its counts over its exposure" {
    table 'g t .y' '0 0 1' '0 0.6931471805599453 5' '1 1.0986122886681098 2.5' '1 0 0' '1 -0.6931471805599453 2' > in.tsv
    near "$(kp linear --loss poisson --offset t < in.tsv | values .pred)" '2 4 3 1 0.5' 1e-9
    needs_trees
    near "$(kp trees --loss poisson --offset t --rate 1 < in.tsv | values .pred)" '2 4 3 1 0.5' 1e-3
}

@test "gam and trees find a known rate, in and out of fold" {
    visits 3000 | kp split > in.tsv
    for tool in gam $TREES; do
        kp "$tool" --loss poisson --offset log_time --cv 3 < in.tsv 2> said > out.tsv
        [[ ! -s said ]]
        for column in 6 7; do
            between "$(awk -v c=$column 'NR > 1 && $c != "NaN" { s += log($c / $3) ^ 2; n++ } END { print sqrt(s / n) }' out.tsv)" \
                0 "$([[ $tool == gam ]] && echo 0.08 || echo 0.25)"
        done
    done
}

@test "gam's fit does not depend on the unit of the counts" {
    visits 300 > in.tsv
    kp gam --loss poisson --offset log_time < in.tsv > plain.tsv
    awk -v OFS='\t' 'NR > 1 { $4 *= 1000 } 1' in.tsv | kp gam --loss poisson --offset log_time > large.tsv
    near "$(awk 'NR > 1 { printf "%.9f ", $5 / 1000 }' large.tsv)" "$(values .pred < plain.tsv)" 1e-6
}

@test "a list is judged by the held-out deviance, with the offset, and plot grid marks the least" {
    visits 300 | kp split --test 0 --folds 3 > in.tsv
    for fit in 'linear --lambda 1000,0.01' ${TREES:+'trees --trees 1,60'}; do
        # shellcheck disable=SC2086
        kp $fit --loss poisson --offset log_time --cv 3 --grid grid.tsv --report fit.tsv < in.tsv > out.tsv
        equal "$(fact cv_deviance < fit.tsv)" "$(values cv_deviance < grid.tsv | cut -d ' ' -f 2)"
        near "$(awk 'NR > 1 { d += 2 * (($4 ? $4 * log($4 / $8) : 0) - $4 + $8) } END { printf "%.10f", d / 300 }' out.tsv)" \
            "$(fact cv_deviance < fit.tsv)" 1e-8
    done
    table 'a b cv_deviance' '1 1 3' '2 1 4' '1 2 5' '2 2 9' | kp plot grid | grep -F '[3]'
}

@test "equal, huge, tiny and exactly proportional counts are fitted" {
    for tool in linear gam $TREES; do
        for size in 1e-9 3 1e15; do
            for slope in 0 0.1; do
                seq 30 | awk -v s=$size -v b=$slope 'BEGIN { print "x\t.t\t.y" } { t = b * ($1 % 7); printf "%d\t%s\t%.17g\n", $1, t, s * exp(t) }' |
                    kp "$tool" --loss poisson --offset t > out.tsv
                near "$(awk 'NR > 1 { s += ($4 / $3 - 1) ^ 2 } END { print s }' out.tsv)" 0 1e-9
            done
        done
    done
}

@test "a cell of zeros gets a warning, and a far row an error" {
    table 'g .y' '0 2' '0 4' '1 0' '1 0' > in.tsv
    near "$(says 'all 0.*--lambda' kp linear --loss poisson < in.tsv | values .pred)" '3 3 0 0' 1e-6
    near "$(kp gam --loss poisson < in.tsv | values .pred)" '3 3 0 0' 0.3
    table 'x .y .set' '0 1 train' '1 3 train' '2 8 train' '5000 1 test' | refuses 1 'line 5: the prediction overflows' kp linear --loss poisson
}

@test "what is not a count is refused, and 0 and 1 stay counts" {
    for tool in linear gam $TREES; do
        table 'x .y' '1 2' '2 -1' | refuses 1 "line 3, column '.y': '-1' is negative" kp "$tool" --loss poisson
        table 'x .y' '1 a' '2 b' | refuses 1 "line 2, column '.y'.*a count is a number" kp "$tool" --loss poisson
        table 'x .y' '1 0' '2 0' | refuses 1 '0 in every train row' kp "$tool" --loss poisson
        table 'x .y' '1 0' '2 0' '3 4' '4 0' | refuses 1 'holds every count above 0' kp "$tool" --loss poisson --cv 2 --quiet
        table 'x .y' '1 0' '1 1' '1 0' '1 0' | kp "$tool" --loss poisson > out.tsv
        equal "$(values .fit_task < out.tsv)" 'count count count count'
        near "$(values .pred < out.tsv)" '0.25 0.25 0.25 0.25' 1e-6
        refuses 2 '--offset is for a Poisson or Tweedie fit' kp "$tool" --offset log_time < "$COUNTS"
        refuses 2 '--signed' kp "$tool" --loss poisson --signed < "$COUNTS"
    done
    refuses 2 'its own offset' kp linear --loss poisson --offset y < "$COUNTS"
    needs_trees
    refuses 2 'for --method boost' kp trees --loss poisson --method forest < "$COUNTS"
}

@test "an offset that is raw, standardised or missing does not pass in silence" {
    visits 300 > in.tsv
    for raw in 'exp($2)' 'exp($2) / 5' 'int(exp($2))'; do
        awk -v OFS='\t' "NR > 1 { \$2 = $raw } 1" in.tsv | says 'raw exposure.*logarithm' kp linear --loss poisson --offset log_time > /dev/null
    done
    awk -v OFS='\t' 'NR > 1 { $2 += 10 } 1' in.tsv | kp linear --loss poisson --offset log_time 2> said > /dev/null
    [[ ! -s said ]]
    for method in '' --method=rank; do
        kp standardize $method < in.tsv | says 'standardised.*--ignore' kp linear --loss poisson --offset log_time > /dev/null
    done
    table 'x t .y' '1 1 2' '2 365 3' | refuses 1 "line 3, column 't': '365'.*logarithm" kp linear --loss poisson --offset t
    table 'x t .y' '1 1 2' '2 NA 3' | refuses 1 'line 3.*needs an offset' kp linear --loss poisson --offset t
}

@test "a saved model needs its offset, dotted or not, and does not explain it" {
    visits 200 > in.tsv
    for tool in linear gam $TREES; do
        kp "$tool" --loss poisson --offset log_time --save own < in.tsv > fitted.tsv
        agree .pred fitted.tsv <(kp "$tool" --load own --ignore log_time < in.tsv) 0
        pick x < in.tsv | refuses 1 "no column 'log_time'.*offset" kp "$tool" --load own
        kp fit --ignore log_time --save dotted standardize "then" "$tool" --loss poisson --offset log_time < in.tsv > fitted.tsv
        kp fit --save bare encode "then" "$tool" --loss poisson --offset log_time < in.tsv > /dev/null
        agree .pred fitted.tsv <(pick log_time x < in.tsv | kp predict --load dotted) 0
        pick x < in.tsv | refuses 1 "no column 'log_time'.*offset" kp predict --load dotted
        pick x .y < in.tsv | refuses 1 "no column 'log_time'.*offset" kp explain --load dotted
        for model in dotted bare; do
            equal "$(kp explain --load $model < in.tsv | values feature)" x
        done
    done
}

@test "a standardised feature never stands in for the offset that was its copy" {
    visits 50 > in.tsv
    kp fit --keep log_time --save model standardize "then" linear --loss poisson --offset .log_time < in.tsv > fitted.tsv
    refuses 1 "no column '.log_time'.*--keep" kp predict --load model < in.tsv
    agree .pred fitted.tsv <(kp predict --load model --keep log_time < in.tsv) 0
}

@test "score gives the deviance last, for counts or when told" {
    table '.y .pred .low .high' '0 1 0 2' '1 1 0 2' '4 2 1 3' | kp score --set all > out.tsv
    equal "$(values metric < out.tsv)" 'n rmse mae r2 coverage width poisson_deviance'
    near "$(fact poisson_deviance < out.tsv)" 1.18172581 1e-8 # (2 + 0 + 8 ln 2 - 4) / 3
    for row in '2.5 2' '-2 2' '2 0'; do
        equal "$(table '.y .pred' '0 1' '1 1' "$row" | kp score --set all | values metric)" 'n rmse mae r2'
    done
    near "$(table '.y .pred' '0 1' '1 1' | kp score --set all --task count | fact poisson_deviance)" 1 1e-12
    equal "$(table '.y .pred' '0 1' '1 0' | says 'not above 0' kp score --set all --task count | fact poisson_deviance)" NaN
    table '.y .pred' '0 1' '-1 1' | refuses 1 'line 3.*negative' kp score --task count
}

@test "a saved model's offset may be an earlier stage's prediction" {
    kp synth friedman --rows 60 | pick x4 .y | edit 'NR > 1 { $2 = int($2 / 8) } 1' > in.tsv
    kp fit --save model linear --as first 'then' linear --loss poisson --offset .first.pred < in.tsv > fitted.tsv
    pick x4 < in.tsv | kp predict --load model > predicted.tsv
    agree .pred fitted.tsv predicted.tsv 1e-12
}
