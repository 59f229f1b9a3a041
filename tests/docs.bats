# The manual: its examples, their sample output, and its links.
# shellcheck disable=SC2016
load helpers

mapfile -t PAGES < <(find "$ROOT"/{README.md,results/README.md,tools,experiments,data,plots,tests} -name '*.md' | sort)
mapfile -t PAGES_WITH_EXAMPLES < <(grep -lx '```sh' "${PAGES[@]}")

# A page's `sh` blocks as one script. A block that a `text` block follows prints to N.printed, and the text goes to N.sample.
script_of() {
    awk 'function flush(target) { if (block != "") printf "{\n%s} > %s\n", block, target; block = "" }
        /^```/ {
            kind = substr($0, 4)
            if (kind == "text") flush(++count ".printed")
            else if (kind != "") flush("/dev/null")
            next
        }
        kind == "sh" { block = block $0 "\n" }
        kind == "text" { print > (count ".sample") }
        END { flush("/dev/null") }' "$1"
}

# run_page PAGE: runs its examples in order, in a folder that has only the data, and compares their sample output.
run_page() {
    local sample
    ln -s "$ROOT/data" data
    script_of "$1" > examples.sh
    grep -q 'kp ' examples.sh
    bash -euo pipefail examples.sh
    while read -r sample; do
        rounded 4 < "${sample%.sample}.printed" | sed 's/\t$//' > printed.tsv
        same_table printed.tsv <(sed 's/  */\t/g' "$sample") 2e-3 # the SVM's own tolerance, within which processors differ
    done < <(find . -name '*.sample')
}

@test "the tutorial runs, prints what it shows, and quotes its report" {
    unsanitized # the other files take each tool through the sanitizers, in less time
    run_page "$ROOT/tools/tutorial.md"
    between "$(find . -name '*.sample' | wc -l)" 5 20
    [ -s predicted.png ]
    [ -s flipper.png ]
    sed -n 's/^> //p' "$ROOT/tools/tutorial.md" > quoted
    between "$(wc -l < quoted)" 3 20
    same_output 'cat quoted' 'grep -xFf penguins/README.md quoted'
}

@test "the other examples run, and print what they show" {
    unsanitized
    between "${#PAGES_WITH_EXAMPLES[@]}" 10 50
    for page in "${PAGES_WITH_EXAMPLES[@]}"; do
        [[ $page != */tutorial.md ]] || continue
        echo "$page"
        cd "$(mktemp -d -p "$BATS_TEST_TMPDIR")"
        run_page "$page"
    done
    between "$(find .. -name '*.sample' | wc -l)" 5 20
    equal "$(find .. -name map.png -size +0 | wc -l)" 1
}

@test "the index names every tool and page, and each page names its reader" {
    for tool in "$ROOT"/tools/cmd/*.c; do
        tool=$(basename "$tool" .c)
        [[ $tool == kp ]] || grep -qF "\`${tool//_/-}\`" "$ROOT/tools/README.md"
    done
    for page in "$ROOT"/tools/*.md; do
        echo "$page"
        [[ $page != */@(code|CHANGELOG).md ]] || continue
        [[ $page == */README.md ]] || grep -qF "](${page##*/})" "$ROOT/tools/README.md"
        [[ $(sed -n 3p "$page") == @(A tutorial|Worked examples|Reference|Notes on a method)* ]]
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
