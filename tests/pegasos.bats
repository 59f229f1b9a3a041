load helpers

@test "row order does not decide the sign" {
    { table 'x .y' && seq 100 | awk '{ print 1 "\t" ($1 <= 60) }'; } | kp pegasos > out.tsv
    between "$(pick .pred < out.tsv | tail -n +2 | uniq)" 0.5 1.5
}

# nears_optimum FACTOR OPTION...: on in.tsv, from each of several seeds.
nears_optimum() {
    kp linear --loss hinge "${@:2}" --report exact.tsv < in.tsv > /dev/null
    local exact seed
    exact=$(fact objective < exact.tsv)
    for seed in {1..8}; do
        kp pegasos "${@:2}" --seed "$seed" --report steps.tsv < in.tsv > /dev/null
        between "$(fact objective < steps.tsv)" "$exact" "$1 * $exact"
    done
}

rare_above() {
    kp synth friedman --rows 8003 --features 5 |
        awk -F '\t' -v OFS='\t' -v cut="$1" 'NR > 1 { $NF = $NF > cut } 1' | kp standardize
}

@test "it comes within 1% of the exact objective, from any seed" {
    classes 1000 > in.tsv
    nears_optimum 1.01 --lambda 0.01
}

@test "it nears the optimum when a class is rare, or so rare that it is best never predicted" {
    for cut in 20 24; do
        rare_above $cut > in.tsv
        nears_optimum 1.02 --lambda 0.001
        nears_optimum 1.02 --lambda 0.001 --balanced
    done
}

@test "and when the classes lie far apart" {
    kp synth blobs --rows 30000 --features 10 | kp standardize > in.tsv
    nears_optimum 1.02 --lambda 1e-4
}

@test "and in any units, even far outside single precision, if lambda suits them" {
    for unit in 1e-30 10 1e50; do
        rare_above 20 | awk -F '\t' -v OFS='\t' -v unit=$unit 'NR > 1 { for (d = 1; d <= 5; d++) $d *= unit } 1' > in.tsv
        nears_optimum 1.02 --lambda "$(awk -v unit=$unit 'BEGIN { print 0.001 * unit ^ 2 }')"
    done
}

@test "and under the default lambda when one feature is wide, or both, with no false doubt" {
    for units in '3 1' '10 1' '100 1' '1e6 1e3'; do
        classes 300 | awk -v OFS='\t' -v a="${units% *}" -v b="${units#* }" 'NR > 1 { $1 *= a; $2 *= b } 1' > in.tsv
        nears_optimum 1.02 --lambda 1e-4
        is_silent kp pegasos < in.tsv > /dev/null
    done
}

@test "every instruction set takes the same path" {
    kp synth blobs --rows 5000 --features 11 > in.tsv
    for set in baseline avx2 best; do
        KP_SIMD=$set kp pegasos --save $set.model < in.tsv > /dev/null
    done
    cmp baseline.model avx2.model
    cmp baseline.model best.model
}

@test "and when most features are nearly always 0, or the penalty leaves little but the bias" {
    kp synth friedman --rows 4000 | awk 'NR == 1 { for (d = 0; d < 200; d++) printf "x%d\t", d; print ".y"; next }
        { y = $1 < 0.2
          for (d = 0; d < 200; d++) printf "%d\t", d < 3 ? $(d + 2) < (y ? 0.7 : 0.03) : NR % 331 == d
          print y }' > in.tsv
    nears_optimum 1.02 --lambda 0.001
    nears_optimum 1.02 --lambda 0.1
    rare_above 20 > in.tsv
    nears_optimum 1.005 --lambda 10
}

@test "a run of steps goes where its steps go one by one" {
    unit steps
}
