# The manual: its examples, their sample output, and its links.
# shellcheck disable=SC2016
load helpers

mapfile -t PAGES < <(find "$ROOT"/{README.md,results/README.md,tools,experiments,data,plots,tests} -name '*.md' | sort)
mapfile -t PAGES_WITH_EXAMPLES < <(grep -lx '```sh' "${PAGES[@]}")

@test "the examples run" {
    unsanitized # the other files take each tool through the sanitizers, in less time
    ln -s "$ROOT/data" data
    between "${#PAGES_WITH_EXAMPLES[@]}" 10 50
    for page in "${PAGES_WITH_EXAMPLES[@]}"; do
        echo "$page"
        examples "$page" > examples.sh
        grep -q 'kp ' examples.sh
        bash -euo pipefail examples.sh > /dev/null
    done
    [ -s map.png ]
}

@test "the sample output is what the commands print" {
    ln -s "$ROOT/data" data
    # Each `text` block, and the `sh` block before it.
    awk '/^```/ { kind = substr($0, 4); count += kind == "sh"; next } kind == "sh" || kind == "text" { print > (count "." kind) }' \
        "${PAGES_WITH_EXAMPLES[@]}"
    samples=(*.text)
    between "${#samples[@]}" 5 20
    for sample in "${samples[@]}"; do
        bash -euo pipefail "${sample%.text}.sh" | rounded 4 > printed.tsv
        same_table printed.tsv <(sed 's/  */\t/g' "$sample") 2e-3 # the SVM's own tolerance, within which processors differ
    done
}

# A page's headings, as links spell them.
anchors() {
    sed -En 's/^#+ //p' "$1" | tr 'A-Z ' 'a-z-' | tr -cd 'a-z0-9_\n-'
}

# Prints the links of a page that name no file, or no heading in it.
broken_links() {
    local file anchor
    while IFS='#' read -r file anchor; do
        file=${1%/*}/${file:-${1##*/}}
        [[ -e $file ]] && { [[ -z $anchor ]] || grep -qxF -- "$anchor" <(anchors "$file"); } || echo "$1: $file#$anchor"
    done < <(grep -oP '\]\(\K(?!https?:)[^)]+' "$1")
}

@test "every link leads to a file, and to a heading in it" {
    for page in "${PAGES[@]}"; do
        equal "$(broken_links "$page")" ''
    done
    printf '%s\n' "# A page's title" '[a](#a-pages-title) [b](page.md) [c](absent.md) [d](page.md#absent)' > page.md
    equal "$(broken_links ./page.md | wc -l)" 2
}
