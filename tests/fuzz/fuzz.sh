#!/usr/bin/env bash
# fuzz.sh BUILD SECONDS: runs AFL++ on each parser for that long, and fails on a crash or a hang.
set -euo pipefail
build=$1 seconds=$2
# shellcheck source=tests/fuzz/targets.bash
. tests/fuzz/targets.bash

export AFL_SKIP_CPUFREQ=1 AFL_I_DONT_CARE_ABOUT_MISSING_CRASHES=1 AFL_NO_AFFINITY=1 AFL_NO_UI=1
export OMP_NUM_THREADS=1

# seed TARGET FOLDER
seed() {
    case $1 in
    csv)
        printf 'Title\n"";a;"b c"\n1;1.234,5 €;"x\n""y"""\n2;NA;z\n' > "$2/european"
        printf 'a,b\r\n1,"1,200.5",3\r\n2,4%%,5\r\n3,,\r\n' > "$2/row-names"
        ;;
    csv-blank) printf '# note\n"x"  "y z"\n"A" 3"\t-9.0\n"B" NA ""\n' > "$2/aligned" ;;
    libsvm) printf '# note\r\n+1 qid:2 1:0.7 12:1e-3 # c\n\n-1\n2 3:1\t2:5' > "$2/pairs" ;;
    tsv-blend)
        printf '.y\t.a.pred\t.a.cv\t.a.sd\t.a.cv_sd\t.b.pred\t.b.cv\n1\t1\t2\t1\t1\t0\t0\n2\t2\t1\t1\t2\t3\t3\n4\t3\t3\t1\t1\t5\t4\n' > "$2/values"
        printf '.y\t.a.pred\t.a.cv\t.a.prob\t.a.cv_prob\nn\t-1\t-1\t0\t0.2\ny\t1\t1\t1\t0.7\n' > "$2/two"
        printf '.y\t.a.pred\t.a.cv\t.a.class\t.a.prob=1\t.a.prob=2\t.a.prob=3\t.a.cv_prob=1\t.a.cv_prob=2\t.a.cv_prob=3\n' > "$2/three"
        printf '%s\t1\t1\t1\t1\t0\t0\t0.5\t0.5\t0\n' 1 2 3 >> "$2/three"
        ;;
    tsv-*)
        printf 'x\t.y\t.pred\t.prob\t.set\n1\t0\t-1\t0.2\ttrain\n2.5\t1\t1e-3\t1\ttrain\n3\t0\t0\t0\ttrain\n4\t1\t2\t0.5\ttrain\n5\t1\t2\t0.5\ttest\n' > "$2/two"
        printf '\xef\xbb\xbfx\t.y\t.class\t.fold\r\n1\ta\tb\t1\r\n2\tb\tb\t2\r\n3\tÉ\ta\t1\r\n4\ta\ta\t2\r\n' > "$2/three"
        printf 'c\tx\t.y\t.pred\t.sd\nab\tNA\t1\t1\t1\n2 kg\t2\t2\t3\t1\nab\t1\t5\t3\t2\n' > "$2/values"
        ;;
    expression) printf '%s' 'rbf(x, "the day", length=(1, 2)) + (constant + rq(c, alpha~2)) * periodic(x, period=1e-1) * poly(degree=2)' > "$2/all" ;;
    options) printf -- '--kernel poly --gamma=0.1,2e1 --degree 2,3 --no-center --ignore a,b' > "$2/words" ;;
    model-whole) cp tests/fixtures/models-v2/whole/*.fit "$2" ;;
    model-blend) cp tests/fixtures/models-v2/blend/*.model "$2" ;;
    model-*) cp tests/fixtures/models-v*/"${1#model-}"*.model --backup=numbered "$2" ;;
    esac
}

status=0
targets=(csv csv-blank libsvm tsv-{encode,split,score,linear,auto,blend,conformal} options expression model-{encode,standardize,linear,svm,gp,gam,blend,whole})
[[ -z ${FUZZ_TARGETS:-} ]] || read -ra targets <<< "$FUZZ_TARGETS"
for target in "${targets[@]}"; do
    folder=$build/runs/$target
    rm -rf "$folder"
    mkdir -p "$folder/seeds"
    seed "$target" "$folder/seeds"
    fuzz_command "$target" "$build" @@
    afl-fuzz -V "$seconds" -m none -t 5000 -i "$folder/seeds" -o "$folder" -- "${command[@]}" > "$folder/log" 2>&1 ||
        { tail "$folder/log" && exit 1; }
    found=$(find "$folder"/default/{crashes,hangs} -name 'id:*')
    echo "$target: $(awk '$1 == "execs_done" { print $3 }' "$folder/default/fuzzer_stats") runs${found:+, and these faults:}"
    [[ -z $found ]] || { echo "$found" && status=1; }
done
exit "$status"
