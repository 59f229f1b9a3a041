#!/usr/bin/env bash
# bench.sh BUILD RESULTS: times each job beside its peer.
# Fails if an answer differs from the peer's. A missed target is only reported.
set -euo pipefail
shopt -s inherit_errexit
build=$1 results=$2 stages=$2/stages
floors=$build/programs/experiments/bench/floors

# shellcheck source=experiments/bench/timing.sh
source "${0%/*}/timing.sh"
# shellcheck source=experiments/bench/jobs.sh
source "${0%/*}/jobs.sh"

# require_agreement JOB PEER DIFFERENCE TOLERANCE. To awk, nan and inf would be variables that hold 0.
require_agreement() {
    [[ $3 =~ ^[0-9] ]] && (($(calculate "($3 <= $4)"))) && return
    echo "bench: $1 differs from $2 by $3, above $4" >&2
    return 1
}

# peer JOB: its seconds, megabytes and difference from $work/out.tsv.
peer() {
    local status=0
    "$PYTHON" experiments/bench/peer.py "$1" "$work/out.tsv" || status=$?
    if ((status == 3 || status == 127)); then
        echo "no peer for $1: see experiments/bench/README.md" >&2
        row NaN NaN NaN
    elif ((status != 0)); then
        return "$status"
    fi
}

# compare JOB PEER TARGET TOLERANCE INPUT COMMAND...
compare() {
    local job=$1 name=$2 target=$3 tolerance=$4 ours theirs ratio=NaN
    shift 4
    ours=$(timed "$@")
    if [[ $name == dpotrf ]]; then
        theirs=$(row "$("$floors" dpotrf 14448 | cut -f 1)" NaN NaN)
    else
        theirs=$(peer "$job")
    fi
    [[ $theirs == NaN* || $tolerance == NaN ]] || require_agreement "$job" "$name" "${theirs##*$'\t'}" "$tolerance"
    [[ $theirs == NaN* ]] || ratio=$(calculate "${theirs%%$'\t'*} / ${ours%%$'\t'*}")
    row "$job" "$name" "$ours" "$theirs" "$ratio" "$target"
}

