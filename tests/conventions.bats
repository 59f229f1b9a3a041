# What all the tools do alike: the table, errors and help.
load helpers

READERS="split standardize encode pegasos linear svm svr krr gp gam $TREES blend platt calib-bound score transform conformal decide"
FITTERS="pegasos linear svm svr krr gp gam $TREES"

@test "empty input, a header alone, a ragged row, a repeated name and CSV each get one line" {
    for tool in $READERS; do
        refuses 1 'is empty' kp "$tool" < /dev/null
        table 'x .y' | refuses 1 'header but no rows' kp "$tool"
        table 'x .y' '1 0' '2' | refuses 1 "line 3, column '.y'" kp "$tool"
        table 'x .y' '1 0' '2 1 5' | refuses 1 'line 3, column 3' kp "$tool"
        table 'x x .y' '1 2 0' | refuses 1 "line 1, column 2: 'x'" kp "$tool"
        table 'x,y' '1,0' | refuses 1 'looks like CSV.*from-csv' kp "$tool"
        printf 'x\t.y\r1\t0\r' | refuses 1 'carriage return' kp "$tool"
    done
}

@test "a feature that is not a finite number is named by line, column and value" {
    for tool in standardize $FITTERS; do
        for bad in NA abc inf 0x10 1e999; do
            table 'x .y' '1 0' "$bad 1" | refuses 1 "line 3, column 'x': '$bad'.*encode" kp "$tool"
        done
    done
}

@test "bad usage exits with 2 and suggests a way out" {
    for tool in from-csv from-libsvm synth $READERS; do
        refuses 2 "unknown option '--thread'.*--threads" kp "$tool" --thread 1
        refuses 2 'out of range' kp "$tool" --threads 0
    done
    refuses 2 'must be above 0' kp svm --cost 1,-1
    refuses 2 'must be below 1' kp split --test 1
    refuses 2 'not a whole number' kp svm --cv 2.5
    refuses 2 'not one of rbf' kp svm --kernel gauss
    refuses 2 'needs a value' kp svm --save --quiet
    refuses 2 'cannot be used together' kp svm --gamma 1 --lengthscale 1
    refuses 2 'nearest is svm' kp smv
}

@test "a BOM, CRLF, blank lines and no last newline give the clean result" {
    classes > clean.tsv
    { printf '\xef\xbb\xbf' && sed 's/$/\r/; 5s/$/\n\r/' clean.tsv | head -c -2; } > messy.tsv
    for tool in split standardize encode svm; do
        kp $tool < messy.tsv | cmp - <(kp $tool < clean.tsv)
    done
}

@test "in a table that threads cut into cells, rows keep their order and the first fault its line" {
    kp synth friedman --rows 20000 --features 30 > clean.tsv
    sed 's/$/\r/; 0~700s/$/\n\n  \r/' clean.tsv > messy.tsv
    kp split < messy.tsv | cmp - <(kp split < clean.tsv)
    awk '{ print } NR == 9000 { for (k = 0; k < 300000; k++) print "" }' clean.tsv > hollow.tsv
    kp split < hollow.tsv | cmp - <(kp split < clean.tsv)
    sed '12345s/\t[^\t]*$//; 19000s/^/\r1/' messy.tsv | refuses 1 "line 12345, column '.y'" kp split
    sed '12345s/^/\r1/; 19000s/^/1\t/' messy.tsv | refuses 1 'line 12345 has a carriage return' kp split
    sed '319001s/^/\x00/' hollow.tsv | refuses 1 'line 319001 has a NUL' kp split
    sed '319001s/^/x/' hollow.tsv | refuses 1 "line 319001, column 'x1'" kp linear
}

@test "a failed write is an error" {
    classes | kp svm --cv 3 --as a | kp svm --cv 3 | kp platt > in.tsv
    for tool in ${READERS/transform/} 'fit encode' from-csv 'synth blobs' 'svm --help'; do
        read -ra words <<< "$tool"
        status=0
        kp "${words[@]}" < in.tsv > /dev/full 2> err || status=$?
        equal "$status" 1
        grep -q 'cannot write' err
    done
    refuses 1 'cannot write /dev/full' kp svm --report /dev/full < in.tsv
}

@test "untouched cells pass through as typed, in order" {
    table 'x .note .y' '1.50 007 a' '+2e0 é b' '3 NA a' > in.tsv
    equal "$(kp svm < in.tsv | cut -f 1-3)" "$(cat in.tsv)"
}

