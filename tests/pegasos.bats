load helpers

@test "row order does not decide the sign" {
    { table 'x .y' && seq 100 | awk '{ print 1 "\t" ($1 <= 60) }'; } | kp pegasos > out.tsv
    between "$(pick .pred < out.tsv | tail -n +2 | uniq)" 0.5 1.5
}

@test "it comes within 1% of the exact objective" {
    classes 1000 > in.tsv
    kp pegasos --lambda 0.01 --report steps.tsv < in.tsv > /dev/null
    kp linear --loss hinge --lambda 0.01 --report exact.tsv < in.tsv > /dev/null
    exact=$(fact objective < exact.tsv)
    between "$(fact objective < steps.tsv)" "$exact" "1.01 * $exact"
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

@test "it nears the optimum from any seed when a class is rare" {
    kp synth friedman --rows 8003 --features 5 |
        awk -F '\t' -v OFS='\t' 'NR > 1 { $NF = $NF > 24 } 1' | kp standardize > in.tsv
    nears_optimum 1.02 --lambda 0.001
    nears_optimum 1.02 --lambda 0.001 --balanced
}

@test "and when the classes lie far apart" {
    kp synth blobs --rows 30000 --features 10 | kp standardize > in.tsv
    nears_optimum 1.02 --lambda 1e-4
}

@test "units far outside single precision do no harm, if lambda suits them" {
    kp synth blobs --rows 5000 | awk -F '\t' -v OFS='\t' 'NR > 1 { $1 *= 1e50; $2 *= 1e50 } 1' > in.tsv
    nears_optimum 1.02 --lambda 1e98
}

@test "a run of steps goes where its steps go one by one" {
    unit steps
}
