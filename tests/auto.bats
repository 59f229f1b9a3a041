# gp --kernel auto.
# shellcheck disable=SC2016
load helpers

auto() {
    kp gp --kernel auto "$@"
}

# metric NAME [OPTION...]: of the predictions on stdin.
metric() {
    kp score "${@:2}" | fact "$1"
}

# rewrite PROGRAM: an awk program on the rows below the header, in which `train` is set.
rewrite() {
    edit 'NR == 1 { print; next } { train = $NF == "train" } '"$1"
}

# friedman ROWS [OPTION...]: x1 to x5 matter, the rest do not, and the noise has an sd of 1.
friedman() {
    kp synth friedman --rows "$1" --features 7 | kp split "${@:2}"
}

@test "its posteriors are the textbook's, and its gradient matches finite differences" {
    for level in baseline avx2 best; do
        KP_SIMD=$level unit posteriors
        KP_SIMD=$level unit descent
    done
    unit perceptron
}

@test "values: it nears the noise, and its band holds" {
    friedman 2200 --test 0.9 > in.tsv
    auto --report report --save model < in.tsv > out.tsv
    between "$(metric rmse < out.tsv)" 1 1.5
    between "$(metric coverage95 < out.tsv)" 0.92 0.98
    equal "$(fact posterior < report)" exact
    kp gp --load model --latent < in.tsv | pick .sd | paste - <(pick .sd < out.tsv) | awk 'NR > 1 { less += $1 < $2 } END { exit less != 2200 }'
    same_output 'kp gp --load model --mean-only < in.tsv' 'cut -f 1-10 out.tsv'
    refuses 1 'terms' kp gp --load model --terms < in.tsv
}

@test "two classes: the probabilities are all but as good as the true ones" {
    kp synth moons --rows 1300 | kp split --test 0.7 | auto --classify > out.tsv
    best=$(pick .y .set .pred .eta=.prob < out.tsv | metric logloss)
    between "$(metric logloss < out.tsv)" "$best - 0.01" "$best + 0.05"
}

@test "many classes: a probability for each, even for one with a single row" {
    three_classes | rewrite 'train && !done++ { $6 = "rare" } 1' | auto --classify > out.tsv
    between "$(metric accuracy < out.tsv)" 0.85 1
    keep .set test < out.tsv | awk '
        NR == 1 { for (c = 1; c <= NF; c++) column[$c] = c; next }
        { rare = $column[".prob=rare"]; total = rare + $column[".prob=low"] + $column[".prob=mid"] + $column[".prob=top"] }
        (total - 1) ^ 2 > 1e-24 || rare <= 0 || rare > 0.2 { wrong++ }
        END { exit wrong || NR != 91 }'
}

@test "units, offsets, a constant column and copied rows change no prediction" {
    friedman 120 > in.tsv
    auto < in.tsv > plain.tsv
    rewrite '{ $1 = $1 * 1e6 + 1e9; $2 *= 1e-9 } 1' < in.tsv | auto > out.tsv
    agree .pred out.tsv plain.tsv 1e-3
    awk -v OFS='\t' '{ print NR == 1 ? "same" : 3, $0 }' in.tsv | auto > out.tsv
    agree .pred out.tsv plain.tsv 1e-3
    { cat in.tsv && grep train in.tsv; } | auto --report report > out.tsv
    agree .sd <(head -n 121 out.tsv) plain.tsv 1e-3
    equal "$(fact train_rows < report) $(fact distinct_rows < report)" '168 84'
}

@test "a wild value, in a feature or the target, in a train row or a new one, does little harm" {
    friedman 250 > in.tsv
    clean=$(auto < in.tsv | metric rmse)
    rewrite 'train && ++seen == 1 { $1 = 1e300 } train && seen == 2 { $8 = -99999 } !train && !done++ { $6 = -1e300 } 1' < in.tsv |
        says 'in 1 of the train rows' auto > out.tsv
    between "$(metric rmse < out.tsv)" 0 "1.3 * $clean"
}

# uniform ROWS PROGRAM: a split table, whose awk program sets y, and may change a and b.
uniform() {
    kp synth friedman --rows "$1" --features 5 | awk -v OFS='\t' 'NR == 1 { print "a", "b", ".w", ".y"; next }
        { a = $1; b = $2; e = $3 - 0.5; w = 1; '"$2"'; print a, b, w, y }' | kp split --test 0.5
}

