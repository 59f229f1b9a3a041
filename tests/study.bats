# `kp study` and `make study`, on files with awkward contents and names.
# shellcheck disable=SC2016
load helpers
load generate

export OMP_NUM_THREADS=1 # the fits are too small to share

in_a_checkout() {
    unsanitized
    copy_tree
}

@test "a messy file gives a report and models that score new rows, and names stay text" {
    in_a_checkout
    file='it'\''s $(touch HIT) `touch HIT` "x".csv' target='$(shell touch HIT) `touch HIT` "a'\''' out='my $out `touch HIT`'
    {
        printf 'Sales\r\nid;`touch HIT`;"%s";<b>town\r\n' "${target//\"/\"\"}"
        kp synth sine --rows 120 | awk 'NR > 1 { printf "%d;%.2f;%.2f €;%s\r\n", NR, $1, $2, NR % 2 ? "Köln" : "@`touch HIT`" }' | tr . ,
    } > "$file"
    run -0 make study CSV="$file" TARGET="$target" OUT="$out"
    [[ $output == *"'id' looks like a row id"* && -z $(find . -name HIT) && -z $(ls results) ]]
    between "$(keep model gp-full < "$out/scoreboard.tsv" | keep metric rmse | values value)" 0.1 0.3
    grep -qF 'Predicting \$(shell touch HIT) \`touch HIT\`' "$out/README.md"
    cd "$out"
    grep -qF '&#60;b&#62;town' report.html
    run ! grep -F '<b>town' report.html
    printf '<b>town,id,`touch HIT`\nKöln,1,1.57\n' > new.csv
    near "$(grep '^kp ' README.md | bash -o pipefail | values .pred)" 1 0.3
}

@test "two classes get probabilities of a named label, more get sets, and a rerun replaces the last" {
    head -n 200 "$ROOT/data/examples/loans.csv" > two.csv
    head -n 150 "$ROOT/data/examples/fields.csv" > three.csv
    says 'model 3 of [57]: gp-full' kp study two.csv --target status --positive bad --cost-ratio 5 --out out > printed.tsv
    cmp printed.tsv out/scoreboard.tsv
    [[ -s out/models/platt-gam.model && -s out/plots/reliability.png && -s out/plots/roc.png ]]
    grep -q "probability that status is 'bad'" out/README.md
    equal "$(grep '^## ' out/README.md | cut -c 4- | paste -sd /)" 'Recommendation/The data/Scoreboard/The recommended model on the test rows'
    best=$(sed -n 's/^The recommended model is \*\*\([a-z-]*\).*/\1/p' out/README.md)
    near "$(kp predict --load out/tested.model < out/stages/held-out.tsv | kp score | fact auc)" \
        "$(keep model "$best" < printed.tsv | keep metric auc | values value)" 1e-5
    kp study three.csv --target crop --out out > /dev/null
    [[ ! -e out/plots/roc.png && ! -e out/models/platt-gam.model ]]
    equal "$(kp from-csv < three.csv | kp predict --load out/best.model | sed -n 1p | grep -o '\.in=' | wc -l)" 4
    equal "$(grep -o 'src="[^,]*' out/report.html | sort -u)" 'src="data:image/png;base64'
    sed -n 's/.*Reliability of.*base64,\([^"]*\).*/\1/p' out/report.html | base64 -d | cmp - out/plots/reliability.png
}

@test "a skewed price is modelled on its logarithm, every file predicts in money, and test rows choose nothing" {
    awk -F , -v OFS=, 'NR > 1 { $NF = int($NF ^ 2 / 300000) } NR <= 120' "$ROOT/data/examples/houses.csv" > in.csv
    kp study in.csv --target price --out out > /dev/null
    grep -q 'logarithm of price' out/README.md
    grep -q 'like an id: id\.' out/README.md
    kp encode --load out/models/encode.model < out/stages/held-out.tsv | kp standardize --load out/models/standardize.model |
        kp linear --load out/models/linear.model | kp score > linear.tsv
    near "$(fact r2 < linear.tsv)" "$(keep model linear < out/scoreboard.tsv | keep metric r2 | values value)" 1e-5
    between "$(fact r2 < linear.tsv)" 0.6 0.99
    cat out/models/{encode,standardize,linear}.model > joined
    near "$(kp predict --load joined < out/stages/held-out.tsv | kp score | fact r2)" "$(fact r2 < linear.tsv)" 1e-9
    touch out/plots/mine.png
    refuses 1 "'plots/mine.png' that no study made" kp study in.csv --target price --out out
    pick .set < out/stages/split.tsv | paste -d , in.csv - | awk -F , -v OFS=, '$8 == "test" { $7 = NR } { NF = 7; print }' > spoiled.csv
    kp study spoiled.csv --target price --out again > /dev/null
    cmp out/tested.model again/tested.model
    run ! cmp -s out/best.model again/best.model
}

