load helpers

@test "it recovers a smooth curve from noise" {
    kp synth sine --rows 2000 --noise 0.3 | kp gam > out.tsv
    # About 14 degrees of freedom leave an error of 0.3 √(14/2000) = 0.025.
    between "$(awk 'NR > 1 { total += ($3 - sin($1)) ^ 2 } END { print sqrt(total / 2000) }' out.tsv)" 0 0.04
}

@test "a curve gets freedom, and a feature that does not matter gets little" {
    kp synth friedman --rows 2000 --features 6 | kp gam --report report.tsv > /dev/null
    between "$(fact freedom:x3 < report.tsv)" 4 15
    between "$(fact freedom:x6 < report.tsv)" 0 3.5
}

@test "features with one, two and three values work" {
    { table 'a b c .y' && seq 60 | awk -v OFS='\t' '{ print 7, $1 % 2, $1 % 3, 5 * ($1 % 2) + ($1 % 3 == 1) }'; } | kp gam > out.tsv
    near "$(values .pred < out.tsv)" "$(values .y < out.tsv)" 1e-3
}

@test "the logistic loss converges on classes that can be separated" {
    kp split --target diagnosis --stratify < "$ROOT/data/breast-cancer.tsv" | kp gam | kp score > scores.tsv
    between "$(fact auc < scores.tsv)" 0.97 0.998
}
