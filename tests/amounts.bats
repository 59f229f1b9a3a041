# The Tweedie loss, and exposures that are taken as they stand.
# shellcheck disable=SC2016,SC2086
load helpers

export OMP_NUM_THREADS=1 # the fits are too small to share
COUNTS=$FIXTURES/reference/counts.tsv
FITS=(linear gam ${TREES:+'trees --trees 40 --depth 2' 'trees --early-stop'})

# coefficients OPTION...: the bias and the weights of a fit to stdin.
coefficients() {
    kp linear --loss tweedie --report fit.tsv "$@" > fitted.tsv && grep -E '^(bias|weight)' fit.tsv | cut -f 2
}

# claims ROWS RATE: sums of a Poisson number of exponential claims, whose mean is .truth. Both their
# number and their size grow as its root, so the sums are Tweedie with the power 1.5.
claims() {
    table 'x years .truth .y'
    awk -v rows="$1" -v rate="$2" 'function uniform() { state = state * 16807 % 2147483647; return state / 2147483647 }
        BEGIN {
            for (state = 12345; rows-- > 0;) {
                x = uniform(); years = 0.2 + 2 * uniform(); root = sqrt(years * exp(3 * x))
                for (y = waited = 0; (waited -= log(uniform())) < rate * root;) y -= 1000 * root * log(uniform())
                print x "\t" years "\t" 1000 * rate * root * root "\t" y
            }
        }'
}

@test "linear has the coefficients of scikit-learn 1.9.1's TweedieRegressor" {
    near "$(coefficients < "$COUNTS")" '1.118731172124 0.579707417316 -0.231074593866 -0.178855158952' 1e-10
    equal "$(fact loss < fit.tsv) $(fact power < fit.tsv)" 'tweedie 1.5'
    near "$(coefficients --power 1.2 --lambda 0.5 --weight w < "$COUNTS")" '1.184329846931 0.385144710914 -0.097728131383 -0.077105937781' 1e-10
    near "$(edit 'NR > 1 { $6 *= 1000 } 1' "$COUNTS" | coefficients --power 1.8 --lambda 0.5)" \
        '8.018541996625 0.541270380193 -0.216631147733 -0.149921694583' 1e-10
    near "$(edit 'NR > 1 { $6++ } 1' "$COUNTS" | coefficients --power 2 --lambda 0.1)" \
        '1.430140477158 0.373569779394 -0.148153634680 -0.108665122846' 1e-10
}

@test "the deviance has its textbook form, and its derivatives match finite differences" {
    unit deviance
}

@test "at linear's optimum the scaled residuals balance the penalty" {
    read -r _ w _ <<< "$(coefficients --power 1.7 --offset log_time --lambda 2 < "$COUNTS" | xargs)"
    near "$(edit 'NR > 1 { e = ($6 - $7) * $7 ^ -0.7; r += e; s += e * $1 } END { print r, s / 60 / 2 }' fitted.tsv)" "0 $w" 1e-8
}

@test "each group's rate has its closed form" {
    # At the power 1.5 it is the sum of y / sqrt(t) over that of sqrt(t), and at 2 the mean of y / t.
    table 'g t .y' '0 1 3' '0 4 6' '1 1 0' '1 9 48' '1 4 4' > in.tsv
    for fit in linear ${TREES:+'trees --rate 1 --min-leaf 0'}; do
        tolerance=$([[ $fit == linear ]] && echo 1e-9 || echo 1e-2)
        near "$(kp $fit --loss tweedie --exposure t < in.tsv | values .pred)" '2 8 3 27 12' "$tolerance"
        near "$(sed 4d in.tsv | kp $fit --loss tweedie --power 2 --exposure t | values .pred)" '2.25 9 28.5 12.6666666667' "$tolerance"
    done
}

@test "every learner finds a known mean among 95% zeros, in any unit" {
    claims 6000 0.022 > in.tsv
    between "$(awk 'NR > 1 { zeros += $4 == 0 } END { print zeros / 6000 }' in.tsv)" 0.94 0.96
    for fit in "${FITS[@]}"; do
        is_silent kp $fit --loss tweedie --exposure years < in.tsv > plain.tsv
        # One rate for all rows would be off by 0.95.
        between "$(awk 'NR > 1 { s += log($5 / $3) ^ 2 } END { print sqrt(s / 6000) }' plain.tsv)" 0 0.35
        for unit in 1e-9 1e6; do
            edit -v unit=$unit 'NR > 1 { $4 *= unit } 1' in.tsv | kp $fit --loss tweedie --exposure years > scaled.tsv
            near "$(paste <(pick .pred < plain.tsv) <(pick .pred < scaled.tsv) | awk -v unit=$unit 'NR > 1 { s += log($2 / unit / $1) ^ 2 } END { print sqrt(s / 6000) }')" 0 1e-5
        done
    done
}

