#!/usr/bin/env bash
# fetch.sh URL FILE [MEMBER]: downloads FILE whole or not at all, out of a tar.gz if MEMBER is given.
set -euo pipefail
url=$1 file=$2 member=${3:-}

mkdir -p "$(dirname "$file")"
trap 'rm -f "$file.part" "$file.download.part"' EXIT
echo "downloading $url" >&2
curl --fail --silent --show-error --location --connect-timeout 20 --speed-limit 100 --speed-time 60 \
    --output "$file.download.part" "$url"
if [[ $member ]]; then
    tar -xzOf "$file.download.part" "$member" > "$file.part"
else
    mv "$file.download.part" "$file.part"
fi
mv "$file.part" "$file"
