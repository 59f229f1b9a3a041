# The checks themselves: each is shown something wrong, and must fail.
load helpers

@test "near takes only lists of numbers" {
    near '1 -2.5e-3' $'1.01\n0' 0.02
    for actual in 1.1 '' '0 0' NaN -nan e - '?' $'0\n0'; do
        run ! near "$actual" 0 1
    done
    run ! near 0 0 ''
    run ! near 1e-200 0 0
}

@test "between takes one number and two limits" {
    between 0.5 0 '2 / 2'
    for actual in 1.1 -0.1 '' NaN '0 5' 0x; do
        run ! between "$actual" 0 1
    done
    run ! between -5 -9 NaN
    run ! between 0 '1.01 * nan' 1
}

@test "says passes nothing on without its message, as \$(...) loses its status" {
    equal "$(says absent echo 3)" ''
    equal "$(says there bash -c 'echo there >&2; echo 3')" 3
}

@test "same_table tells labels apart, and numbers beyond the tolerance" {
    table '.pred .class' '1 low' > expected.tsv
    same_table <(table '.pred .class' '1.0001 low') expected.tsv 0.001
    for row in '1 top' '1.01 low' 'NaN low' '1' '1 low 0' $'1 low\n1 low'; do
        run ! same_table <(table '.pred .class' "$row") expected.tsv 0.001
    done
    run ! same_table <(table '.pred .class') expected.tsv 0.001
}

@test "the largest difference between ridge and GP does not pass over a NaN" {
    for row in 'NaN 1' '1 nan' '1 '; do
        equal "$(table 'krr gp' '1 1' "$row" '2 2' | awk -f "$ROOT/experiments/ridge-gp/largest-difference.awk" | values largest_difference)" NaN
    done
}

@test "the benchmark stops at an answer that differs from its peer's, or is no number" {
    mkdir -p build/programs/experiments/bench results/stages/credit
    ln -s /bin/true build/programs/experiments/bench/floors
    classes > results/stages/credit/z.tsv
    for difference in 0.5 nan NaN inf ''; do
        printf '#!/bin/sh\nprintf "1\\t1\\t%s\\n"\n' "$difference" > peer && chmod +x peer
        run ! env PYTHON=./peer "$ROOT/experiments/bench/bench.sh" build results
        [[ $output == *"svm differs from oneDAL by $difference"* ]]
    done
}

# check MAKE-ARGUMENT...: `make check`, on the copy of the results in this folder.
check() {
    make -C "$ROOT" check RESULTS="$PWD/results" "$@"
}

copy_results() {
    tar -C "$ROOT" -c --exclude=stages --exclude=own results | tar -x
}

@test "make check fails on a score that only a leak of the labels could give" {
    copy_results
    sed -i -E 's/(\tauc\t)[^\t]*/\10.9/; s/(\trmse\t)[^\t]*/\10.3/' results/scoreboard.tsv
    sed -i -E '/^rmse/s/[^\t]*$/-0.2/' results/california/versus.tsv
    run ! check
    limits=$(cat "$ROOT"/experiments/*/expected.tsv | grep -cE '^scoreboard.*metric=(auc|rmse)|^california/versus')
    equal "$(grep -c '^FAILED.* outside' <<< "$output")" "$limits"
}

@test "make check fails when the README and the results disagree" {
    for edit in 'repeats-summary 2 4 0.5' 'repeats-summary 2 9 3' 'repeats-summary 3 10 gp-full' 'bench 2 8 99' 'bench 4 8 NaN'; do
        read -r name line column value <<< "$edit"
        copy_results
        check STUDIES=calibration
        sed -i "${line}s/[^\t]*/$value/$column" "results/$name.tsv"
        run ! check STUDIES=calibration
        [[ $output == *"FAILED $name.tsv"* ]]
    done
}
