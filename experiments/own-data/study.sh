#!/usr/bin/env bash
# study.sh BUILD SEED TEST: `make study`, which is `kp study` with its settings from the environment.
set -euo pipefail
build=$1 seed=$2 test=$3

# The options that a setting of the same name gives: COST_RATIO for --cost-ratio.
OPTIONS='target ignore categorical by-time group weight exposure loss models minutes task positive transform level cost-ratio date-format encoding delimiter decimal comment missing skip skip-after-header skip-footer'

stop() {
    echo "study: $1" >&2
    exit 2
}

from_home() {
    if [[ $1 == \~/* ]]; then echo "$HOME${1#\~}"; else printf '%s\n' "$1"; fi
}

# A message's flags, as Make's settings.
as_settings() {
    sed -uE 's/--(out|'"${OPTIONS// /|}"')\b/\U\1\E=/g
        s/AFTER-HEADER/AFTER_HEADER/g; s/(SKIP|COST|DATE|BY)-(FOOTER|RATIO|FORMAT|TIME|AFTER)/\1_\2/g; s/= (1|0|point|comma|blank|class|regress|count|squared)\b/=\1/g; s/= %/=%/g; s/--no-header/HEADER=no/; s/--header/HEADER=yes/
        s/--pad/PAD=yes/; s/--random/SPLIT=random/; s/--test\b/TEST=/'
}

[[ ${CSV:-} && ${TARGET:-} ]] || stop "name the file and the column, as in: make study CSV=houses.csv TARGET=price"
csv=$(from_home "$CSV")
name=$(basename -- "$csv" | paste -sd ' ' | LC_ALL=C sed 's/\.[^.]*$//; s/[^A-Za-z0-9]\+/-/g; s/^-//; s/-$//' | cut -c 1-40)
out=$(realpath -m -- "$(from_home "${OUT:-results/own/${name:-data}}")")
case $out/ in
"$(pwd -P)"/results/own/*) ;;
"$(pwd -P)"/results/* | "$(pwd -P)"/plots/*) stop "OUT is among the committed results; choose another" ;;
esac

flags=("--input=$csv" "--out=$out" "--seed=$seed")
[[ $test == 0.3 ]] || flags+=("--test=$test") # the default leaves a table its own .set
for option in $OPTIONS; do
    setting=${option^^} && setting=${setting//-/_}
    [[ -z ${!setting:-} ]] || flags+=("--$option=${!setting}")
done
case ${HEADER:-} in yes) flags+=(--header) ;; no) flags+=(--no-header) ;; esac
[[ ${PAD:-} != yes ]] || flags+=(--pad)
[[ ${SPLIT:-} != random ]] || flags+=(--random)

{ "$build/bin/kp" study "${flags[@]}" 2>&1 >&3 | as_settings >&2; } 3>&1 |
    awk -F '\t' '{ printf "%-16s %10s  %-10s %10s %10s %10s\n", $2, $3, $4, $5, $6, $7 }'
