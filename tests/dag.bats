# `make all` and `make check`, in a copy of the tree that has only the shipped data.
load helpers

setup_file() {
    [[ -z ${KP_SANITIZED:-} ]] || return 0
    cd "$BATS_FILE_TMPDIR" && mkdir tree && cd tree && copy_tree
    mkdir results/credit
    table 'dataset model train_rows metric value low high' 'credit gam 9 auc 0.7 0.6 0.8' > results/credit/scoreboard.tsv
    make -j 4 all > ../first.log
}

setup() {
    unsanitized
    set -o pipefail
    cp -a "$BATS_FILE_TMPDIR/tree" "$BATS_TEST_TMPDIR" && cd "$BATS_TEST_TMPDIR/tree" || return
}

rebuilt() {
    make "$@" | sed -n 's/^    > //p'
}

@test "it builds what it can, keeps a skipped set's results, and says what it skipped" {
    equal "$(pick dataset < results/scoreboard.tsv | uniq | xargs)" 'dataset breast-cancer credit diabetes'
    tail -n 3 "$BATS_FILE_TMPDIR/first.log" | grep -q 'credit: put credit-default.csv in DATA_DIR'
    grep -o '(\.\./plots/[^)]*' results/README.md | while read -r link; do [ -s "results/${link#(}" ]; done
    run ! make all STRICT=1
    [[ $output == *"data is missing"*cal_housing.data* ]]
}

@test "underscores in the report's labels stay text" {
    equal "$(printf '%s\n' 'a _b_ c' __a__ '(_a_)' a_b_c 'a\_b' | markdown text)" \
        "$(printf '%s\n' 'a \_b\_ c' '\_\_a\_\_' '(\_a\_)' a_b_c 'a\\\_b')"
}

@test "a second run does nothing" {
    rebuilt all > second.log
    [ ! -s second.log ]
    [[ $TREES ]] || return 0 # the notice is always due
    make -q all ALL_SETS='breast-cancer diabetes' || make all ALL_SETS='breast-cancer diabetes'
    make -q all ALL_SETS='breast-cancer diabetes'
}

@test "a serial run from nothing gives the same tables and figures as -j" {
    rm -r results/{stages,diabetes,breast-cancer,*.tsv,README.md} plots/*.png
    make all > /dev/null
    diff -r -x stages results "$BATS_FILE_TMPDIR/tree/results"
    diff -r plots "$BATS_FILE_TMPDIR/tree/plots"
}

@test "a changed tool or setting rebuilds what depends on it, and no more" {
    touch build/bin/svr
    equal "$(rebuilt results/scoreboard.tsv | grep models/ | xargs -n 1 basename | xargs)" 'svr.tsv svr.score.tsv'
    equal "$(rebuilt results/scoreboard.tsv 'regress.linear=kp linear --lambda 5' | grep models/ | xargs -n 1 basename | xargs)" 'linear.tsv linear.score.tsv'
    [[ $(rebuilt results/stages/diabetes/z.tsv SEED=1) == *split.tsv* ]]
}

@test "a stage's recorded command remakes it" {
    stage=results/stages/diabetes/models/krr-tuned.tsv
    mv $stage before.tsv
    bash $stage.cmd
    cmp $stage before.tsv
}

@test "the manual's audit of a stage gives what it shows" {
    awk '/^## / { here = /Auditing/ } /^```/ { inside = $0 == "```shell"; next } here && inside' "$ROOT/experiments/README.md" > audit.sh
    bash -euo pipefail audit.sh > audit.out
    equal "$(wc -l < audit.out)" 2
    grep -qxF "$(tail -n 1 audit.out)" "$ROOT/experiments/README.md"
    near "$(tail -n 1 audit.out | cut -d ' ' -f 2)" "$(keep model krr-tuned < results/diabetes/scoreboard.tsv | keep metric rmse | values value)" 1e-3
}

@test "a failed or killed stage leaves no table" {
    stage=results/stages/diabetes/models/linear.tsv
    run ! make $stage 'regress.linear=echo half; false'
    [ ! -e $stage ]
    run ! setsid -w make $stage 'regress.linear=echo half; kill -9 0; true'
    [ ! -e $stage ]
    [[ $(rebuilt $stage) == "$stage" ]]
}

@test "a data set is downloaded, unpacked and held to its checksum" {
    rm data/{credit,california}.mk
    tar -czf ../remote.tar.gz data/diabetes.tsv
    { sed 's/^diabetes\./remote./' data/diabetes.mk && echo "remote.url := file://$BATS_TEST_TMPDIR/remote.tar.gz" &&
        echo 'remote.member := data/diabetes.tsv'; } > data/remote.mk
    [[ $(make all ALL_SETS=remote OFFLINE=0 remote.url=file:///absent 2>&1) == *Skipped* && -z $(ls build/data) ]]
    make all ALL_SETS=remote OFFLINE=0 > /dev/null
    same_output 'cut -f 2- results/remote/scoreboard.tsv' 'cut -f 2- results/diabetes/scoreboard.tsv'
    mkdir 'my data'
    sed 's/$/\r/; s/^59\t/5.9e+01\t/' data/diabetes.tsv > 'my data/diabetes.tsv'
    [[ $(rebuilt results/stages/remote/split.tsv DATA_DIR='my data') == *split.tsv ]]
    sed -i '2s/^5.9/6.9/' 'my data/diabetes.tsv'
    run ! make results/stages/remote/split.tsv DATA_DIR='my data'
    [[ $output == *"not the expected data"* ]]
}

@test "make check passes, and fails on a wrong, NaN or missing value" {
    make check STUDIES=calibration RESULTS="$ROOT/results"
    mkdir other
    for edit in '2s/0$/1/' '2s/0$/NaN/' '/moons/d'; do
        cp "$ROOT"/results/calibration-*.tsv other
        sed -i "$edit" other/calibration-audit.tsv
        run ! make check STUDIES=calibration RESULTS=other
        [[ $output == *"FAILED calibration-audit.tsv"* ]]
    done
    run ! make check
    [[ $output == *"dataset=california model=krr metric=rmse] value is missing"* ]]
}

@test "a missing package is named" {
    sed -i 's/ nlopt.h$/ absent.h/' tools/packages.sh
    run ! make all
    [[ $output == *"missing packages: libnlopt-dev"*"make setup"* ]]
}