@test "far targets that the features explain are kept, and a wild one among them is not" {
    unsanitized
    drawn 500 'a large .y .set' 'large = i % 80 == 0; print a, large, 100 * a + 5000 * large + e, i < 300 ? "train" : "test"' > in.tsv
    auto < in.tsv > out.tsv
    between "$(metric r2 < out.tsv)" 0.999 1
    rewrite 'NR == 2 { $3 = 1e8 } NR == 9 { $3 = 5000 } 1' < in.tsv | says 'in 2 of the train rows' auto > out.tsv
    between "$(metric r2 < out.tsv)" 0.99 1
    between "$(keep large 0 < out.tsv | metric rmse)" 0.8 5
}

@test "a common value is not wild, however far from the rest" {
    for program in 'y = a < 0.9 ? 0 : 50 + e' 'y = a < 0.3 ? 0 : a < 0.7 ? 1 : 12' 'y = (a > 0.5) * (1 + b); a = a > 0.5 ? 50 + e : 0'; do
        between "$(uniform 300 "$program" | auto | metric r2)" 0.8 1
    done
}

@test "one heavy row, or one row copied many times, does not set the band" {
    uniform 400 'y = 3 * a + sin(6 * b) + e; w = NR % 150 ? 1 : 1e4' > in.tsv
    between "$(auto --weight w < in.tsv | metric coverage95)" 0.88 1
    rewrite 'train && !done++ { for (k = 0; k < 999; k++) print } 1' < in.tsv | auto > out.tsv
    between "$(metric coverage95 < out.tsv)" 0.88 1
    between "$(metric rmse < out.tsv)" 0.25 0.34
    uniform 40 'y = a; w = NR % 3 ? 1e30 : 1e-300' | auto --weight w --save model > /dev/null
    kp gp --load model < in.tsv > /dev/null
}

@test "measurements are not taken for levels because their names hold =" {
    friedman 100 > in.tsv
    same_output "sed '1s/x/dose=/g' in.tsv | auto | pick .pred" 'auto < in.tsv | pick .pred'
}

@test "a line is followed past the ends of the train rows" {
    awk 'BEGIN { print "x\t.y\t.set"; for (i = 0; i <= 102; i++) print i "\t" 2 * i "\t" (i > 100 ? "test" : "train") }' | auto > out.tsv
    near "$(keep .set test < out.tsv | values .pred)" '202 204' 1
}

# drawn ROWS HEADER PROGRAM [SEED]: the awk program prints row i, from the uniform a and b and the
# standard normal e.
drawn() {
    kp synth friedman --rows "$1" --features 5 --seed "${4:-0}" | edit -v header="$2" '
        NR == 1 { gsub(" ", OFS, header); print header; next }
        { i = NR - 2; a = $1; b = $2; e = sqrt(-2 * log($3)) * cos(6.283185 * $4); '"$3"' }'
}

@test "a trend is followed far past the train rows, with an sd that grows, and a wild row does no harm" {
    drawn 200 'day a .y' 'print i, a, 100 + 2 * i + 20 * a + 3 * e' > all.tsv
    head -n 141 all.tsv | auto --save model > /dev/null
    sed 2,141d all.tsv | kp gp --load model > plain.tsv
    kp split --by-time day < all.tsv | rewrite 'NR == 20 { $1 = 1e9 } 1' | auto | keep .set test > timed.tsv
    for out in plain.tsv timed.tsv; do
        between "$(metric rmse --set all < $out)" 2 8 # it rises by 120
        between "$(metric coverage95 --set all < $out)" 0.85 1
        read -ra sd <<< "$(values .sd < $out)"
        between "${sd[59]}" "1.3 * ${sd[0]}" 25
    done
    table 'day a' '-100 0.5' '1e12 0.5' | kp gp --load model > out.tsv
    near "$(values .pred < out.tsv)" '-90 390' 15
    between "$(values .sd < out.tsv | cut -d ' ' -f 2)" 1000 1e4
}

# later PROGRAM: predicts days 140 to 199 of a line, whose day and y the awk program may change.
later() {
    drawn 200 'day .y .set' 'day = i; y = 100 + i + 2 * e; '"$1"'; print day, y, i < 140 ? "train" : "test"' | auto
}

@test "a target or a time that is wild only for its place does not bend a trend" {
    for slip in 'if (i == 139) y = 110' 'if (i == 136) y *= 2' 'if (i == 40) day = 240' 'if (i == 135) day = 240'; do
        says 'in 1 of the train rows' later "$slip" > out.tsv
        between "$(metric rmse < out.tsv)" 1.5 5
    done
}

