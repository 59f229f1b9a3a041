#!/usr/bin/env bash
# study.sh BUILD SEED TEST: `make study`. Its other settings come in the environment.
# The user's paths and names never become Make syntax: the folder is reached through a link with a
# plain name, and the file is read here.
set -euo pipefail
build=$1 seed=$2 test=$3
PATH=$(realpath "$build/bin"):$PATH

stop() {
    echo "study: $1" >&2
    exit "$2"
}

from_home() {
    if [[ $1 == \~/* ]]; then echo "$HOME${1#\~}"; else printf '%s\n' "$1"; fi
}

[[ ${CSV:-} && ${TARGET:-} ]] || stop "name the file and the column, as in: make study CSV=houses.csv TARGET=price" 2
[[ ${TASK:-} =~ ^(class|regress|)$ ]] || stop "TASK is class or regress" 2
csv=$(from_home "$CSV")
title=$(basename -- "$csv" | tr '\t' ' ' | paste -sd ' ')
name=$(LC_ALL=C sed 's/\.[^.]*$//; s/[^A-Za-z0-9]\+/-/g; s/^-//; s/-$//' <<< "$title" | cut -c 1-40)
[[ $name =~ ^(|stages|plots|models|final|class|regress|multiclass|reads)$ ]] && name=data
out=$(realpath -m -- "$(from_home "${OUT:-results/own/$name}")")

# Only a folder that a study made may be overwritten.
made=(README.md scoreboard.tsv provenance.tsv stages plots models)
if [[ ! -f $out/stages/study.txt ]]; then
    for entry in "${made[@]}" "$name"; do
        [[ ! -e $out/$entry ]] || stop "$out has a '$entry' that no study made; choose another OUT" 1
    done
fi
case $out/ in
"$(pwd -P)"/results/own/*) ;;
"$(pwd -P)"/results/* | "$(pwd -P)"/plots/*) stop "OUT is among the committed results; choose another" 2 ;;
esac

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# Runs a tool, keeping its notes for the report. An error's flags are put as make's settings.
noted() {
    "$@" 2>> "$work/notes" && return
    tail -n 1 "$work/notes" | sed -E 's/--(encoding|delimiter|decimal|comment|missing|skip-footer|skip|ignore|categorical|target|positive|group)\b/\U\1\E=/g
        s/SKIP-FOOTER/SKIP_FOOTER/g; s/= (1|0|point|comma|blank)\b/=\1/g; s/--no-header/HEADER=no/; s/--header/HEADER=yes/' >&2
    exit 1
}

flags=("--input=$csv" "--target=$TARGET" ${GROUP:+"--ignore=$GROUP"})
for setting in IGNORE POSITIVE ENCODING DELIMITER DECIMAL COMMENT MISSING SKIP SKIP_FOOTER; do
    flag=${setting,,}
    [[ -z ${!setting:-} ]] || flags+=("--${flag/_/-}=${!setting}")
done
case ${HEADER:-} in yes) flags+=(--header) ;; no) flags+=(--no-header) ;; esac
noted kp from-csv "${flags[@]}" > "$work/source.tsv"

# A trial run of the first stages finds the size, and any fault before a file is written.
task=$(awk -v wanted="${TASK:-}" -f experiments/own-data/task.awk "$work/source.tsv")
flags=(--test "$test" --seed "$seed" ${GROUP:+"--group=$GROUP"})
[[ $task == regress ]] || flags+=(--stratify)
noted kp split "${flags[@]}" < "$work/source.tsv" > "$work/split.tsv"
noted kp encode ${CATEGORICAL:+"--categorical=$CATEGORICAL"} < "$work/split.tsv" > "$work/encoded.tsv"
rows=$(($(experiments/lib/bin/keep .set train < "$work/split.tsv" | wc -l) - 1))
features=$(head -n 1 "$work/encoded.tsv" | tr '\t' '\n' | grep -cv '^\.' || true)

trees=yes
if [[ ! -x $build/bin/trees ]]; then
    trees=no
    echo "study: there are no tree models, as the tools were built without XGBoost" >> "$work/notes"
fi

# Another file, task or set of models starts afresh, so that nothing stale reaches the report.
printf '%s\n' "$name" "$task" "$rows" "$features" "$trees" > "$work/study.txt"
if [[ -f $out/stages/study.txt ]] && ! { cmp -s "$work/study.txt" "$out/stages/study.txt" &&
    cmp -s "$work/source.tsv" "$out/stages/source.tsv"; }; then
    for entry in "$(head -n 1 "$out/stages/study.txt")" "${made[@]}"; do rm -rf "${out:?}/${entry:?}"; done
fi
mkdir -p "$out/stages" "$out/models" "$build/studies"
for file in study.txt source.tsv notes; do
    cmp -s "$work/$file" "$out/stages/$file" || cp "$work/$file" "$out/stages/$file"
done

key=$(printf '%s' "$out" | sha256sum | cut -c 1-12)
ln -sfn "$out" "$build/studies/$key"
env -u MAKEFLAGS -u MAKEOVERRIDES STUDY_TITLE="$title" make -f experiments/own-data/study.mk \
    BIN="$build/bin" VERSIONS="$build/programs/experiments/lib/versions" BUILD="$build/studies/$key.build" \
    RESULTS="$build/studies/$key" SET="$name" SEED="$seed" TEST="$test" STUDY_TASK="$task" \
    STUDY_ROWS="$rows" STUDY_FEATURES="$features" > "$out/stages/make.log"

awk -F '\t' '{ printf "%-16s %10s  %-10s %10s %10s %10s\n", $2, $3, $4, $5, $6, $7 }' "$out/scoreboard.tsv"
printf '\nTask: %s, on %s train rows and %s features (TASK= overrides). Report: %s/README.md\n' \
    "$task" "$rows" "$features" "$out"
grep -v '^\(split\|encode\): warning' "$work/notes" >&2 || true