# along_cost JOB INPUT COMMAND...: a grid of costs, against cross-validating each alone. Those
# runs are not charged for reading, refitting and writing, except for the winner's.
along_cost() {
    local job=$1 input=$2 ours best cost folded plain apart=0 difference
    shift 2
    ours=$(timed "$input" "$@" --cost "$costs" --grid "$work/grid.tsv" --quiet)
    best=$(tail -n +2 "$work/grid.tsv" | sort -s -k 2,2gr | awk 'NR == 1 { print $1 }')
    : > "$work/apart.tsv"
    for cost in ${costs//,/ }; do
        folded=$(timed "$input" "$@" --cost "$cost" --cv 5 --grid "$work/one.tsv" | cut -f 1)
        plain=0
        [[ $cost == "$best" ]] || plain=$(timed "$input" "$@" --cost "$cost" | cut -f 1)
        apart+=" + $folded - $plain"
        tail -n +2 "$work/one.tsv" >> "$work/apart.tsv"
    done
    difference=$(tail -n +2 "$work/grid.tsv" | paste - "$work/apart.tsv" |
        awk '/NaN/ { failed = 1 } { d = ($2 - $NF) ^ 2; most = d > most ? d : most }
            END { printf failed ? "NaN" : "%.2g", sqrt(most) }')
    require_agreement "$job" separate-fits "$difference" 0.002
    row "$job" separate-fits "$ours" "$(calculate "$apart")" NaN "$difference" "$(calculate "($apart) / ${ours%%$'\t'*}")" 2.5
}

# whole_study SET: against one cross-validated fit of `auto`, on the same train rows.
whole_study() {
    local ours one
    for_study "$1"
    ours=$(timed "$work/in.tsv" kp "${study[@]}")
    one=$(timed "$work/study/stages/split.tsv" kp gp --kernel auto --cv 5 "${@:2}")
    row "study-$1" one-auto-cv "$ours" "$one" NaN "$(calculate "${one%%$'\t'*} / ${ours%%$'\t'*}")" 0.25
}

# GpGp's RMSE on this field is 0.1043.
check_field() {
    kp score < "$work/out.tsv" | awk '$1 == "rmse" && $2 <= 0.1053 || $1 == "coverage95" && $2 >= 0.94 && $2 <= 0.96 { good++ }
        END { exit good != 2 }' && return
    echo "bench: the field's RMSE is above 0.1053, or its coverage is not within 0.01 of 0.95" >&2
    return 1
}

against_peers() {
    row job peer seconds megabytes peer_seconds peer_megabytes difference ratio target
    compare svm oneDAL 2 0.02 "$credit.tsv" kp svm --cost 1 --gamma 0.02
    compare svr oneDAL 2 0.02 "$california.tsv" kp svr
    compare krr KernelRidge 10 1e-6 "$california.tsv" kp krr --gamma 0.125 --lambda 0.1
    compare krr-grid GridSearchCV 10 1e-6 "$california-sample.tsv" \
        kp krr --gamma 0.02,0.05,0.125,0.25,0.5 --lambda 0.01,0.05,0.1,0.3,1
    compare gp GaussianProcessRegressor 8 0.005 "$california-sample.tsv" kp gp
    compare gp-classify GaussianProcessClassifier 4 0.005 "$credit-sample.tsv" kp gp --classify
    sample 5000 "$california.tsv"
    compare gp-ard-sd GPyTorch 10 0.005 "$work/in.tsv" kp "${ard[@]}" --report "$work/report.tsv"
    compare gp-ard dpotrf 0.5 NaN "$california.tsv" kp gp --kernel matern12 --ard --mean-only
    compare gp-ard-neighbors dpotrf 0.5 NaN "$california.tsv" kp gp --kernel matern12 --ard --neighbors 30
    field 100000
    compare gp-neighbors dpotrf 1.16 NaN "$work/in.tsv" kp "${vecchia[@]}"
    check_field
    friedman 100000
    compare krr-centers Nystroem+Ridge 8 0.005 "$work/in.tsv" kp "${nystrom[@]}"
    compare svm-narrow oneDAL 4 0.02 "$credit.tsv" kp svm --gamma 1 --cost 10
    compare svm-costly oneDAL 4 0.02 "$credit.tsv" kp svm --gamma 0.05 --cost 100
    compare svr-costly oneDAL 4 0.02 "$california.tsv" kp svr --gamma 0.5 --cost 10
    if suite_table spam; then
        compare svm-spam oneDAL 4 0.02 "$work/in.tsv" kp svm --gamma 0.02 --cost 10
        along_cost svm-grid-spam "$work/in.tsv" kp svm --gamma 0.02
    fi
    if suite_table letter; then
        compare svm-letter oneDAL 4 0.002 "$work/in.tsv" kp svm --gamma 0.25 --cost 10
        along_cost svm-grid-letter "$work/in.tsv" kp svm --gamma 0.25
        compare multinomial LogisticRegression 5 1e-9 "$work/in.tsv" kp linear --loss logistic --cost 1 --report "$work/report.tsv"
    fi
    compare pegasos SGDClassifier 2 0.001 "$credit.tsv" kp pegasos --lambda 1e-4 --epochs 40 --report "$work/report.tsv"
    million
    compare auto-million CatBoost 1 0 "$work/in.tsv" kp gp --kernel auto
    whole_study california
    whole_study credit --classify
}

gflops=$("$floors" dgemm 3000 | cut -f 2)
against_peers > "$work/bench.tsv"
{
    "$build/programs/experiments/lib/versions"
    "$PYTHON" experiments/bench/peer.py versions || true
    row cpu "$(lscpu | awk -F ': +' '/^(Model name|CPU family|Model):/ { printf "%s%s %s", n++ ? ", " : "", n == 1 ? "" : tolower($1), $2 }' | xargs)"
    row cores "$(nproc)"
    row dgemm_gflops "$gflops"
} > "$work/bench-machine.tsv"

awk -f experiments/bench/summary.awk "$work/bench.tsv" > "$work/bench-summary.tsv"

for table in bench bench-summary bench-machine; do
    cp "$work/$table.tsv" "$results/$table.tsv"
done
awk -F '\t' 'NR > 1 && $8 != "NaN" { print $1 ": " $8 " times " $2 ($8 < $9 ? ", short of " : ", target ") $9 }' "$results/bench.tsv"
