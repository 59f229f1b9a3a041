# explain --each, against exact Shapley values, and the figure of one row's reasons.
# shellcheck disable=SC2016
load helpers

# The .why= columns of stdin, row by row.
whys() {
    edit 'NR == 1 { for (c = 1; c <= NF; c++) is_why[c] = $c ~ /^\.why=/; next }
        { for (c = 1; c <= NF; c++) if (is_why[c]) print $c }'
}

# .base plus the reasons, for each row of stdin.
totals() {
    edit 'NR == 1 { for (c = 1; c <= NF; c++) is_part[c] = $c ~ /^\.(base$|why=)/; next }
        { total = 0; for (c = 1; c <= NF; c++) if (is_part[c]) total += $c; print total }'
}

# cells_of COLUMN: its cells on stdin. `pick` would read an = as a renaming.
cells_of() {
    edit -v name="$1" 'NR == 1 { while ($++c != name && c < NF); next } { print $c }'
}

mean_of() {
    pick "$1" | edit 'NR > 1 { total += $1 } END { print total / (NR - 1) }'
}

# Numbers, a number with gaps, a date with gaps, text of many levels, an exposure and a target.
houses() {
    kp synth friedman --rows "$1" --features 5 | edit 'BEGIN { print "area", "age", "sold", "town", "years", "price" } NR > 1 {
        town = int(40 * $4 * $4)
        print int(50 + 100 * $1), NR % 5 ? int(60 * $2) : "NA",
            NR % 7 ? sprintf("%d-%02d-15", 2000 + 20 * $3, 1 + NR % 12) : "", "t" town, 1 + NR % 3,
            int(20 + 30 * $1 * $2 + 10 * $3 + 5 * (town % 3) + 4 * $5 + (NR % 5 ? 0 : 15)) }'
}

new_houses() {
    table 'Area age sold town years' '120 30 2010-05-15 t3 1' '70 NA NA t0 2' 'NA 10 2003-01-15 Nowhere 3' '90.50 55 2018-11-15 t17 1'
}

# brute_force MODEL ROW BACKGROUND COLUMN: Shapley's sum over the predictions for every hybrid.
brute_force() {
    edit 'NR == FNR { if (FNR == 1) print; else split($0, own); next } FNR > 1 {
        for (set = 0; set < 2 ^ NF; set++)
            for (c = 1; c <= NF; c++) printf "%s%s", int(set / 2 ^ (c - 1)) % 2 ? own[c] : $c, c < NF ? "\t" : "\n" }' "$2" "$3" |
        kp predict --load "$1" 2> /dev/null | cells_of "$4" | edit -v p="$(head -n 1 "$2" | wc -w)" '
        function factorial(n) { return n < 2 ? 1 : n * factorial(n - 1) }
        { worth[(NR - 1) % 2 ^ p] += $1 }
        END {
            for (c = 0; c < p; c++) {
                value = 0
                for (set = 0; set < 2 ^ p; set++) {
                    for (k = size = 0; k < p; k++) size += int(set / 2 ^ k) % 2
                    if (int(set / 2 ^ c) % 2 == 0)
                        value += factorial(size) * factorial(p - size - 1) / factorial(p) * (worth[set + 2 ^ c] - worth[set])
                }
                print value / (NR / 2 ^ p)
            }
        }'
}

@test "a few columns get Shapley's sum, with interactions, text, dates and gaps" {
    houses 150 | cut -f 1-4,6 > in.tsv
    kp fit --quiet --target price --save model encode 'then' standardize 'then' krr < in.tsv > /dev/null
    head -n 8 in.tsv | cut -f 1-4 > background.tsv
    for row in 2 3 4; do
        new_houses | sed -n "1p; ${row}p" | cut -f 1-4 > row.tsv
        kp explain --each --load model --background background.tsv < row.tsv > out.tsv
        near "$(whys < out.tsv)" "$(brute_force model row.tsv background.tsv .pred)" 1e-10
        near "$(values .base < out.tsv)" "$(kp predict --load model < background.tsv | mean_of .pred)" 1e-10
    done
}

@test "among many classes, the reasons are for the probability of the row's own class" {
    three_classes | cut -f 1-6 > in.tsv
    kp fit --save model linear --loss logistic < in.tsv > /dev/null
    head -n 6 in.tsv | cut -f 1-5 > background.tsv
    sed -n '1p; 20p' in.tsv | cut -f 1-5 > row.tsv
    kp explain --each --load model --background background.tsv < row.tsv > out.tsv
    near "$(whys < out.tsv)" "$(brute_force model row.tsv background.tsv ".prob=$(values .class < out.tsv)")" 1e-12
}

