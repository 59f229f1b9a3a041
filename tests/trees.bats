load helpers

@test "one boosted stump moves each side by the rate times its shrunk residual" {
    # The mean is 5, and each leaf is ±10/(2 + 1).
    table 'x .y' '1 0' '2 0' '3 10' '4 10' | kp trees --loss squared --trees 1 --depth 1 --rate 0.3 > out.tsv
    near "$(values .pred < out.tsv)" '4 4 6 6' 1e-5
}

@test "a forest's probabilities reach 0 and 1, and agree in sign with .pred" {
    { table 'x .y' && seq 100 | awk '{ print $1 "\t" ($1 > 50) }'; } | kp trees --method forest --trees 50 | keep x '1|100' > out.tsv
    near "$(values .prob < out.tsv) $(values .pred < out.tsv)" '0 1 -1 1' 1e-5
}

@test "a list of --trees scores each as its own fit would" {
    quantities > in.tsv
    kp trees --trees 5,40 --grid list.tsv < in.tsv > /dev/null
    kp trees --trees 5 --grid one.tsv < in.tsv > /dev/null
    near "$(keep trees 5 < list.tsv | values cv_rmse)" "$(values cv_rmse < one.tsv)" 1e-12
}
