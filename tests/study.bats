# `make study`, on files with awkward contents and names.
# shellcheck disable=SC2016
load helpers

export OMP_NUM_THREADS=1 # the fits are too small to share

setup() {
    unsanitized
    set -o pipefail
    cd "$BATS_TEST_TMPDIR" && copy_tree
}

@test "a messy file gives a report and models that score new rows, and names stay text" {
    file='it'\''s $(touch HIT) `touch HIT` "x".csv' target='$(shell touch HIT) `touch HIT` "a'\''' out='my $out `touch HIT`'
    {
        printf 'Sales\r\nid;`touch HIT`;"%s";town\r\n' "${target//\"/\"\"}"
        kp synth sine --rows 120 | awk 'NR > 1 { printf "%d;%.2f;%.2f €;%s\r\n", NR, $1, $2, NR % 2 ? "Köln" : "@`touch HIT`" }' | tr . ,
    } > "$file"
    run -0 make study CSV="$file" TARGET="$target" OUT="$out"
    [[ $output == *"'id' looks like a row id"* && -z $(find . -name HIT) && -z $(ls results) ]]
    between "$(keep model gp-full < "$out/scoreboard.tsv" | keep metric rmse | values value)" 0.1 0.3
    grep -qF 'Predicting \$(shell touch HIT) \`touch HIT\`' "$out/README.md"
    cd "$out"
    printf 'town,id,`touch HIT`\nKöln,1,1.57\n' > new.csv
    grep '^kp ' README.md | while read -r chain; do bash -o pipefail -c "$chain" | values .pred; done > predictions
    equal "$(wc -l < predictions)" $((${#TREES} ? 7 : 5))
    near "$(sed -n 3p predictions)" 1 0.3
}

@test "two classes get probabilities, more get a confusion table, and a rerun replaces the last" {
    kp synth moons --rows 150 | pick x1 x2 .y=kind | tr '\t' , > two.csv
    three_classes | pick x4 x5 .y=kind | tr '\t' , > three.csv
    make study CSV=two.csv TARGET=kind OUT=out > /dev/null
    [[ -s out/models/platt.model && -s out/plots/reliability-two.png ]]
    make study CSV=three.csv TARGET=kind OUT=out > /dev/null
    [[ -s out/three/confusion.tsv && ! -e out/two && ! -e out/models/platt.model ]]
    between "$(keep model logistic < out/scoreboard.tsv | keep metric accuracy | values value)" 0.9 0.995
}

@test "a fault names the setting that mends it, and other people's files are left alone" {
    printf 'a,price\n\xe9,1\n' > latin.csv
    run ! make study CSV=latin.csv TARGET=price
    [[ $output == *ENCODING=* && -z $(ls results) ]]
    run ! make study CSV=latin.csv TARGET=prize ENCODING=latin1
    [[ $output == *"nearest name is 'price'"* ]]
    run ! make study CSV=data/diabetes.tsv TARGET=progression OUT=.
    [[ $output == *"choose another OUT"* ]]
    cmp README.md "$ROOT/README.md"
}

@test "TASK=regress scores a target of two values as a number" {
    kp synth moons --rows 100 | pick x1 x2 .y=y > two.tsv
    make study CSV=two.tsv TARGET=y TASK=regress OUT=out > /dev/null
    equal "$(keep model linear < out/scoreboard.tsv | values metric)" 'rmse mae r2'
    [[ -z $TREES ]] || equal "$(values metric < out/two/versus.tsv)" 'rmse mae'
}

@test "underscores in a label stay text" {
    equal "$(printf '%s\n' 'a _b_ c' __a__ '(_a_)' a_b_c 'a\_b' | markdown text)" \
        "$(printf '%s\n' 'a \_b\_ c' '\_\_a\_\_' '(\_a\_)' a_b_c 'a\\\_b')"
}

@test "COMMENT, MISSING and DELIMITER=blank reach from-csv" {
    { echo '# If used, please cite' && echo 'x   y' && seq 60 | awk '{ print ($1 == 9 ? -999 : $1) "   " sin($1 / 9) }'; } > in.txt
    make study CSV=in.txt TARGET=y COMMENT='#' MISSING=-999 DELIMITER=blank OUT=out > /dev/null
    equal "$(sed -n '1p; 10p' out/stages/source.tsv | xargs)" 'x .y NA 0.841471'
}

@test "TASK=class makes classes of a few fractions" {
    three_classes | pick x4 x5 .y=dose | sed 's/low$/0.5/; s/mid$/1/; s/top$/1.53125/' > doses.tsv
    make study CSV=doses.tsv TARGET=dose TASK=class OUT=out > /dev/null
    equal "$(tail -n +2 out/doses/confusion.tsv | cut -f 1 | xargs)" '0.5 1 1.53125'
    grep -q '^| 1.53125 |' out/README.md
    between "$(keep model logistic < out/scoreboard.tsv | keep metric accuracy | values value)" 0.9 0.995
}
