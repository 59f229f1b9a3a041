#!/usr/bin/env bash
# unpack.sh PACKAGE CACHE DATA_DIR [download]: prints the folder of an R package, or nothing if it
# cannot be had. Debian's build of it is unpacked into CACHE, and never installed.
set -euo pipefail
package=$1 cache=$2 data_dir=$3 may_download=${4:-}
name=r-cran-${package,,}
folder=$cache/$name/usr/lib/R/site-library/$package

archive_in() {
    local file
    for file in "$1/$name"_*.deb; do
        [[ ! -f $file ]] || { echo "$file" && return; }
    done
    return 1
}

download() {
    [[ $may_download ]] || return
    echo "downloading $name" >&2
    (cd "$work" && apt-get -qq download "$name" >&2) && archive_in "$work"
}

if [[ ! -d $folder ]]; then
    mkdir -p "$cache"
    work=$(mktemp -d "$cache/$name.XXXXXX.part")
    trap 'rm -rf "$work"' EXIT
    archive=$(archive_in "$data_dir" || download) || exit 0
    dpkg -x "$archive" "$work/tree" >&2 || exit 0
    rm -rf "${cache:?}/$name"
    mv "$work/tree" "$cache/$name"
fi
[[ ! -d $folder ]] || echo "$folder"
