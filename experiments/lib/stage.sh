#!/usr/bin/env bash
# stage.sh STAGES TARGET COMMAND: Make's shell for every table and figure.
# The command's output becomes TARGET only if the whole pipe succeeds, and the command is recorded.
set -euo pipefail
stages=$1 target=$2 command=$3

if [[ $target == "$stages"/* ]]; then
    record=$target.cmd
    rm -f "$target"
else
    record=$stages/final/${target#"${stages%/*}"/}.cmd
fi
mkdir -p "${target%/*}" "${record%/*}"
trap 'rm -f "$target.part"' EXIT

# Each tool uses every core, and its last digits depend on how many it has. So under `make -j`
# they take turns instead of sharing.
if [[ $command == *"kp "* ]]; then
    exec 9> "$stages/.turn"
    flock 9
fi

bash -euo pipefail -c "$command" > "$target.part"
printf '%s > %s\n' "$command" "$target" > "$record"
mv "$target.part" "$target"
echo "    > $target"
