# gp --kernel auto, where many rows have the same features.
# shellcheck disable=SC2016
load helpers

# drawn ROWS PROGRAM: a split table. The awk program sets y, and may change the weight w and the
# uniform features a and b. u and v are uniform too, and e is a standard normal.
drawn() {
    kp synth friedman --rows "$1" --features 6 | edit '
        NR == 1 { print "a", "b", ".w", ".y"; next }
        { i = NR - 2; a = $1; b = $2; u = $3; v = $4; w = 1; e = sqrt(-2 * log($5)) * cos(6.283185 * $6) }
        { '"$2"'; print a, b, w, y }' | kp split
}

auto() {
    kp gp --kernel auto "$@"
}

metric() {
    kp score "${@:2}" | fact "$1"
}

# at_zero COLUMN: its mean over the train rows whose a is 0.
at_zero() {
    keep .set train | keep a 0 | values "$1" | tr ' ' '\n' | awk '{ total += $1 } END { print total / NR }'
}

@test "one huge set keeps its own rate, and the other rows theirs" {
    for rates in '0.01 : 0.2' '0.5 : 0.1'; do
        drawn 1000 "if (u < 0.8) a = b = 0; y = v < (a == 0 ? $rates)" | auto --classify > out.tsv
        near "$(at_zero .prob < out.tsv)" "$(at_zero .y < out.tsv)" 0.015
        near "$(metric mean_prob --set train < out.tsv)" "$(keep .set train < out.tsv | edit 'NR > 1 { y += $4 } END { print y / (NR - 1) }')" 0.015
    done
}

@test "one huge set keeps its shares of many classes, and its weighted rate" {
    drawn 1000 'if (u < 0.8) a = b = 0; y = "c" int(3 * v ^ (a == 0 ? 4 : 1))' | auto --classify > out.tsv
    near "$(sed '1s/.prob=c0/first/' out.tsv | at_zero first)" 0.76 0.05 # the fourth root of a third
    drawn 1000 'if (u < 0.8) a = b = 0; y = v < (a == 0 ? 0.5 : 0.9); w = y ? 1 : 9' | auto --classify --weight w > out.tsv
    near "$(at_zero .prob < out.tsv)" 0.1 0.03
}

@test "several large sets keep rates that their features do not tell" {
    drawn 900 'k = i % 30; a = sin(k) ^ 2; b = sin(k * k) ^ 2; y = v < (k % 2 ? 0.9 : 0.1)' | auto --classify > out.tsv
    between "$(metric logloss < out.tsv)" 0.2 0.45 # the true rates give 0.33, and one rate 0.69
}

@test "the band counts every row of a huge set" {
    for sd in 3 1 0.1; do
        drawn 1000 "if (u < 0.8) a = b = 0; y = 5 * a + (a == 0 ? $sd : 0.5) * e" | auto > out.tsv
        between "$(metric coverage95 < out.tsv)" 0.91 0.99
    done
}

@test "rows copied with their targets do not vouch for each other" {
    copied() { edit '{ for (k = 0; k < (NR > 1 && $NF == "train" ? 6 : 1); k++) print }'; }
    drawn 300 'y = 3 * a + e' | copied | auto > out.tsv
    between "$(metric coverage95 < out.tsv)" 0.88 1
    drawn 300 'y = v < 0.5' | copied | auto --classify > out.tsv
    between "$(metric logloss < out.tsv)" 0.65 0.76
}
