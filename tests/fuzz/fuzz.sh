#!/usr/bin/env bash
# fuzz.sh BUILD SECONDS: runs AFL++ on each parser for that long, and fails on a crash or a hang.
set -euo pipefail
build=$1 seconds=$2
# shellcheck source=tests/fuzz/targets.bash
. tests/fuzz/targets.bash

export AFL_SKIP_CPUFREQ=1 AFL_I_DONT_CARE_ABOUT_MISSING_CRASHES=1 AFL_NO_AFFINITY=1 AFL_NO_UI=1
export OMP_NUM_THREADS=1

status=0
read -ra targets <<< "${FUZZ_TARGETS:-${TARGETS[*]}}"
for target in "${targets[@]}"; do
    folder=$build/runs/$target
    rm -rf "$folder"
    mkdir -p "$folder/seeds"
    fuzz_seeds "$target" "$folder/seeds" "$build"
    fuzz_command "$target" "$build" @@
    afl-fuzz -V "$seconds" -m none -t 5000 -i "$folder/seeds" -o "$folder" -- "${command[@]}" > "$folder/log" 2>&1 ||
        { tail "$folder/log" && exit 1; }
    found=$(find "$folder"/default/{crashes,hangs} -name 'id:*')
    echo "$target: $(awk '$1 == "execs_done" { print $3 }' "$folder/default/fuzzer_stats") runs${found:+, and these faults:}"
    [[ -z $found ]] || { echo "$found" && status=1; }
done
exit "$status"
