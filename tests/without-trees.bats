# Where XGBoost is missing or too old, in a copy of the tree.
load helpers

export OMP_NUM_THREADS=1 # the fits are too small to share

setup_file() {
    [[ -z ${KP_SANITIZED:-} ]] || return 0
    cd "$BATS_FILE_TMPDIR" && mkdir tree && cd tree && copy_tree
    # A header like that of XGBoost 1.5, found before any other.
    mkdir -p old/xgboost
    printf 'typedef void *BoosterHandle;\ntypedef unsigned long bst_ulong;\n' > old/xgboost/c_api.h
    export C_INCLUDE_PATH=$PWD/old
    unset XGBOOST
    make -j 2 tools 2> ../notice > /dev/null
}

setup() {
    unsanitized
    set -o pipefail
    cd "$BATS_FILE_TMPDIR/tree" || return
}

@test "the other tools build and install, and kp says why trees is absent" {
    grep -q 'trees is not built.*XGBoost 1.6' ../notice
    make install PREFIX="$BATS_TEST_TMPDIR" > /dev/null
    for kp in build/bin/kp "$BATS_TEST_TMPDIR/bin/kp"; do
        refuses 1 'trees is not built.*XGBoost 1.6' "$kp" trees
        [[ $("$kp") == *"trees        not built"* ]]
        near "$(table 'x .y' '0 1' '1 3' '2 5' | "$kp" linear | values .pred)" '1 3 5' 1e-12
    done
    equal "$(find build/bin "$BATS_TEST_TMPDIR" -name '*trees*')" ''
}

@test "the committed rows of the tree models are kept, with a notice, but not for another split" {
    mkdir -p results/diabetes
    cp "$ROOT"/results/diabetes/{scoreboard,fits,provenance}.tsv results/diabetes
    tables=(results/diabetes/{scoreboard,fits,provenance}.tsv)
    make "${tables[@]}" > /dev/null
    [ -s results/stages/diabetes/models/gam.tsv ]
    for table in "${tables[@]}"; do
        grep -E 'forest|xgboost' "$table" | cmp - <(grep -E 'forest|xgboost' "$ROOT/$table")
    done
    [[ $(make -n all) == *"tree models were not fitted"*"are kept"* ]]
    make results/diabetes/scoreboard.tsv SEED=1 > /dev/null
    equal "$(pick model < results/diabetes/scoreboard.tsv | uniq | xargs)" 'model linear krr krr-tuned svr gp gam gp-auto'
    run ! make all STRICT=1 ALL_SETS=diabetes
    [[ $output == *"XGBoost 1.6"* ]]
}

@test "a study leaves out the tree models, and its report says so" {
    kp synth sine --rows 60 | pick x1 .y=y > sine.tsv
    make study CSV=sine.tsv TARGET=y OUT=out > /dev/null
    equal "$(pick model < out/scoreboard.tsv | uniq | xargs)" 'model linear krr-tuned gp-full gam gp-auto baseline'
    grep -q 'no tree models' out/README.md
}