@test "the estimate is exact for a linear model, and 0 for a column that it ignores" {
    kp synth friedman --rows 80 --features 12 | edit 'NR > 1 { $13 = 3; for (c = 1; c < 12; c++) $13 += c * $c } 1' > all.tsv
    edit 'NR > 1 { $12 = 0 } 1' all.tsv | kp fit --quiet --save model linear --lambda 1e-14 > /dev/null
    head -n 11 all.tsv > background.tsv
    sed -n '1p; 30,32p' all.tsv > rows.tsv
    kp explain --each --load model --background background.tsv --permutations 2 < rows.tsv > out.tsv
    near "$(whys < out.tsv)" "$(edit 'FNR == 1 { next } NR == FNR { for (c = 1; c < 12; c++) mean[c] += $c / 10; next }
        { for (c = 1; c <= 12; c++) print c % 12 * ($c - mean[c]) }' background.tsv rows.tsv)" 1e-8
    equal "$(cells_of .why=x12 < out.tsv | xargs)" '0 0 0'
}

@test "the estimate nears the enumeration, and depends on the seed but not on the other rows" {
    kp synth friedman --rows 100 --features 9 > in.tsv
    kp fit --quiet --save model standardize 'then' krr < in.tsv > /dev/null
    head -n 4 in.tsv > rows.tsv
    each() { kp explain --each --load model "$@"; }
    each --permutations 4000 < rows.tsv > exact.tsv
    each --permutations 4000 --seed 1 < rows.tsv | cmp - exact.tsv
    error() { paste <(whys < exact.tsv) <(each "$@" < rows.tsv | whys) | edit '{ sum += ($1 - $2) ^ 2 } END { print sqrt(sum / NR) }'; }
    between "$(error)" 1e-6 0.03
    between "$(error --permutations 2048)" 1e-6 "$(error) / 2"
    each < rows.tsv > out.tsv
    near "$(totals < out.tsv)" "$(values .pred < out.tsv)" 1e-11
    same_output "sed -n '1p; 4p' rows.tsv | each" "sed -n '1p; 4p' out.tsv" 1e-11
    [[ $(each --seed 1 < rows.tsv) != "$(cat out.tsv)" ]]
}

@test "the reasons add up to predict's .pred for every kind of model" {
    houses 120 > value.tsv
    edit 'NR > 1 { $6 = $6 > 42 ? "dear" : "cheap" } 1' value.tsv > two.tsv
    edit 'NR > 1 { $6 = $6 > 48 ? "dear" : $6 > 37 ? "fair" : "cheap" } 1' value.tsv > many.tsv
    new_houses | sed 4d > new.tsv
    table '80 20 2012-02-15 Nowhere 2' >> new.tsv
    head -n 4 value.tsv > background.tsv
    while read -r data recipe; do
        [[ $TREES || $recipe != *trees* ]] || continue
        # shellcheck disable=SC2086
        kp fit --target price --save model $recipe < "$data.tsv" > /dev/null 2>&1
        kp explain --each --load model --background background.tsv < new.tsv > out.tsv
        kp predict --load model < new.tsv > predicted.tsv
        near "$(totals < out.tsv)" "$(values .pred < predicted.tsv)" 1e-9
        agree .pred out.tsv predicted.tsv 1e-9
        same_output 'cut -f 1-5 out.tsv' 'cat new.tsv'
        same_output 'pick .caution < out.tsv' 'pick .caution < predicted.tsv'
    done << 'END'
value gp --kernel auto
value encode --method target then standardize then transform then gp --cv 3 then conformal then transform --undo
value encode then standardize then linear --cv 3 --as a then krr --cv 3 --as b then blend
value --ignore years encode then linear --loss poisson --exposure years
two --positive cheap encode then standardize then svm --cv 3 then platt then decide
many encode then standardize then svm
many encode then standardize then svm --cv 3 then platt
many encode then trees --method forest --trees 10
END
}

@test "a model's own background gives one row a base near the mean train prediction" {
    houses 600 > in.tsv
    kp fit --quiet --target price --save model encode --calendar 'then' gam < in.tsv > /dev/null
    new_houses | head -n 2 | is_silent kp explain --each --load model > out.tsv
    equal "$(head -n 1 out.tsv | xargs)" 'Area age sold town years .pred .base .why=area .why=age .why=sold .why=town .why=years'
    # The predictions have an sd of 9, so the mean of 64 rows drawn at random would be 1.1 off.
    near "$(values .base < out.tsv)" "$(kp predict --load model < in.tsv | mean_of .pred)" 0.6
}

@test "indicators count as one column, and each row of the model's background has one level" {
    kp synth friedman --rows 400 --features 5 | edit 'BEGIN { print "x", "kind", ".y" }
        NR > 1 { print $1, "k" int(4 * $2), 100 + $1 + int(4 * $2) }' | kp encode > in.tsv
    kp fit --save model krr --lambda 1e-6 < in.tsv > fitted.tsv
    head -n 2 in.tsv | kp explain --each --load model > out.tsv
    equal "$(head -n 1 out.tsv | grep -o '\.why=\S*' | xargs)" '.why=x .why=kind'
    near "$(values .base < out.tsv)" "$(mean_of .pred < fitted.tsv)" 0.05
    kp plot reasons < out.tsv | grep 'kind = k[0-3]'
}

