#!/usr/bin/env bash
# race.sh METHOD FUNCTION: a row for each seed, with its regret and its processor seconds a round.
# The method is suggest or botorch, and both start from the same random runs.
set -euo pipefail
shopt -s inherit_errexit
method=$1 name=$2 here=${0%/*}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
runs=$work/runs.tsv
export OMP_NUM_THREADS=1

case $name in
branin) random=5 rounds=25 batch=1 ;;
hartmann6) random=12 rounds=12 batch=4 ;;
noisy-hartmann3) random=8 rounds=16 batch=2 ;;
esac

objective() {
    awk -f "$here/objective.awk" -v name="$name" "$@"
}

# Each of these takes COUNT and SEED, writes $runs.next, and prints its processor seconds.
by_suggest() {
    local TIMEFORMAT='%3U %3S' wanted=(--count "$1") ranges
    [[ $1 != best ]] || wanted=(--best)
    ranges=$(sed -n '1s/\t\.y.*/\t/; 1s/\t/=0:1,/gp' "$runs")
    { time kp suggest --range "${ranges%,}" --minimize "${wanted[@]}" --seed "$2" --quiet < "$runs" > "$runs.next" 2>&3; } 3>&2 2>&1 |
        awk '{ print $1 + $2 }'
}

by_botorch() {
    local seconds
    echo "$runs $1 $2" >&"${COPROC[1]}"
    read -r seconds <&"${COPROC[0]}"
    echo "$seconds"
}

printf 'function\tmethod\tseed\tregret\tseconds\n'
if [[ $method == botorch ]]; then
    "$PYTHON" -c 'import botorch' 2> /dev/null || { echo "no peer for $name: see $here/README.md" >&2 && exit; }
    coproc "$PYTHON" "$here/botorch_loop.py"
fi
for seed in ${SEEDS:-1 2 3 4 5 6 7 8 9 10}; do
    objective -v seed=$((1000 * seed)) -v random="$random" > "$runs"
    for ((round = 1; round <= rounds; round++)); do
        "by_$method" "$batch" "$seed"
        objective -v seed=$((1000 * seed + round)) < "$runs.next" >> "$runs"
    done > "$work/seconds"
    if [[ $name == noisy-* ]]; then # the truth is hidden, so the method must pick
        "by_$method" best "$seed" > /dev/null
        regret=$(objective < "$runs.next" | awk '{ print $NF }')
    else
        regret=$(awk 'NR == 2 || NR > 2 && $NF < least { least = $NF } END { print least }' "$runs")
    fi
    printf '%s\t%s\t%s\t%.4g\t%.4g\n' "$name" "$method" "$seed" "$regret" "$(awk '{ total += $1 } END { print total / NR }' "$work/seconds")"
done
