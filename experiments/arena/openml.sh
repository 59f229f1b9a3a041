#!/usr/bin/env bash
# openml.sh API TASK ROWS FEATURES FILE: writes the table of an OpenML task, split by its first fold,
# to the gzipped FILE, whole or not at all. The status is 3 if the server does not answer.
set -euo pipefail
shopt -s inherit_errexit
api=${1%/} task=$2 rows=$3 features=$4 file=$5
here=${0%/*}
SERVER_IS_DOWN=3

mkdir -p "${file%/*}"
work=$(mktemp -d "$file.XXXXXX.part")
trap 'rm -rf "$work"' EXIT

refuse() {
    echo "arena: OpenML's task $task: $1" >&2
    exit 1
}

# fetch URL NAME. A description may point only to the web, or to where the API itself is.
fetch() {
    [[ $1 == http?(s)://* || $1 == "${api%%:*}"://* ]] || refuse "'$1' is not a web address"
    "$here/../lib/fetch.sh" "$1" "$work/$2"
}

# element TAG NAME: the text of the first such element in a description.
element() {
    tr -d '\r\n' < "$work/$2" | tr '<' '\n' | sed -n "s/^oml:$1>//p" |
        sed -n "1{s/&lt;/</g; s/&gt;/>/g; s/&quot;/\"/g; s/&apos;/'/g; s/&amp;/\\&/g; p}" | grep . ||
        refuse "its $2 has no $1"
}

as_tsv() {
    awk -v name="the $1 of OpenML's task $task" -f "$here/arff.awk" "$work/$1" > "$work/$1.tsv"
}

fetch "$api/task/$task" description || case $? in
5 | 6 | 7 | 28) exit "$SERVER_IS_DOWN" ;; # curl found no proxy, no host or no listener, or waited in vain
*) exit 1 ;;
esac
data_set=$(element data_set_id description)
target=$(element target_feature description)
splits_url=$(element data_splits_url description)

fetch "$api/data/$data_set" data-description || exit 1
data_url=$(element url data-description)
md5=$(element md5_checksum data-description)

fetch "$data_url" data || exit 1
[[ $(md5sum < "$work/data") == "$md5 "* ]] || refuse "its data does not have the MD5 sum $md5"
fetch "$splits_url" splits || exit 1

as_tsv data
as_tsv splits
TARGET=$target awk -f "$here/first-fold.awk" "$work/splits.tsv" "$work/data.tsv" > "$work/table.tsv"
"$here/shaped.awk" "OpenML's task $task" "$rows" "$features" < "$work/table.tsv" | gzip -n > "$work/table.tsv.gz"
mv "$work/table.tsv.gz" "$file"
