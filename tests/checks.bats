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

@test "is_silent fails on a message, a silent failure, and no output" {
    equal "$(is_silent echo 3)" 3
    for command in 'echo 3; echo warning >&2' 'echo 3; exit 1' 'echo 3; kill -KILL $$' true; do
        run ! is_silent bash -c "$command"
        equal "$(is_silent bash -c "$command")" ''
    done
}

@test "same_output fails where the two differ, or either fails or prints nothing" {
    same_output 'echo 1.5' 'echo 1.5 | cat'
    same_output 'echo 1.5' 'echo 1.51' 0.02
    run ! same_output 'echo 1.5' 'echo 1.51'
    run ! same_output 'echo 1.5' 'echo 1.6' 0.02
    for broken in 'echo 1; false' 'false | echo 1'; do
        run ! same_output "$broken" 'echo 1'
        run ! same_output 'echo 1' "$broken"
    done
    run ! same_output true true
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

# fails_at_each LIMITS VALUE: sets every cell that those limits hold to an awk expression in low,
# high and what, and expects each of them to fail.
fails_at_each() {
    copy_results
    while read -r name; do
        # shellcheck disable=SC2016
        awk -v OFS='\t' -v name="$name" -f "$ROOT/experiments/lib/rows.awk" -f <(echo '
            function nudge(x) { return 1e-9 * (x < 0 ? -x : x) + 1e-30 }
            FNR == NR { if ($1 == name) limits[$0]; next }
            FNR == 1 { for (c = 1; c <= NF; c++) column[$c] = c }
            FNR > 1 {
                split($0, cell, FS)
                for (line in limits) {
                    split(line, limit, FS)
                    what = limit[1] " " limit[2] " " limit[3]; low = limit[4] + 0; high = limit[5] + 0
                    if (matches(cell, column, limit[2]))
                        $column[limit[3]] = sprintf("%.17g", '"$2"')
                }
            }
            { print }') "$1" "$ROOT/results/$name" > "results/$name"
    done < <(cut -f 1 "$1" | sort -u)
    check > verdict && return 1
    equal "$(grep -c '^FAILED.* outside' verdict)" "$(wc -l < "$1")"
}

@test "each limit of make check fails on a value just below it, and just above" {
    tail -q -n +2 "$ROOT"/experiments/*/expected.tsv > limits
    copy_results
    check
    fails_at_each limits 'low - nudge(low)'
    fails_at_each limits 'high + nudge(high)'
}

@test "each limit on a score fails on one that only a leak of the labels could give" {
    grep -hE '(auc|accuracy|rmse|coverage95)\s' "$ROOT"/experiments/*/expected.tsv > limits
    fails_at_each limits 'what ~ /versus/ ? -0.2 : what ~ /rmse/ ? 0.3 : what ~ /auc/ ? 0.9 : 0.99'
}

@test "make check fails when the README and the results disagree" {
    for edit in 'repeats-summary 2 4 0.5' 'repeats-summary 2 9 3' 'repeats-summary 3 10 gp-full' 'bench-summary 2 3 99' 'bench 4 4 NaN'; do
        read -r name line column value <<< "$edit"
        copy_results
        check STUDIES=calibration
        sed -i "${line}s/[^\t]*/$value/$column" "results/$name.tsv"
        run ! check STUDIES=calibration
        [[ $output == *"FAILED $name.tsv"* ]]
    done
}

@test "each fuzz target has a first input that it accepts" {
    # shellcheck source=tests/fuzz/targets.bash
    . "$ROOT/tests/fuzz/targets.bash"
    for target in "${TARGETS[@]}"; do
        mkdir "$target"
        fuzz_seeds "$target" "$target" "$KP_BUILD"
        accepted=0
        for input in "$target"/*; do
            fuzz_command "$target" "$KP_BUILD" "$input"
            ! "${command[@]}" > /dev/null || accepted=$((accepted + 1))
        done
        echo "$target"
        between "$accepted" 1 100
    done
}

# The lines that compare two commands, or one's messages with nothing, and so pass if they all fail.
toothless_checks() {
    grep -HnE -e '(^|[;&|] |  |do )(cmp|diff|same_table) +(-[^ ]+ +)*<\(.*\) +<\(' -e "2>&1( +> */dev/null)?\)\" +(''|\"\")" \
        -e 'equal "\$\([^"]*\<kp [^"]*\)" +"\$\([^"]*\<kp ' "$@" || (($? == 1))
}

@test "no test passes because both of its sides fail" {
    toothless_checks --exclude=checks.bats "$ROOT"/tests/*.bats > found
    equal "$(cat found)" ''
    cat > bad.bats << 'END'
    cmp <(kp a) <(kp b)
    for x in y; do diff -u <(kp a | sort) <(kp b); done
    same_table <(kp a) <(kp b) 0.1
    equal "$(kp a 2>&1 > /dev/null)" ''
    equal "$(kp a | kp b)" "$(kp c)"
END
    equal "$(toothless_checks bad.bats | wc -l)" 5
}
