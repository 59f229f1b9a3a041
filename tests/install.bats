# The tarball, the installed copy, and the examples in the docs.
load helpers

# The lines of a page's `sh` blocks.
examples() {
    awk '/^```/ { inside = $0 == "```sh"; next } inside' "$1"
}

@test "the docs' examples run" {
    ln -s "$ROOT/data" data
    for page in README.md tools/README.md tools/reading.md tools/deciding.md tools/gp.md tools/auto.md \
        experiments/calibration/README.md; do
        examples "$ROOT/$page" > examples.sh
        grep -q 'kp ' examples.sh
        bash -euo pipefail examples.sh > /dev/null
    done
}

@test "the docs' sample output is what the commands print" {
    ln -s "$ROOT/data" data
    # Each `text` block, and the `sh` block before it.
    awk '/^```/ { kind = substr($0, 4); count += kind == "sh"; next } kind == "sh" || kind == "text" { print > (count "." kind) }' \
        "$ROOT/README.md" "$ROOT/tools/README.md"
    samples=(*.text)
    between "${#samples[@]}" 4 20
    for sample in "${samples[@]}"; do
        bash -euo pipefail "${sample%.text}.sh" | rounded 4 > printed.tsv
        same_table printed.tsv <(sed 's/  */\t/g' "$sample") 2e-3 # the SVM's own tolerance, within which processors differ
    done
}

@test "from the tarball, kp installs, works with the source gone, and uninstalls" {
    unsanitized
    mkdir tree && (cd tree && copy_tree && make dist > /dev/null)
    tar -xzf tree/build/kernelpipe-*.tar.gz
    make -C kernelpipe-* -j 2 install CFLAGS=-O0 DESTDIR="$PWD/my stage" PREFIX=/opt/kp > /dev/null
    rm -r kernelpipe-*
    prefix="$PWD/my stage/opt/kp"
    equal "$(ls "$prefix/bin")" kp
    mkdir elsewhere && ln -s "$prefix/share/kernelpipe" elsewhere/data
    { examples "$ROOT/README.md" && examples "$ROOT/tools/deciding.md"; } | (cd elsewhere && PATH="$prefix/bin:/usr/bin:/bin" bash -euo pipefail) > out
    grep -q '^auc' out

    for page in "$prefix"/share/man/man1/*; do equal "$(groff -man -ww -z "$page" 2>&1)" ''; done
    [[ $(groff -man -Tascii -P-cbou "$prefix/share/man/man1/kp-krr.1") == *"--centers M"* ]]
    grep -q 'kp\\-calib-bound' "$prefix/share/man/man1/kp.1"

    # shellcheck source=/dev/null
    . "$prefix/share/bash-completion/completions/kp"
    COMP_WORDS=(kp sv) COMP_CWORD=1
    _kp
    equal "${COMPREPLY[*]}" 'svm svr'
    COMP_WORDS=(kp svm --kernel p) COMP_CWORD=3
    _kp
    equal "${COMPREPLY[*]}" poly
    COMP_WORDS=(kp gp --ar) COMP_CWORD=2
    _kp
    equal "${COMPREPLY[*]}" --ard

    make -C tree uninstall DESTDIR="$PWD/my stage" PREFIX=/opt/kp > /dev/null
    equal "$(find 'my stage' -type f)" ''
}
