#!/usr/bin/env bash
# quantiles.sh FOLDER PEER: a row for the deciles in FOLDER/auto.tsv, beside a peer's pinball loss.
set -euo pipefail
shopt -s inherit_errexit
task=regress folder=$1 peer=$2

# shellcheck source=experiments/lib/scoring.sh
source "${0%/*}/../lib/scoring.sh"

scores=$(score auto)
pinball=$(fact pinball <<< "$scores")
ratio=$(awk -v ours="$pinball" -v peer="$peer" 'BEGIN { printf "%.3f", ours / peer }')
gap=$(score auto --curve quantiles | pick level below observed |
    awk 'NR > 1 { gap = $1 < $2 ? $2 - $1 : $1 - $3; if (gap > most) most = gap } END { printf "%.3f", most }')

row rows pinball catboost ratio gap coverage seconds
row "$(count_rows split)" "$pinball" "$peer" "$ratio" "$gap" "$(fact coverage <<< "$scores")" "$(cost auto seconds)"
