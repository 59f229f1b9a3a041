# Files that a tool writes beside stdout: none is lost, mixed with another, or put in the wrong place.
load helpers

fit() {
    kp linear "$@" <<< "$(table 'x .y' '0 1' '1 3' '2 5' '3 NA')"
}

@test "with stderr closed, a warning does not land in a file" {
    says 'no target' fit --save open.model --report open.tsv > open.out
    fit --save closed.model --report closed.tsv > closed.out 2>&-
    for kind in model tsv out; do cmp open.$kind closed.$kind; done
}

@test "a closed stdout or stdin is an error, and its place is taken by no file" {
    quantities > in.tsv
    kp linear --save expected < in.tsv > /dev/null
    run -1 bash -c 'kp linear --save model < in.tsv >&-'
    [[ $output == *"cannot write the output"* ]]
    [[ ! -e model ]]
    run -1 bash -c 'kp linear --load expected < in.tsv >&-'
    run -1 bash -c 'kp linear --save other <&-'
    [[ $output == *"cannot read the input"* && ! -e other ]]
    bash -c 'kp linear --input in.tsv --save other <&- 2>&-' | cmp - <(kp linear < in.tsv)
    cmp other expected
}

@test "two names for one output are refused, whether or not it is there yet" {
    mkdir folder && ln -s . here && ln -s m link
    for _ in new old; do
        for name in m ./m "$PWD/m" folder/../m here/m link; do
            refuses 2 'named for two outputs' fit --save m --report "$name"
        done
        equal "$(find . -name 'm*' ! -empty)" ''
        touch m
    done
    # shellcheck disable=SC2094
    refuses 2 'named for two outputs' fit --save m --report /dev/fd/7 7>> m
    fit --save /dev/null --report /dev/null > /dev/null
}

@test "a descriptor is written at its place, between what comes before and after" {
    fit --report report > /dev/null
    ln -s /dev/fd/7 link
    for name in /dev/fd/7 /proc/self/fd/7 link; do
        echo before > log
        fit --report $name > /dev/null 7>> log
        cmp log <(echo before && cat report)
        { echo before >&7 && fit --report $name > /dev/null && echo after >&7; } 7> log
        cmp log <(echo before && cat report && echo after)
    done
    { quantities | kp linear --report /dev/stderr > /dev/null && echo after >&2; } 2> log
    equal "$(sed -n '1p; $p' log | xargs)" 'name value after'
}

@test "a descriptor that was not given for writing is refused" {
    echo kept > log
    refuses 1 'descriptor 7 is not open for writing' fit --report /dev/fd/7 7< log
    equal "$(cat log)" kept
    # Descriptor 3 is then the tool's own, for the grid.
    refuses 1 'descriptor 3 is not open for writing' fit --grid grid --report /dev/fd/3 3>&-
}

@test "links are written through, even to a file that is not there yet" {
    fit --save expected > /dev/null
    mkdir a b
    ln -s ../b/second a/first && ln -s model b/second
    fit --save a/first > /dev/null
    [[ -L a/first && -L b/second ]]
    cmp b/model expected
    ln -s loop loop && ln -s absent/model astray
    refuses 1 'cannot write loop: Too many levels' fit --save loop
    refuses 1 'cannot write astray: No such file' fit --save astray
    [[ -L loop && -L astray ]]
}

@test "when stdout cannot be written, every older file stays" {
    for rows in 20 3000; do
        quantities $rows > in.tsv
        kp linear --save good < in.tsv > /dev/null
        for command in 'fit --save old standardize then linear' 'linear --save old --report new' \
            'linear --load good --save old' 'krr --centers 5 --lambda 1,2 --grid old' 'standardize --save old'; do
            echo kept > old
            run -1 bash -c "kp $command --quiet < in.tsv > /dev/full"
            [[ $output == *"cannot write the output: No space left on device" ]]
            equal "$(cat old) $(echo new* old*)" 'kept new* old'
        done
    done
}

@test "a file that cannot be written is refused with the real cause" {
    small_disk() { (trap '' XFSZ && ulimit -f 2 && exec "$@"); }
    for rows in 100 150 1000; do
        quantities $rows > in.tsv
        for command in 'krr --save /dev/full' 'fit --save /dev/full krr' 'linear --report /dev/full'; do
            # shellcheck disable=SC2086
            refuses 1 'cannot write /dev/full: No space left on device$' kp $command --quiet < in.tsv
        done
        echo kept > old
        refuses 1 'cannot write old: File too large$' small_disk kp krr --save old < in.tsv
        equal "$(cat old*)" kept
    done
}

@test "a reader that stops early does not cost the model" {
    quantities 5000 > in.tsv
    kp linear --save expected < in.tsv > /dev/null
    { kp linear --save model < in.tsv || true; } | head -n 1
    cmp model expected
}
