# Loaded by every test file. Each test runs in an empty folder of its own.
bats_require_minimum_version 1.5.0

ROOT=$(cd "$BATS_TEST_DIRNAME/.." && pwd)
KP_BUILD=${KP_BUILD:-$ROOT/build}
export ROOT FIXTURES=$ROOT/tests/fixtures
export PATH=$KP_BUILD/bin:$ROOT/experiments/lib/bin:$PATH
export ASAN_OPTIONS=exitcode=99 UBSAN_OPTIONS=exitcode=99 # never mistaken for a refusal
export OMP_WAIT_POLICY=passive # on a busy machine, threads that spin cost several times the work

setup() {
    set -o pipefail
    cd "$BATS_TEST_TMPDIR" || return
}

# table ROW...: TSV from rows whose cells are separated by spaces.
table() {
    printf '%s\n' "$@" | tr ' ' '\t'
}

# edit AWK-ARGUMENT...: awk on a table, keeping every digit of what it computes.
edit() {
    awk -F '\t' -v OFS='\t' -v OFMT=%.17g -v CONVFMT=%.17g "$@"
}

# values COLUMN: that column of stdin, on one line.
values() {
    pick "$1" | tail -n +2 | paste -sd ' '
}

# fact NAME: the value in that row of a two-column table on stdin.
fact() {
    NAME=$1 awk -F '\t' '$1 == ENVIRON["NAME"] { print $2; found = 1 } END { exit !found }'
}

NUMBER='[-+]?([0-9]+[.]?[0-9]*|[.][0-9]+)([eE][-+]?[0-9]+)?'

# near ACTUAL EXPECTED TOLERANCE: two lists of numbers agree. What is no number agrees with nothing.
near() {
    printf '%s\n' "${1//$'\n'/ }" "${2//$'\n'/ }" | awk -v tolerance="$3" -v number="^$NUMBER\$" '
        NR == 1 { n = split($0, actual) }
        NR == 2 {
            if (n == 0 || n != NF) { print n " values, expected " NF; exit 1 }
            for (i = 1; i <= n; i++)
                if (actual[i] !~ number || $i !~ number || tolerance !~ number ||
                    actual[i] - $i > tolerance + 0 || $i - actual[i] > tolerance + 0) {
                    print "value " i " is " actual[i] ", expected " $i " within " tolerance
                    exit 1
                }
        }'
}

# same_table FILE FILE TOLERANCE: numbers agree, and all else is equal.
same_table() {
    local actual expected
    actual=$(cat "$1") expected=$(cat "$2")
    equal "$(sed -E "s/$NUMBER/#/g" <<< "$actual")" "$(sed -E "s/$NUMBER/#/g" <<< "$expected")" &&
        near "$(grep -Eo -- "$NUMBER" <<< "$actual")" "$(grep -Eo -- "$NUMBER" <<< "$expected")" "$3"
}

# agree COLUMN FILE FILE TOLERANCE
agree() {
    near "$(values "$1" < "$2")" "$(values "$1" < "$3")" "$4"
}

# between ACTUAL LOW HIGH: the limits may be sums, but hold no word, which awk would take for 0.
between() {
    [[ $1 =~ ^$NUMBER$ && $2$3 != *[a-df-zA-DF-Z]* ]] &&
        awk "BEGIN { exit !($1 >= ($2) && $1 <= ($3)) }" && return
    echo "'$1' is not between $2 and $3"
    return 1
}

# equal ACTUAL EXPECTED
equal() {
    [[ $1 == "$2" ]] && return
    printf 'got      %s\nexpected %s\n' "$1" "$2"
    return 1
}

# refuses STATUS PATTERN COMMAND...: that status, nothing on stdout, one matching line on stderr.
refuses() {
    local wanted=$1 pattern=$2 status=0
    shift 2
    "$@" > refused.out 2> refused.err || status=$?
    [[ $status == "$wanted" && ! -s refused.out && $(wc -l < refused.err) == 1 ]] &&
        grep -Eq -- "$pattern" refused.err && return
    echo "$*: status $status, expected $wanted and '$pattern'"
    head -n 5 refused.err refused.out
    return 1
}

# says PATTERN COMMAND...: succeeds, with a matching line on stderr. Only then does it pass stdout
# on, so that it also fails a test from inside $(...), where its status is lost.
says() {
    local pattern=$1 out
    shift
    out=$(mktemp -p "$BATS_FILE_TMPDIR")
    "$@" > "$out" 2> said.err && grep -Eq -- "$pattern" said.err && cat "$out" && return
    echo "$*: expected '$pattern', got: $(cat said.err)" >&2
    return 1
}