@test "a count is a quantity and codes are classes, and neither silently" {
    kp synth friedman --rows 100 --features 5 | awk -v OFS='\t' 'NR == 1 { print "x", "count", "code"; next } { print $1, int(5 * $1 ^ 3), int(3 * $1) }' > in.tsv
    says 'taken as a quantity.*--task class' kp study in.tsv --target count --ignore code --models linear --out out | keep model linear > scores.tsv
    equal "$(values metric < scores.tsv)" 'rmse mae r2 poisson_deviance total_ratio'
    says 'taken as classes.*--task regress' kp study in.tsv --target code --ignore count --models logistic --out out > /dev/null
    grep -q 'taken as classes' out/report.html
}

@test "a failed study leaves nothing, or the last one as it was" {
    printf 'x,y\n1,2\n2,3\n3,5\n' > few.csv
    mkdir place
    refuses 1 'folds need' kp study few.csv --target y --out place/new/deep
    refuses 1 "nearest name is 'y'" kp study few.csv --target yy --out place
    refuses 1 'cannot read absent.csv' kp study absent.csv --target y --out place
    refuses 2 'out is required' kp study few.csv --target y
    equal "$(ls -A place)" ''
}

@test "a fault names the setting that mends it, and other people's files are left alone" {
    in_a_checkout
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
    in_a_checkout
    kp synth moons --rows 100 | pick x1 x2 .y=y > two.tsv
    make study CSV=two.tsv TARGET=y TASK=regress MODELS=linear OUT=out > /dev/null
    equal "$(keep model linear < out/scoreboard.tsv | values metric)" 'rmse mae r2'
}

@test "COMMENT, MISSING and DELIMITER=blank reach from-csv" {
    in_a_checkout
    { echo '# If used, please cite' && echo 'x   y' && seq 60 | awk '{ print ($1 == 9 ? -999 : $1) "   " sin($1 / 9) }'; } > in.txt
    make study CSV=in.txt TARGET=y COMMENT='#' MISSING=-999 DELIMITER=blank MODELS=linear OUT=out > /dev/null
    equal "$(pick x .y < out/stages/source.tsv | sed -n '1p; 10p' | xargs)" 'x .y NA 0.841471'
}

@test "TASK=class makes classes of a few fractions" {
    in_a_checkout
    three_classes | pick x4 x5 .y=dose | sed 's/low$/0.5/; s/mid$/1/; s/top$/1.53125/' > doses.tsv
    make study CSV=doses.tsv TARGET=dose TASK=class MODELS=logistic OUT=out > /dev/null
    equal "$(tail -n +2 out/stages/confusion.tsv | cut -f 1 | uniq | xargs)" '0.5 1 1.53125'
    grep -q '^| 1.53125 |' out/README.md
    between "$(keep model logistic < out/scoreboard.tsv | keep metric accuracy | values value)" 0.9 0.995
}

@test "gp-full gets only two folds where it does not lead, unless it is named" {
    unsanitized
    generate 1 'print "x", "y"; for (i = 0; i < 1130; i++) { x = normal(); print x, x + normal() }' > straight.tsv
    kp study straight.tsv --target y --random --test 0.1 --out straight > scores.tsv
    grep -q 'gp-full was cross-validated on only two folds' straight/README.md
    between "$(keep model gp-full < scores.tsv | keep metric rmse | values value)" 0.8 1.2
    [[ -s straight/models/gp-full.model ]]
    kp study straight.tsv --target y --random --test 0.1 --models linear,gp-full --out named > /dev/null
    grep -q -- '--cv=5' named/stages/models/gp-full.fitted.tsv.cmd
}

@test "gp-full gets all the folds once it leads on two, and can then win" {
    unsanitized
    generate 1 'print "x", "z", "y"; for (i = 0; i < 1130; i++) { x = rand(); print x, rand(), sin(400 * x) }' > wave.tsv
    kp study wave.tsv --target y --random --test 0.1 --out wave > scores.tsv
    grep -qF 'recommended model is **gp-full**' wave/README.md
    grep -q -- '--cv=5' wave/stages/models/gp-full.fitted.tsv.cmd
    equal "$(grep -c 'only two folds' wave/README.md)" 0
    between "$(keep model gp-full < scores.tsv | keep metric rmse | values value)" 0 0.05
}