@test "--target and --ignore rename, and refuse a clash or a typo" {
    table 'id a,b pred price' '1 2 3 4' '2 3 4 5' > in.tsv
    equal "$(kp split --target price --ignore id,a,b < in.tsv | sed -n 1p)" "$(table '.id .a,b pred .y .set')"
    refuses 1 "'.pred', a name that is taken" kp split --ignore pred < in.tsv
    refuses 1 "nearest name is 'price'" kp split --target Prise < in.tsv
    refuses 1 "no column 'nope' for --group" kp split --group nope < in.tsv
    refuses 1 "no column 'nope' for --weight" kp krr --target price --weight nope < in.tsv
    refuses 1 'name the target with --target' kp krr < in.tsv
}

@test "the greater label is positive, as numbers if both are, and --positive overrides" {
    between "$(table 'x .y' '1 10' '-1 9' | kp svm | values .pred | cut -d ' ' -f 1)" 0.1 2
    between "$(table 'x .y' '1 yes' '-1 no' | kp svm | values .pred | cut -d ' ' -f 1)" 0.1 2
    equal "$(table 'x .y' '1 yes' '2 no' '3 NA' | kp split --positive no | values .y)" '0 1 NA'
    table 'x .y' '1 yes' '2 no' | refuses 1 "label 'maybe'" kp split --positive maybe
}

@test "labels that differ only in case or spaces are refused" {
    printf 'x\t.y\t.pred\n1\tÉté\t1\n2\tété \t1\n3\tno\t1\n' > in.tsv
    for tool in svm score 'split --stratify' 'split --positive Été'; do
        read -ra words <<< "$tool"
        refuses 1 'only in case or spaces' kp "${words[@]}" < in.tsv
    done
}

@test "a row with no target is predicted, but neither fitted nor scored" {
    table 'x .y' '0 1' '1 3' '2 5' '10 NA' | says '1 row has no target' kp linear > out.tsv
    near "$(values .pred < out.tsv)" '1 3 5 21' 1e-12
    equal "$(says '1 row has no target' kp score < out.tsv | fact n)" 3
}

@test "stderr is silent off a terminal, and a long fit draws a bar on one" {
    kp synth blobs --rows 20000 > in.tsv
    kp pegasos --lambda 0.1 --epochs 5 < in.tsv 2> err > /dev/null
    [ ! -s err ]
    for seconds in 2 8 30; do # a busy machine may need longer to get that far
        script -qec "timeout --foreground $seconds kp pegasos --epochs 100000 --input in.tsv" bar > /dev/null < /dev/null || true
        ! grep -q '% stepping' bar || break
    done
    grep -q '% stepping' bar
    script -qec 'timeout --foreground 1 kp pegasos --epochs 100000 --input in.tsv --quiet' quiet > /dev/null < /dev/null || true
    equal "$(grep -c stepping quiet)" 0
}

@test "more threads than OpenBLAS was built for give the same fit" {
    quantities > in.tsv
    kp krr --threads 1 < in.tsv > one.tsv
    kp krr --threads 1000 < in.tsv > many.tsv
    agree .pred one.tsv many.tsv 1e-10
}

@test "kp lists every tool, and each has help whose example runs" {
    unsanitized
    for source in "$ROOT"/tools/cmd/*.c; do
        tool=$(basename "$source" .c)
        [[ $tool != kp && ($tool != trees || $TREES) ]] || continue
        [[ $(kp) == *"  $tool "* && $(kp "$tool" --version) == kernelpipe\ * ]]
        bash -euo pipefail -c "$(kp "$tool" --help | tail -n 1)" > out.tsv
        between "$(wc -l < out.tsv)" 2 1e6
    done
}

@test "a hint names only what is near" {
    refuses 2 "unknown option '--by-time'; --help" kp standardize --by-time date
    refuses 2 'nearest is --lambda' kp krr --lamdba 1
    refuses 2 'nearest is --skip-after-header' kp from-csv --skip-after 1
    refuses 2 "unknown tool 'cluster'; kp alone" kp cluster
    table 'area price(EUR)' '1 2' > in.tsv
    refuses 1 "nearest name is 'price.EUR.'" kp split --target price < in.tsv
    refuses 1 "the table has 'area', 'price.EUR.'$" kp split --target cost < in.tsv
}

@test "TSV as a spreadsheet saves it draws a warning where it may be misread" {
    printf 'a\tb\n1\tx\n\t\n2\ty\n' | says 'warning: line 3 has only tabs.*from-csv' kp split
    table '"a" "b"' '1 "x"' '2 "y"' | says 'warning: line 1 has its names in quotes.*from-csv' kp split
    printf 'a\t"b"\n\tx\n1\t\n' | is_silent kp split
    table town Leeds Ｌｅｅｄｓ York | says "warning: column 'town'.*Ｌｅｅｄｓ" kp encode
}