@test "a step in the last rows is kept, and a trend goes on from a few rows after a break" {
    later 'if (i >= 134) y += 100' > out.tsv
    near "$(keep day 140 < out.tsv | values .pred)" 340 20
    later 'if (i >= 138) { day += 160; y += 160 }' > out.tsv
    between "$(metric rmse < out.tsv)" 1.5 8
    between "$(metric coverage95 < out.tsv)" 0.85 1
}

@test "the change between two train periods is learned, and carried on with doubt" {
    drawn 160 'year x .y' 'print 2015 + int(i / 40), a, 10 * int(i / 40) + 5 * a + e' |
        kp split --by-time year --test 0.5 --folds 2 | auto > out.tsv
    between "$(metric rmse < out.tsv)" 0.8 4
    between "$(metric coverage95 < out.tsv)" 0.9 1
}

@test "a wave is not taken for a trend, and a random walk gets a band that widens" {
    drawn 300 'day .y' 'print i, 10 * sin(i / 3) + e' | kp split --by-time day | auto > out.tsv
    between "$(metric rmse < out.tsv)" 0 9 # its mean has 7.1
    between "$(metric coverage95 < out.tsv)" 0.85 1
    drawn 300 'day .y' 'print i, walk += e' | kp split --by-time day | auto > out.tsv
    between "$(metric coverage95 < out.tsv)" 0.85 1
    between "$(pick .sd < out.tsv | tail -n 1)" 6 40 # 90 steps have an sd of 9.5, and the drift is unknown
}

@test "in time, the band is for later rows, even where the time is no feature" {
    drawn 300 '.day clock a .y' 'if (i % 10 == 0) { mark = b; level = e }; print i, mark, a, 3 * a + level + e / 20' |
        kp split --by-time .day | auto > out.tsv
    between "$(metric coverage95 < out.tsv)" 0.8 1
}

# visits PEOPLE TARGET: eight rows each. A person's age names them, and says nothing of their effect u.
visits() {
    drawn $((8 * $1)) '.id age x .y' 'if (i % 8 == 0) { age = b; u = e }; print int(i / 8), age, a, '"$2"
}

@test "in groups, the fit, the band and the probabilities are for new groups" {
    visits 250 '4 * a + u + e / 10' | kp split --group .id --test 0.84 > in.tsv
    auto --save model < in.tsv > out.tsv
    between "$(metric rmse < out.tsv)" 0.8 "1.08 * $(pick x .y .set < in.tsv | kp linear | metric rmse)"
    between "$(metric coverage95 < out.tsv)" 0.87 1
    same_output 'kp gp --load model < in.tsv' 'cat out.tsv' 1e-9
    visits 250 '(4 * a - 2 + 2 * u > 0)' | kp split --group .id --test 0.84 > in.tsv
    between "$(auto --classify < in.tsv | metric logloss)" 0.5 0.66 # the truth has 0.6
}

@test "two groups, one group, and two times are fitted" {
    for split in '$1 % 2' '1'; do
        for column in .by_group .by_time; do
            drawn 30 "$column x .y" '$1 = i; print 1 + '"$split"', a, a + e / 20' | auto > out.tsv
            between "$(metric r2 --set all < out.tsv)" 0.8 1
        done
    done
}

@test "more columns than rows" {
    kp synth friedman --rows 260 --features 80 | kp split --test 0.75 | auto > out.tsv
    between "$(metric r2 < out.tsv)" 0.6 1
    between "$(metric coverage95 < out.tsv)" 0.85 1
}

@test "where a few rows of codes recur, their copies are evidence" {
    awk -v OFS='\t' 'BEGIN { print "a", "b", "c", ".y"; for (i = 0; i < 120; i++) print i % 2, int(i / 2) % 2, int(i / 4) % 2, (i + int(i / 2) + int(i / 4)) % 2 }' |
        kp split | auto --classify > out.tsv
    between "$(metric logloss < out.tsv)" 0 0.05
    for levels in 4 11; do
        equal "$(uniform 300 "a = b = int(a * $levels); y = a % 2" | auto --classify | metric accuracy)" 1
    done
}

@test "rows are merged by their features alone, so a rare event keeps its rate" {
    unsanitized
    for price in '4.99 + int(30 * a)' 'sqrt(1 + int(30 * a))'; do
        drawn 240 'price .y' "print $price, i % 80 == 0" | auto --classify --report rare > out.tsv
        between "$(metric mean_prob --set all < out.tsv)" 0.01 0.016 # the rate is 0.0125
        drawn 240 'price .y' "print $price, a < 0.5" | auto --classify --report steady > /dev/null
        equal "$(fact distinct_rows < rare)" "$(fact distinct_rows < steady)"
    done
}

