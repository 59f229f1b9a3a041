load helpers

setup() {
    needs_trees
    set -o pipefail
    cd "$BATS_TEST_TMPDIR" || return
}

# rows COUNT X Y: a table from two awk expressions in i, which counts from 0.
rows() {
    awk "BEGIN { print \"x\t.y\"; for (i = 0; i < $1; i++) printf \"%.17g\t%.17g\n\", ($2), ($3) }"
}

# altered PROGRAM: the table on stdin, with that awk applied to its rows.
altered() {
    edit "NR > 1 { $1 } 1"
}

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

@test "a far value does not merge the others" {
    for pair in '9999999999 2' '-1e300 -1'; do
        read -r far near <<< "$pair"
        rows 200 "i ? i / 200 : $far" 'i > 60' > in.tsv
        agree .pred <(kp trees < in.tsv) <(sed "2s/^[^\t]*/$near/" in.tsv | kp trees) 0
        equal "$(kp trees --min-leaf 0 < in.tsv | kp score | fact auc)" 1
    done
}

@test "consecutive timestamps stay apart beside zeros" {
    rows 130 'i < 70 ? 0 : 1700000000 + i' 'i >= 100' > in.tsv
    for method in boost forest; do
        equal "$(kp trees --method $method < in.tsv | kp score | fact accuracy)" 1
    done
}

@test "only the order of a feature matters, in train and test rows, with few bins or many" {
    quantities 600 > in.tsv
    # shellcheck disable=SC2016
    altered '$1 = exp(60 * $1); $2 = 1e-300 * $2; $4 = $4 < 0 ? $4 : 1e9 + $4' < in.tsv > warped.tsv
    for bins in 7 1000; do
        kp trees --trees 20 --bins $bins < in.tsv > a.tsv
        kp trees --trees 20 --bins $bins < warped.tsv > b.tsv
        agree .pred a.tsv b.tsv 0
    done
}

@test "rare values keep their cuts beside a common one, and a model has no more cuts than bins" {
    # Nine values of one row each lie on either side of 5,000 zeros.
    rows 5019 'i < 19 ? i - 9 : 0' 'i < 19 ? i % 2 * 10 + i : 19' > in.tsv
    kp trees --method forest --trees 1 --row-share 1 --bins 19 < in.tsv > out.tsv
    agree .y in.tsv <(pick .pred=.y < out.tsv) 1e-4
    rows 5600 'i < 600 ? i - 300 : 0' i | kp trees --trees 1 --bins 65 --save model > /dev/null
    equal "$(fact cut-count < model)" 64
    between "$(grep ^cuts model | grep -o -- - | wc -l)" 28 36
}

@test "a target's offset and unit change nothing" {
    quantities > in.tsv
    kp trees --trees 20 < in.tsv > plain.tsv
    for unit in 1e-30 1e30; do
        altered "\$6 = (\$6 + 1e6) * $unit" < in.tsv | kp trees --trees 20 | altered "\$8 = \$8 / $unit - 1e6" > moved.tsv
        agree .pred plain.tsv moved.tsv 1e-4
    done
}

@test "a far target spoils only its own leaves of a forest, and boosting warns of it" {
    rows 200 i 'i ? 2 + (i > 100) : 1e12' > in.tsv
    near "$(kp trees --method forest --trees 20 < in.tsv | keep x '50|150' | values .pred)" '2 3' 1e-4
    says "line 2, column '.y'.*is an outlier" kp trees --trees 2 < in.tsv > /dev/null
}

@test "a far weight gets a warning, and ordinary ones do not" {
    quantities | label .w 1 | altered "\$1 = NR" > in.tsv
    kp trees --trees 2 --weight w < in.tsv 2> err > /dev/null
    [ ! -s err ]
    keep .set train < in.tsv | sed '2s/^[0-9]*/1e9/' | says '140 train rows count as 1.0' kp trees --trees 2 --weight w > /dev/null
}

@test "weights of any scale act as weights of mean 1" {
    for data in classes quantities three_classes; do
        $data | label .w 1 | altered "\$1 = 1 + NR % 3" > in.tsv
        kp trees --trees 20 --weight w < in.tsv > plain.tsv
        for scale in '2 ^ -9' '2 ^ -900' '2 ^ 1020'; do
            altered "\$1 *= $scale" < in.tsv | kp trees --trees 20 --weight w > scaled.tsv
            agree .pred plain.tsv scaled.tsv 1e-6
        done
    done
    classes > in.tsv
    agree .pred <(kp trees < in.tsv) <(label .w 0.007142857 < in.tsv | kp trees --weight w) 0
}

@test "models saved under XGBoost 3.4 give the predictions that they gave there" {
    for model in "$FIXTURES"/xgboost-3/*.model; do
        kp trees --load "$model" --save again < "$FIXTURES/models-v1/input.tsv" > out.tsv
        same_table <(cut -f 1-5 out.tsv) "${model%.model}.tsv" 1e-6 # the classes' probabilities are newer
        kp trees --load again < "$FIXTURES/models-v1/input.tsv" | cmp - out.tsv
    done
}

@test "a model that this XGBoost reads differently is refused" {
    quantities > in.tsv
    kp trees --trees 2 --save model < in.tsv > /dev/null
    sed '$d; s/"base_score":"[^"]*"/"base_score":"5E-1"/' model | unit seal > misread
    refuses 1 'saved under another XGBoost.*fit it again' kp trees --load misread < in.tsv
}
