# The tarball, and the installed copy.
load helpers

@test "from the tarball, kp installs, works with the source gone, and uninstalls" {
    unsanitized
    mkdir tree && (cd tree && copy_tree && make dist > /dev/null)
    tar -xzf tree/build/kernelpipe-*.tar.gz
    make -C kernelpipe-* -j 2 install CFLAGS=-O0 DESTDIR="$PWD/my stage" PREFIX=/opt/kp > /dev/null
    rm -r kernelpipe-*
    prefix="$PWD/my stage/opt/kp"
    equal "$(ls "$prefix/bin")" kp
    mkdir elsewhere && ln -s "$prefix/share/kernelpipe" elsewhere/data
    sed '/^## A forecast/,$d' "$ROOT/tools/examples.md" > quick.md # the forecast is slow without optimisation
    { examples "$ROOT/README.md" && examples quick.md; } | (cd elsewhere && PATH="$prefix/bin:/usr/bin:/bin" bash -euo pipefail) > out
    grep -q '^auc' out

    # pkg-config cannot give a path with a space to the shell.
    ln -s "$prefix" linked
    # shellcheck disable=SC2016
    sed -n '/^```c$/,/^```$/{/^```/d;p}' "$ROOT/tools/library.md" > house.c
    read -ra flags <<< "$(PKG_CONFIG_PATH=linked/lib/pkgconfig pkg-config --cflags --libs kernelpipe)"
    cc -std=c99 -Wall -Wextra -pedantic -Werror house.c "${flags[@]}" -o house
    near "$(LD_LIBRARY_PATH=linked/lib is_silent ./house)" 150 1
    near "$(table 'area town' '50 Ayr' | "$prefix/bin/kp" predict --load house.model | values .pred)" 150 1

    for page in "$prefix"/share/man/man1/*; do is_silent groff -man -ww -Tutf8 "$page" > /dev/null; done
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
    equal "$(find 'my stage' ! -type d)" ''
}