@test "the power 1 is the Poisson loss, and an exposure is the offset of its logarithm" {
    claims 100 1 | edit '{ $3 = NR == 1 ? ".log_years" : log($2) } NR == 1 { $2 = ".years" } 1' > in.tsv
    for fit in "${FITS[@]}"; do
        same_output "kp $fit --loss tweedie --power 1 --exposure years < in.tsv" "kp $fit --loss poisson --offset log_years < in.tsv"
    done
    edit 'NR > 1 { $4 = int($4 / 2000) } 1' in.tsv > counts.tsv
    same_output 'kp gp --likelihood poisson --exposure years < counts.tsv' 'kp gp --likelihood poisson --offset log_years < counts.tsv'
}

@test "a list is judged by the held-out deviance of the fit's own power" {
    claims 300 1 | kp split --test 0 --folds 3 > in.tsv
    kp linear --loss tweedie --exposure years --lambda 1000,0.01 --cv 3 --report fit.tsv < in.tsv > out.tsv
    equal "$(fact lambda < fit.tsv)" 0.01
    near "$(edit 'NR > 1 { d += 4 * (sqrt($4) - sqrt($8)) ^ 2 / sqrt($8) } END { print d / 300 }' out.tsv)" "$(fact cv_deviance < fit.tsv)" 1e-8
}

@test "a saved fit finds its exposure, dotted or not, and later tools take it for counts" {
    claims 200 1 | kp split > in.tsv
    for fit in "${FITS[@]}"; do
        kp $fit --loss tweedie --exposure years --save model < in.tsv > fitted.tsv
        agree .pred fitted.tsv <(kp ${fit%% *} --load model --ignore years < in.tsv) 0
        agree .pred fitted.tsv <(pick years x < in.tsv | kp predict --load model) 0
        table 'x years' '0.5 365' | says "'years'.*far outside" kp ${fit%% *} --load model > /dev/null
    done
    equal "$(kp explain --load model < in.tsv | values feature)" x
    equal "$(table 'x years' '0.5 365' '0.5 1' | kp predict --load model | values .caution)" 'years:out-of-range '
    pick x < in.tsv | refuses 1 "no column 'years'.*exposure" kp predict --load model
    kp linear --loss tweedie --exposure years --cv 3 --as a < in.tsv | kp gam --loss tweedie --exposure years --cv 3 --as b | kp blend > out.tsv
    equal "$(head -n 2 out.tsv | values .fit_task)" count
}

@test "what is not an amount or a power is refused" {
    for tool in linear gam $TREES; do
        table 'x .y' '1 2' '2 -1' | refuses 1 "line 3, column '.y': '-1' is negative" kp "$tool" --loss tweedie
        table 'x .y' '1 2' '2 0' | refuses 1 "line 3, column '.y': '0'.*--power below 2" kp "$tool" --loss tweedie --power 2
        refuses 2 '--power is for --loss tweedie' kp "$tool" --loss poisson --power 1.5 < "$COUNTS"
    done
    for power in 0.9 2.1; do
        refuses 2 '--power' kp linear --loss tweedie --power $power < "$COUNTS"
    done
    refuses 2 'one value.*cannot be compared' kp linear --loss tweedie --power 1.2,1.5 < "$COUNTS"
    needs_trees
    refuses 2 'tweedie is for --method boost' kp trees --loss tweedie --method forest < "$COUNTS"
}

@test "what is not an exposure is refused, in a fit and in new rows" {
    claims 50 1 > in.tsv
    kp encode --save encoder < in.tsv | kp linear --loss tweedie --exposure years --save model > /dev/null
    for cell in 0 -1 NA soon 1e30; do
        table 'x years .y' '0 1 2' "1 $cell 3" > bad.tsv
        for command in 'linear --loss poisson --exposure years' 'linear --load model' 'predict --load model' 'predict --load encoder --load model'; do
            refuses 1 "line 3, column 'years': '$cell'.*exposure" kp $command < bad.tsv
        done
    done
    refuses 2 '--exposure is for a Poisson or Tweedie fit' kp linear --exposure years < in.tsv
    refuses 2 '--offset.*--exposure' kp linear --loss poisson --exposure years --offset x < in.tsv
    refuses 2 'its own exposure' kp linear --loss poisson --exposure y < in.tsv
}

@test "an exposure that was not set aside gives the right fit, or the remedy" {
    claims 200 1 > in.tsv
    edit 'NR % 20 == 0 { $2 = "NA" } 1' in.tsv > gaps.tsv
    learner='linear --loss tweedie --exposure years'
    kp encode < in.tsv | kp standardize | refuses 1 'standardised, --ignore' kp $learner
    edit 'NR > 1 { $2 = 3 } 1' in.tsv | kp standardize | refuses 1 'standardised, --ignore' kp $learner
    kp encode < gaps.tsv | says 'filled gaps.*--ignore' kp $learner > /dev/null
    same_output "kp fit --save model encode then standardize then $learner < in.tsv" "kp encode --ignore years < in.tsv | kp standardize | kp $learner"
    agree .pred <(kp $learner < in.tsv) <(kp predict --load model < in.tsv) 1e-6
    refuses 1 "line 20, .*needs an exposure" kp fit encode 'then' $learner < gaps.tsv
    says 'raw exposure.*--exposure' kp linear --loss tweedie --offset years < <(edit 'NR > 1 { $2 = int(5 * $2) } 1' in.tsv) > /dev/null
}
