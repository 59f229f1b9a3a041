#!/usr/bin/env bash
# scaling.sh BUILD RESULTS: time and memory against rows, and one rank against two.
set -euo pipefail
shopt -s inherit_errexit
build=$1 results=$2 stages=$2/stages

# shellcheck source=experiments/bench/timing.sh
source "${0%/*}/timing.sh"
# shellcheck source=experiments/bench/jobs.sh
source "${0%/*}/jobs.sh"

# scale JOB ROWS COMMAND...: on $work/in.tsv.
scale() {
    local ours
    ours=$(timed "$work/in.tsv" "${@:3}")
    row "$1" "$2" 1 "$(nproc)" "$ours"
}

against_rows() {
    for rows in 2100 6600 21000; do
        kp split --sample $rows --stratify < "$credit.tsv" | keep .set 'train|test' > "$work/in.tsv"
        scale svm $rows kp svm --gamma 0.02
    done
    for rows in 1444 4570 14448; do
        sample $rows "$california.tsv"
        scale svr $rows kp svr
        scale gp-ard $rows kp gp --kernel matern12 --ard --mean-only
    done
    cp "$credit.tsv" "$work/in.tsv"
    scale gp-classify-neighbors 21000 kp gp --classify --neighbors 30
    for rows in 10000 100000 1000000; do
        field $rows
        scale gp-neighbors $rows kp "${vecchia[@]}"
    done
    for rows in 10000 30000 100000; do
        friedman $rows
        scale krr-exact $rows kp "${exact[@]}"
    done
    for rows in 100000 300000 1000000; do
        friedman $rows
        scale krr-centers $rows kp "${nystrom[@]}"
    done
    mv "$work/out.tsv" "$work/in.tsv"
    scale score 1000000 kp score
    scale standardize 1000000 kp standardize
    scale split 1000000 kp split --test 0.2
    for rows in 100000 1000000; do
        kp synth friedman --rows $rows --seed 1 > "$work/old.tsv"
        kp synth friedman --rows $rows --seed 2 > "$work/in.tsv"
        scale drift $rows kp drift --against "$work/old.tsv"
        scale drift-each $rows kp drift --against "$work/old.tsv" --each
    done
}

# ranks JOB ROWS COMMAND...: one rank, then two. The memory is that of the largest process.
ranks() {
    local job=$1 rows=$2 ours
    shift 2
    friedman "$rows"
    for count in 1 2; do
        ours=$(timed "$work/in.tsv" experiments/lib/loopback-mpirun.sh $count "$build/mpi/bin/kp" "$@" --threads 1)
        row "$job" "$rows" $count 1 "$ours"
    done
}

against_ranks() {
    if [[ ! -x $build/mpi/bin/kp ]] || ! experiments/lib/loopback-mpirun.sh 1 true; then
        echo "no MPI jobs: they need Open MPI and a private network namespace" >&2
        return
    fi
    ranks mpi-centers 100000 "${nystrom[@]}"
    ranks mpi-exact 30000 "${exact[@]}"
}

{
    row job train_rows ranks threads seconds megabytes
    against_rows
    against_ranks
} > "$work/scaling.tsv"
cp "$work/scaling.tsv" "$results/bench-scaling.tsv"
