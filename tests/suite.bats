# The suite's arithmetic, and its way with missing tables. Nothing here needs R or Python.
# shellcheck disable=SC2016
load helpers

SUITE=$ROOT/experiments/suite

@test "the summary floors each ratio at 0.7, and counts a tie with the wins" {
    table 'table model ratio seconds cpu_seconds' 'a auto 0.1 1 2' 'a blend 0.5 NaN 7' 'b auto 1 2 3' 'c auto 2.8 3 4' |
        awk -v against=trees -v processor=chip -f "$SUITE/summary.awk" > summary.tsv
    same_output 'tail -n +2 summary.tsv' "table 'auto trees 3 1.25146 2 2.8 c 6 9 chip' 'blend trees 1 0.7 1 0.5 a NaN 7 chip'" 1e-5
}

# fitted MODEL WRONG: a fit to three classes, with the first WRONG of its 30 rows mistaken.
fitted() {
    awk -v wrong="$2" -v OFS='\t' 'BEGIN {
        print ".y", ".pred", ".class"
        for (i = 0; i < 30; i++) print "c" i % 3, 0.5, "c" (i + (i < wrong)) % 3
    }' > "$1.tsv"
    table 'name value' 'seconds 1' 'cpu_seconds 2' 'threads 2' > "$1.time.tsv"
    table 'name value' 'seconds 3' 'cpu_seconds 4' 'threads 2' 'version 9' 'depth 1' 'trees 20' > "$1.report.tsv"
}

@test "a model is held against the better rival, and a pick at an edge is marked" {
    fitted auto 3 && fitted catboost 15 && fitted lightgbm 12 && fitted xgboost-tuned 18
    table 'depth trees' '1 10' '1 20' '2 40' > xgboost-tuned.grid.tsv
    "$SUITE/compare.sh" multiclass . 'catboost lightgbm' 'auto xgboost-tuned catboost' > rows.tsv
    equal "$(values against < rows.tsv)" 'lightgbm lightgbm lightgbm'
    near "$(values ratio < rows.tsv) $(values difference < rows.tsv)" '0.25 1.5 1.25 -0.3 0.2 0.1' 1e-6
    between "$(keep model auto < rows.tsv | values low)" -0.6 -0.31
    between "$(keep model auto < rows.tsv | values high)" -0.29 0
    equal "$(values seconds < rows.tsv)" '1 NaN 3'
    equal "$(values settings < rows.tsv)" 'NaN depth 1, 20 trees version 9'
    table 'depth trees' '1 10' '2 20' > xgboost-tuned.grid.tsv
    "$SUITE/compare.sh" multiclass . xgboost-tuned xgboost-tuned | grep -q 'at an edge$'
}

@test "an update holds new fits against the committed rival, and keeps no time of another run" {
    fitted auto 3
    "$SUITE/compare.sh" multiclass . '' auto | label table a > new.tsv
    { head -n 1 new.tsv && table 'a multiclass 30 auto 0.6 catboost 1.5 0.2 0.1 0.3 NaN NaN 7 8 2 NaN' \
        'a multiclass 30 catboost 0.4 catboost 1 0 0 0 NaN NaN 5 6 2 v9'; } > committed.tsv
    same_output 'awk -f "$SUITE/update.awk" new.tsv committed.tsv | tail -n +2' \
        "table 'a multiclass 30 auto 0.1 catboost 0.25 -0.3 NaN NaN NaN NaN 1 2 2 NaN' \
            'a multiclass 30 catboost 0.4 catboost 1 0 0 0 NaN NaN NaN NaN 2 v9'" 1e-9
}

@test "tables that cannot be had are skipped, and the committed results stay" {
    needs_trees
    unsanitized
    copy_tree
    echo committed > results/suite.tsv
    make suite package_groups= > log
    equal "$(grep -c "put Debian's r-cran-[a-z0-9]*_\*.deb in DATA_DIR" log)" 14
    equal "$(cat results/suite*)" committed
    run ! make suite package_groups= STRICT=1
    [[ $output == *'data is missing'*r-cran-spdata* ]]
}
