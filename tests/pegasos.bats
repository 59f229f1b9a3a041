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

@test "so it does from any seed on a long table, whose rows go in runs" {
    kp synth friedman --rows 6003 --features 5 |
        awk -F '\t' -v OFS='\t' 'NR > 1 { $NF = $NF > 18 } 1' | kp standardize > in.tsv
    kp linear --loss hinge --lambda 0.01 --report exact.tsv < in.tsv > /dev/null
    exact=$(fact objective < exact.tsv)
    for seed in {1..12}; do
        kp pegasos --lambda 0.01 --epochs 10 --seed "$seed" --report steps.tsv < in.tsv > /dev/null
        between "$(fact objective < steps.tsv)" "$exact" "1.01 * $exact"
    done
}

@test "a run of steps goes where its steps go one by one" {
    unit steps
}