@test "an exposure scales the base and the reasons" {
    houses 100 | kp fit --quiet --target price --ignore years --save model encode 'then' linear --loss poisson --exposure years > /dev/null
    table 'area age sold town years' '120 30 2010-05-15 t3 '{1,2} | kp explain --each --load model | cut -f 6- > out.tsv
    equal "$(head -n 1 out.tsv | xargs)" '.pred .base .why=area .why=age .why=sold .why=town'
    near "$(edit 'NR == 2 { for (c = 1; c <= NF; c++) print 2 * $c }' out.tsv)" "$(tail -n 1 out.tsv)" 1e-10
}

@test "an old model compares the rows with each other, and bad requests are refused" {
    old=$FIXTURES/models-v2/whole
    says 'compared with each other' kp explain --each --load "$old/value.fit" < "$old/value.tsv" > out.tsv
    near "$(values .base < out.tsv | cut -d ' ' -f 1)" "$(mean_of .pred < out.tsv)" 1e-9
    head -n 2 "$old/value.tsv" | refuses 1 'no other row.*--background' kp explain --each --load "$old/value.fit"
    table 'a b .y' '1 2 3' '2 1 5' '4 4 4' | tee in.tsv | kp fit --save model linear > /dev/null
    table 'a b' '1 2' '1 x' > background.tsv
    refuses 1 "line 3, column 'b'.*background" kp explain --each --load model --background background.tsv < in.tsv
    table a 1 > background.tsv
    refuses 1 "no column 'b' for the background" kp explain --each --load model --background background.tsv < in.tsv
    refuses 2 'without --each' kp explain --load model --permutations 10 < in.tsv
    refuses 2 '--each.*--set' kp explain --each --load model --set test < in.tsv
}

@test "the library gives the tool's reasons, from numbers, levels and texts" {
    export OPENBLAS_CORETYPE=Nehalem # the tools would correct OpenBLAS's choice, and a host does not
    houses 80 | tee value.tsv | edit 'NR > 1 { $6 = $6 > 48 ? "dear" : $6 > 37 ? "fair" : "cheap" } 1' > many.tsv
    new_houses | sed 4d > new.tsv
    kp fit --quiet --target price --save model encode 'then' standardize 'then' gp --cv 3 'then' conformal < value.tsv > /dev/null
    kp explain --each --load model < new.tsv | cut -f 6- > expected.tsv
    unit reasons model new.tsv expected.tsv
    kp fit --quiet --target price --save model encode --categorical years 'then' linear --loss logistic < many.tsv > /dev/null
    head -n 6 many.tsv > background.tsv
    kp explain --each --load model --background background.tsv < new.tsv | cut -f 6- > expected.tsv
    unit reasons model new.tsv expected.tsv background.tsv
}

@test "reasons never outlast their prediction" {
    quantities 40 | tee in.tsv | kp fit --save model linear > /dev/null
    kp explain --each --load model < in.tsv > out.tsv
    same_output 'kp explain --each --load model < out.tsv' 'cat out.tsv'
    for next in 'predict --load model' 'krr' 'split --seed 5' 'transform --undo'; do
        # shellcheck disable=SC2086
        kp $next < out.tsv > next.tsv
        equal "$(head -n 1 next.tsv | grep -c 'base\|why') $next" "0 $next"
    done
}

@test "plot reasons runs from the base to the prediction, by falling size, with the row's values" {
    table 'Town size `id`@x_1 d .pred .base .why=town .why=size .why=`id`@x_1 .why=d' \
        'Ely 1 2 3 9 9 0 0 0 0' '<b>&"$x 0.123456789 NA 7 14.5 10 -2 6 1 -0.5' > in.tsv
    is_silent kp plot reasons --row 2 < in.tsv > text
    equal "$(sed -En 's/^ *(.*[^ ]) [|+-].* ([-+]?[0-9.]+)$/\1: \2/p' text)" \
        "$(printf '%s\n' 'base: 10.00' 'size = 0.1235: +6.00' 'town = <b>&"$x: -2.00' '`id`@x_1 = NA: +1.00' 'd = 7: -0.50' 'prediction: 14.50')"
    kp plot reasons --row 2 --top 2 --output a.svg < in.tsv
    grep -F '2 other columns' a.svg
    grep -F 'town = &lt;b>&amp;"$x' a.svg
    kp plot reasons --output a.png < in.tsv
    equal "$(head -c 4 a.png | tail -c 3)" PNG
    refuses 1 'no row 3' kp plot reasons --row 3 < in.tsv
    cut -f 1-6 in.tsv | refuses 1 'explain --each' kp plot reasons
    refuses 2 'no effect' kp plot importance --row 1 < in.tsv
}
