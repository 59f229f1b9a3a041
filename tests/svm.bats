# shellcheck disable=SC2016
load helpers

@test "two points give f(2) = 2 in either order" {
    for rows in '-1 0 train,1 1 train' '1 1 train,-1 0 train'; do
        near "$(table 'x .y .set' "${rows%,*}" "${rows#*,}" '2 1 test' | kp svm --kernel linear | keep .set test | values .pred)" 2 1e-9
    done
}

@test "the bias is not penalised" {
    table 'x .y' '99 0' '100 0' '102 1' '103 1' | kp svm --kernel linear --report report.tsv > out.tsv
    near "$(values .pred < out.tsv) $(fact bias < report.tsv)" '-2 -1 1 2 -101' 1e-6
}

@test "a badly scaled problem ends with a message that points to standardize" {
    table 'x .y' '1e6 0' '2e6 1' '3e6 0' '4e6 1' | refuses 1 'did not converge.*standardize' kp svm --kernel linear
}

@test "one that takes a million steps still ends at its optimum, whatever they rounded" {
    near "$(table 'x .y' '1e4 0' '2e4 1' '3e4 0' '4e4 1' | kp svm --kernel linear | values .pred)" '-1 -0.33333 0.33333 1' 1e-3
}

@test "momentum spares most of the steps at a high cost" {
    kp synth moons --rows 1500 > in.tsv
    kp svm --cost 1000 --gamma 2 --report rough.tsv < in.tsv > /dev/null
    kp svm --cost 1000 --gamma 2 --kernel matern52 --report exact.tsv < in.tsv > /dev/null
    # Without it they take about 160,000 and 30,000.
    between "$(fact iterations < rough.tsv)" 1 60000
    between "$(fact iterations < exact.tsv)" 1 18000
}

@test "it does not chase the rounding of single precision" {
    kp synth friedman --rows 1000 --features 5 | awk -F '\t' -v OFS='\t' 'NR > 1 { $NF = $NF > 23 } 1' |
        kp svm --cost 1e4 --gamma-scale 0.1 --tolerance 1e-6 --report fit.tsv > /dev/null
    between "$(fact iterations < fit.tsv)" 1 100000 # the chase takes a million
}

@test "nor go round in circles among rows that are nearly copies" {
    kp synth friedman --rows 300 --features 5 | awk -F '\t' -v OFS='\t' -v CONVFMT=%.12g -v OFMT=%.12g '
        NR == 1 { print; next }
        { for (d = 1; d <= 4; d++) { $d += 1e-7; $NF = sin(7 * $1) + 2 * $5; print } }' |
        kp svr --cost 1e5 --epsilon 0 --report fit.tsv > /dev/null
    between "$(fact iterations < fit.tsv)" 1 200000 # keeping the leaps that lose takes 700,000
}

@test "the linear kernel agrees with the primal solver" {
    classes > in.tsv
    kp svm --kernel linear --tolerance 1e-8 < in.tsv > dual.tsv
    kp linear --loss hinge --cost 1 < in.tsv > primal.tsv
    agree .pred dual.tsv primal.tsv 1e-5
}

@test "three classes are the votes of the two-class machines" {
    three_classes > in.tsv
    for absent in top mid low; do
        awk -F '\t' -v OFS='\t' -v absent=$absent '$6 == absent { $7 = "spare" } 1' in.tsv | kp svm --gamma 0.2 | pick .pred > $absent.tsv
    done
    votes=$(paste top.tsv mid.tsv low.tsv | awk 'NR > 1 {
        low = ($1 < 0) + ($2 < 0); mid = ($1 >= 0) + ($3 < 0); top = 3 - low - mid
        print (low >= mid && low >= top ? "low" : mid >= top ? "mid" : "top") }' | xargs)
    equal "$(kp svm --gamma 0.2 < in.tsv | values .class)" "$votes"
}

@test "svr takes the flattest line inside the tube" {
    near "$(table 'x .y' '0 0' '1 1' '2 2' | kp svr --kernel linear --cost 100 --epsilon 0.5 | values .pred)" '0.5 1 1.5' 1e-9
}

# scores_as_alone GAP TOOL [OPTION]...: on in.tsv.
scores_as_alone() {
    kp "${@:2}" --cost 30,0.1,3 --cv 5 --grid grid.tsv --report best.tsv < in.tsv > out.tsv
    for cost in 30 0.1 3; do
        kp "${@:2}" --cost $cost --cv 5 --grid one.tsv < in.tsv > "$cost.tsv"
        awk 'NR > 1 { print $NF }' one.tsv
    done > apart.txt
    near "$(awk 'NR > 1 { print $NF }' grid.tsv | xargs)" "$(xargs < apart.txt)" "$1"
    cmp out.tsv "$(fact cost < best.tsv).tsv"
}

@test "a grid of costs, in any order, scores each as a run of its own does" {
    classes > two.tsv
    three_classes > three.tsv
    kp synth friedman --rows 200 > values.tsv
    for job in 'svm two.tsv' 'svm three.tsv' 'svr values.tsv'; do
        cp "${job#* }" in.tsv
        scores_as_alone 1e-6 "${job% *}" --tolerance 1e-8
        scores_as_alone 1e-3 "${job% *}"
    done
}

@test "one kernel matrix serves a grid with weights, in time, and where a fold lacks a class" {
    kp synth friedman --rows 200 | edit '{ print $0, NR == 1 ? "w" : 1 + NR % 7 }' | kp split --by-time x1 > in.tsv
    scores_as_alone 1e-3 svr --weight w
    kp synth friedman --rows 200 | edit 'NR > 1 { $NF = NR == 2 ? "lone" : "c" int($NF / 7) } 1' > in.tsv
    scores_as_alone 1e-3 svm --balanced --gamma 1
}

@test "scores too small for single precision are ranked in double" {
    kp synth moons --rows 200 | edit '{ print $0, NR == 1 ? "w" : 1e-9 }' > in.tsv
    scores_as_alone 1e-4 svm --weight w
    kp synth moons --rows 200 > in.tsv
    scores_as_alone 1e-4 svm --gamma 1e-7
}

@test "a leap in a grid of costs scores the larger as a run of its own does" {
    kp synth friedman --rows 300 | awk -F '\t' -v OFS='\t' 'NR == 1 { print "a", "b", ".y" }
        NR > 1 { print $1, $2, 3 * $1 - 2 * $2 }' > in.tsv
    for kernel in linear rbf; do
        kp svr --kernel $kernel --cost 1e-6,1e9 --tolerance 1e-6 --grid grid.tsv --quiet < in.tsv > /dev/null
        kp svr --kernel $kernel --cost 1e9 --tolerance 1e-6 --cv 5 --grid one.tsv < in.tsv > /dev/null
        near "$(awk 'END { print $NF }' grid.tsv)" "$(awk 'END { print $NF }' one.tsv)" 1e-4
    done
}

@test "svr takes about as many steps on a target in large units" {
    for unit in 1 100000; do
        kp synth friedman --rows 400 | kp standardize |
            awk -F '\t' -v OFS='\t' -v unit=$unit 'NR == 1 { while ($++y != ".y"); } NR > 1 { $y *= unit } 1' |
            kp svr --cost $((30 * unit)) --epsilon $unit --report $unit.tsv > /dev/null
    done
    (($(fact iterations < 100000.tsv) < 10 * $(fact iterations < 1.tsv)))
}

@test "the train rows' predictions, which the solver leaves, are a loaded model's to the last digit" {
    # Wide and narrow rows; some train rows are not fitted, for their weight or their target.
    for width in 3 20; do
        awk -v width=$width -v OFS='\t' 'BEGIN {
            srand(width)
            for (d = 1; d <= width; d++) printf "x%d\t", d
            print ".y", ".w"
            for (i = 1; i <= 1600; i++) {
                for (d = total = 0; d < width; d++) { x = rand(); total += x - 0.5; printf "%.6f\t", x }
                print i % 50 ? (total + rand() > 0.5 ? 1 : -1) : "NA", i % 7
            } }' > all.tsv
        for table in "$(kp split < all.tsv)" "$(cat all.tsv)"; do
            for tool in svm svr; do
                kp $tool --weight .w --save model <<< "$table" 2> /dev/null > fitted.tsv
                kp $tool --load model <<< "$table" | cmp - <(sed 's/\t[^\t]*$//' fitted.tsv) # less .fit_weight
            done
        done
    done
}
