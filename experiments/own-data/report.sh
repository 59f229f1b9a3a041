#!/usr/bin/env bash
# report.sh RESULTS SET MODEL:INPUT:TOOL...: writes the README of a study of one's own data.
set -euo pipefail
results=$1 set=$2 figures=$1/plots link=plots
shift 2
# shellcheck source=experiments/lib/report.sh
. experiments/lib/report.sh

about() {
    sed -n "$1p" "$results/stages/$set/about.tsv" | cut -f 2 | markdown text
}

printf '# Predicting %s from %s\n\n' "$(about 3)" "$(about 2)"
printf 'Task: %s. Every model was tuned and fitted on train rows alone. Picking the best of them\n' \
    "$(sed -n 2p "$results/stages/study.txt")"
printf 'by these test scores flatters it a little, and overlapping intervals are no ranking.\n\n'

if [[ -s $results/stages/notes ]]; then
    printf '## Read this first\n\n'
    markdown text < "$results/stages/notes" | sed 's/^/- /'
    echo
fi

printf '## Scoreboard\n\n'
figure scoreboard "Scoreboard"
set_sections "$set"

cat << 'END'
## Scoring new rows

Run one of these in this folder. The new file needs the same feature columns, and no target.
Give `from-csv` the same options for encoding and format as the study had.

```sh
END
for chain in "$@"; do
    IFS=: read -r model input tool <<< "$chain"
    case ${input%-sample} in
    z) prepare='kp encode --load models/encode.model | kp standardize --load models/standardize.model' ;;
    rank) prepare='kp encode --load models/encode.model | kp standardize --load models/standardize-rank.model' ;;
    marked) prepare='kp encode --load models/encode-marked.model' ;;
    esac
    platt=
    [[ $model == rbf-svm && -f $results/models/platt.model ]] && platt=" | kp platt --load models/platt.model"
    echo "kp from-csv < new.csv | $prepare | kp $tool --load models/$model.model$platt"
done
echo '```'