# is_silent COMMAND...: succeeds, with something on stdout and nothing on stderr. It passes stdout on
# as `says` does.
is_silent() {
    local out
    out=$(mktemp -p "$BATS_FILE_TMPDIR")
    "$@" > "$out" 2> "$out.err" && [[ -s $out && ! -s $out.err ]] && cat "$out" && return
    echo "$*: expected success, output and no message, got: $(cat "$out.err")" >&2
    return 1
}

# output_of PIPELINE: the name of a file with what it printed, if it succeeds and prints something.
output_of() {
    set -- "$1" "$(mktemp -p "$BATS_FILE_TMPDIR")" # no variable, which could hide one of the pipeline's
    (eval "$1") > "$2" && [[ -s $2 ]] && echo "$2" && return
    echo "$1: failed, or printed nothing" >&2
    return 1
}

# same_output PIPELINE PIPELINE [TOLERANCE]: both succeed and print the same bytes, or with a
# tolerance the same table. `cmp` of two <(...) would pass if both failed.
same_output() {
    local first_output second_output
    first_output=$(output_of "$1") && second_output=$(output_of "$2") || return
    if (($# == 2)); then
        cmp "$first_output" "$second_output"
    else
        same_table "$first_output" "$second_output" "$3"
    fi
}

classes() {
    kp synth moons --rows "${1:-200}" | kp split --stratify
}

quantities() {
    kp synth friedman --rows "${1:-200}" --features 5 | kp split | kp standardize
}

three_classes() {
    quantities 300 | awk -F '\t' -v OFS='\t' 'NR > 1 { $6 = $4 + $5 / 2 < -0.5 ? "low" : $4 + $5 / 2 < 0.5 ? "mid" : "top" } 1'
}

tallies() {
    # shellcheck disable=SC2016
    quantities "${1:-150}" | edit 'NR > 1 { $6 = int(exp($6 / 7)) } 1'
}

# Every way to fit, as "DATA TOOL OPTION...".
export LEARNERS='classes pegasos
classes linear --loss logistic
classes linear --loss hinge
classes linear --loss squared-hinge
classes svm
classes gp --classify
classes gp --kernel auto --classify
classes gam
classes trees --trees 10
classes trees --method forest --trees 10
classes krr --signed
quantities linear
quantities svr
quantities krr --kernel poly
quantities krr --centers 30
quantities gp
quantities gp --ard --kernel matern32 --latent
quantities gp --kernel auto
quantities gp --neighbors 10
quantities gp --kernel linear(x4,x5,variance~1)+rbf(x1,x2,x3,variance~1,length~2)
quantities krr --kernel linear(x4,x5)+rbf(x1,x2,x3)
quantities gam
quantities trees --trees 10
quantities trees --early-stop --trees 10
tallies linear --loss poisson
tallies gam --loss poisson
tallies trees --loss poisson --trees 10
tallies gp --likelihood poisson
three_classes svm
three_classes linear --loss logistic
three_classes trees --trees 10
three_classes trees --method forest --trees 10'

# The tool's name, or nothing where it is not built: `for tool in gam $TREES`.
export TREES=trees
if [[ ! -x $KP_BUILD/bin/trees ]]; then
    TREES=
    LEARNERS=$(grep -v ' trees' <<< "$LEARNERS")
fi

needs_trees() {
    [[ $TREES ]] || skip "built without XGBoost"
}

unsanitized() {
    [[ -z ${KP_SANITIZED:-} ]] || skip "needs a build without sanitizers"
}

# capped MEGABYTES COMMAND...
capped() {
    (ulimit -v $(($1 * 1024)) && shift && OMP_NUM_THREADS=2 exec timeout 60 "$@")
}

peak_kilobytes() {
    env time -o peak.txt -f %M "$@" > /dev/null && cat peak.txt
}

unit() {
    "$KP_BUILD/programs/tests/unit/$1" "${@:2}"
}

# examples PAGE: the lines of its `sh` blocks.
examples() {
    awk '/^```/ { inside = $0 == "```sh"; next } inside' "$1"
}

# A copy of the source tree with the tools already built, in the current folder.
copy_tree() {
    tar -C "$ROOT" -c --format=posix Makefile README.md .gitignore .gitattributes .clang-format .clang-tidy .ci tools experiments data tests \
        --exclude='*.png' plots | tar -x
    mkdir build results
    cp -a "$KP_BUILD"/{obj,bin,settings,programs,libkernelpipe.a} build
    unset DATA_DIR STRICT
    export OFFLINE=1
}
