# The benchmarks' inputs and commands. Each function leaves its table in $work/in.tsv.
# shellcheck shell=bash disable=SC2034,SC2154

# friedman ROWS: that many train rows, and a quarter as many test rows.
friedman() {
    kp synth friedman --rows $(($1 * 5 / 4)) | kp split --test 0.2 | kp standardize > "$work/in.tsv"
}

field() {
    awk -v rows=$(($1 * 5 / 4)) -f experiments/bench/field.awk | kp split --test 0.2 > "$work/in.tsv"
}

million() {
    kp synth friedman --features 20 --rows 1250000 | kp split --test 0.2 > "$work/in.tsv"
}

# sample ROWS TABLE: that many of its train rows, and all its test rows.
sample() {
    kp split --sample "$1" < "$2" | keep .set 'train|test' > "$work/in.tsv"
}

# for_study SET: 3,000 rows, as a user would have them.
for_study() {
    kp split --test 0 --sample 3000 < "$stages/$1/table.tsv" | keep .set train |
        sed '1s/\t\.y\t/\ttarget\t/; s/\t[^\t]*$//' > "$work/in.tsv"
}

vecchia=(gp --kernel matern32 --neighbors 30)
credit=$stages/credit/z california=$stages/california/z
nystrom=(krr --centers 2000 --gamma 0.02 --lambda 0.01)
costs=0.3,1,3,10,30,100
ard=(gp --kernel matern52 --ard)
study=(study --target target --out "$work/study" --quiet)
exact=(krr --gamma 0.02 --lambda 0.01)

# suite_table NAME: fails if its package was not found.
suite_table() {
    [[ -s $stages/suite/$1/split.tsv ]] || { echo "no jobs on $1: see experiments/bench/README.md" >&2 && return 1; }
    kp standardize < "$stages/suite/$1/split.tsv" > "$work/in.tsv"
}
