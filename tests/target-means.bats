# encode --method target.
# shellcheck disable=SC2016
load helpers

export OMP_NUM_THREADS=1 # the fits are too small to share

# shops ROWS LEVELS EFFECT: uniform noise, plus that multiple of a uniform effect for each shop.
shops() {
    awk -v OFS='\t' -v rows="$1" -v levels="$2" -v effect="$3" '
        function uniform() { state = (state * 16807 + 12345) % 2147483647; return state / 2147483647 }
        BEGIN {
            state = 77
            for (k = 0; k < levels; k++) own[k] = uniform()
            print "shop", ".y"
            for (i = 0; i < rows; i++) { k = int(levels * uniform()); print "shop_" k, effect * own[k] + uniform() }
        }'
}

means() {
    kp encode --method target "$@"
}

@test "a test row gets its level's mean, shrunk as analysis of variance says, and a model keeps that" {
    table 'c .y .set' 'a 1 train' 'a 2 train' 'a 3 train' 'b 3 train' 'b 4 train' 'b 5 train' 'a 99 test' 'b 99 test' 'z 99 test' > in.tsv
    says 'unseen level.*overall mean' means --save model < in.tsv > out.tsv
    equal "$(sed -n 1p out.tsv)" "$(table 'c.mean c.count .y .set')"
    # The mean squares are 1 within the levels and 6 between them, so 1/6 of each deviation goes.
    near "$(keep .set test < out.tsv | values c.mean)" '2.1666666667 3.8333333333 3' 1e-9
    equal "$(values c.count < out.tsv)" '3 3 3 3 3 3 3 3 3'
    same_output 'table c a b z | kp encode --load model' 'keep .set test < out.tsv | cut -f 1,2'
}

@test "a row's mean does not depend on its own fold, its group, or later times" {
    shops 120 8 1 | edit '{ print $0, NR == 1 ? "day" : int((NR - 2) / 4) }' > in.tsv
    for option in --ignore --group --by-time; do
        kp split --test 0 --folds 4 $option day < in.tsv > split.tsv
        edit 'NR == 1 { for (c = 1; c <= NF; c++) if ($c == ".fold") f = c } $f == 3 { $2 += NR } 1' split.tsv > changed.tsv
        means < split.tsv > a.tsv
        means < changed.tsv > b.tsv
        same_output 'keep .fold 3 < a.tsv | pick shop.mean' 'keep .fold 3 < b.tsv | pick shop.mean'
        run ! same_output 'keep .fold 4 < a.tsv | pick shop.mean' 'keep .fold 4 < b.tsv | pick shop.mean'
    done
    same_output 'keep .fold 2 < a.tsv | pick shop.mean' 'keep .fold 2 < b.tsv | pick shop.mean'
    edit '{ print $0, NR == 1 ? ".by_group" : $1 }' in.tsv | means > out.tsv # a shop's rows are all in one fold
    between "$(pick shop.mean < out.tsv | sort -u | wc -l)" 3 6
}

@test "two classes get the share of the positive one, and more get a share each" {
    shops 90 3 3 | edit 'NR > 1 { $2 = $1 == "shop_0" ? 7 : $1 == "shop_1" ? 8 : 9 } 1' > in.tsv
    means --positive 8 --save model < in.tsv > /dev/null
    near "$(table shop shop_0 shop_1 | kp encode --load model | values shop.mean)" '0 1' 0.02
    means --task class --save model < in.tsv > /dev/null
    table shop shop_2 | kp encode --load model > out.tsv
    equal "$(sed -n 1p out.tsv)" "$(table 'shop.mean=7 shop.mean=8 shop.mean=9 shop.count')"
    near "$(sed -n 2p out.tsv)" "0 0 1 $(grep -c shop_2 in.tsv)" 0.03
}

@test "weights count, and a row of weight 0 or with no target does not" {
    shops 60 4 1 | edit '{ print $0, NR == 1 ? ".w" : 1 + NR % 3 }' > in.tsv
    means --weight .w --save a < in.tsv > /dev/null
    { cat in.tsv && table 'shop_1 50 0' 'shop_2 NA 1'; } | means --weight .w --save b > /dev/null
    same_output 'kp encode --load a < in.tsv' 'kp encode --load b < in.tsv'
    near "$(table shop new | kp encode --load a | values shop.mean)" "$(edit 'NR > 1 { s += $2 * $3; w += $3 } END { print s / w }' in.tsv)" 1e-12
}

@test "a learner finds many levels' effects, and finds none in noise" {
    shops 1500 300 2 | kp split > in.tsv
    kp fit --cv 3 --save model encode --method target 'then' standardize 'then' linear < in.tsv > out.tsv
    between "$(kp score < out.tsv | fact rmse)" 0.28 0.42 # the noise has an sd of 0.29, and the target of 0.65
    between "$(kp score --cv < out.tsv | fact rmse)" 0.28 0.48
    same_output 'keep .set test < in.tsv | kp predict --load model | pick .pred' 'keep .set test < out.tsv | pick .pred' 1e-12
    between "$(shops 1500 300 0 | means | kp standardize | kp krr --cv 5 | kp score --cv | fact r2)" -0.1 0.02
}

@test "equally common levels do not throw a linear model on new rows" {
    seq 201 | edit 'BEGIN { print "c", ".y" } { print $1 % 2 ? "a" : "b", $1 % 2 + $1 % 7 / 70 }' |
        kp fit --save model encode --method target 'then' standardize 'then' linear > /dev/null
    near "$(table c a b new | kp predict --load model | values .pred)" '1.04 0.04 0.54' 0.02
}

@test "it needs a target and two rows, and its options need it" {
    table c a b | refuses 1 "no column '.y'" means
    table 'c .y' 'a 1' | refuses 1 'other train rows' means
    table 'c .y' 'a 1e308' 'a 1e308' 'b -1e308' 'b 1e200' | refuses 1 'overflow' means
    table 'c .y' 'a 1' | refuses 2 '--seed is for --method target' kp encode --seed 1
}