@test "repeated measurements are merged into their mean, and the band is still for one of them" {
    drawn 1600 'a b .y' 'if (i % 8 == 0) { u = a; v = b }; print u, v, 3 * u + e' | kp split --test 0.5 | auto --report report > out.tsv
    between "$(fact distinct_rows < report)" 190 200
    between "$(metric rmse < out.tsv)" 0.9 1.1
    between "$(metric coverage95 < out.tsv)" 0.9 0.99
}

@test "text, and a gap that tells, come straight from encode" {
    awk -v OFS='\t' 'BEGIN { print "town", "size", ".y"; for (i = 0; i < 90; i++) print "t" i % 3, i % 7 ? sin(i) : "NA", i % 3 + 5 * !(i % 7) + cos(9 * i) / 9 }' |
        kp split | kp encode --mark-missing | auto > out.tsv
    between "$(metric rmse < out.tsv)" 0.05 0.15
}

@test "a heavy row counts for more, and --balanced evens out the classes" {
    awk -v OFS='\t' 'BEGIN { print "x", ".w", ".y"; for (i = 0; i < 80; i++) print int(i / 2), i % 2 ? 3 : 1, i % 2 ? 4 : 0 }' > in.tsv
    auto --weight w < in.tsv > out.tsv
    near "$(values .pred < out.tsv)" "$(seq 80 | sed 's/.*/3/')" 0.05
    kp synth moons --rows 400 | awk 'NR < 30 || $3 != 1' | kp split --stratify > rare.tsv
    auto --classify --balanced < rare.tsv > balanced.tsv
    auto --classify < rare.tsv > plain.tsv
    between "$(pick .pred < balanced.tsv | grep -c '^[0-9]')" "1.2 * $(pick .pred < plain.tsv | grep -c '^[0-9]')" 100
    between "$(metric mean_prob < balanced.tsv)" 0.025 0.1 # the table's own share is 0.06
}

@test "a constant target is predicted, and too few rows are refused" {
    friedman 20 | rewrite '{ $8 = 0.1 } 1' | auto > out.tsv
    equal "$(pick .pred .sd < out.tsv | tail -n +2 | sort -u)" $'0.1\t0'
    table 'x .y' '1 1' '2 3' '4 2' | refuses 1 'takes 5 different train rows, and there are 3' auto
}

@test "it takes no hyper-parameter, and the other kernels take no weights" {
    for option in '--gamma 1' '--noise 0.1' --ard --fixed '--solver direct'; do
        # shellcheck disable=SC2086
        refuses 2 "takes no ${option% *}" auto $option < /dev/null
    done
    refuses 2 'need --kernel auto' kp gp --classify --balanced < /dev/null
    refuses 2 'auto' kp krr --kernel auto < /dev/null
}

@test "thousands of rows get exact means, and more get the neighbour posterior; each band holds, and loads" {
    unsanitized
    for size in '3000 0.45 exact' '15000 0.18 neighbors'; do
        read -r rows test posterior <<< "$size"
        kp synth friedman --rows "$rows" --features 5 | kp split --test "$test" > in.tsv
        auto --kernels-only --report report --save model < in.tsv > out.tsv
        equal "$(fact posterior < report)" "$posterior"
        between "$(metric rmse < out.tsv)" 0.95 1.1
        between "$(metric coverage95 < out.tsv)" 0.935 0.965
        same_output 'head -n 50 in.tsv | kp gp --load model' 'head -n 50 out.tsv' 1e-9
    done
}

@test "many rows in groups get a band that holds for new groups" {
    unsanitized
    visits 800 '4 * a + u + e / 10' | kp split --group .id --test 0.6 | auto > out.tsv
    between "$(metric rmse < out.tsv)" 0.85 1.1
    between "$(metric coverage95 < out.tsv)" 0.9 0.99
}

@test "a row that is extreme in several features is real, and one that is so in a single cell is a slip" {
    with_row() {
        edit -v row="$1" 'BEGIN { srand(1); print "a", "b", ".y"
            for (i = 0; i < 150; i++) { a = rand(); b = rand(); print a, b, 5 * a + 5 * b + 0.1 * rand() }
            print row }'
    }
    with_row '2\t2\t3' | is_silent kp gp --kernel auto > out.tsv
    between "$(tail -n 1 out.tsv | cut -f 4)" 2 10
    with_row '2\t0.5\t3' | says winsorised kp gp --kernel auto > /dev/null
}

@test "a target that is one of its few-valued features, with no noise, is fitted" {
    kp gp --kernel auto < "$FIXTURES/noiseless.tsv" > out.tsv
    near "$(values .pred < out.tsv)" "$(values .y < out.tsv)" 0.01
}
