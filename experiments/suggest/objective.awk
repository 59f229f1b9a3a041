#!/usr/bin/awk -f
# objective.awk -v name=NAME -v seed=N: reads a table of runs in the unit cube, and writes their rows with .y, and with .regret,
# which is how far the function without its noise lies above its minimum. With -v random=N it draws a table of so many runs instead.
function uniform() { state = state * 48271 % 2147483647; return state / 2147483647 }

function branin(    a, b) {
    a = 15 * $1 - 5; b = 15 * $2
    return (b - 5.1 * a ^ 2 / (4 * PI ^ 2) + 5 * a / PI - 6) ^ 2 + 10 * (1 - 1 / (8 * PI)) * cos(a) + 10
}

function hartmann(    k, d, total, inner) {
    for (k = 0; k < 4; k++) {
        inner = 0
        for (d = 1; d <= p; d++) inner += A[k * p + d] * ($d - P[k * p + d] / 1e4) ^ 2
        total -= HEIGHT[k + 1] * exp(-inner)
    }
    return total
}

function measure(    truth, d) {
    truth = p == 2 ? branin() : hartmann()
    for (d = 1; d <= p; d++) printf "%s\t", $d
    printf "%.10g\t%.10g\n", truth + noise * sqrt(-2 * log(uniform())) * cos(2 * PI * uniform()), truth - least
}

BEGIN {
    FS = "\t"; PI = 4 * atan2(1, 1); split("1 1.2 3 3.2", HEIGHT, " ")
    state = (7919 * seed * seed + 104729 * seed + 1) % 2147483647; for (k = 0; k < 5; k++) uniform()
    if (name == "branin") { p = 2; least = 0.397887357 }
    if (name == "hartmann6") {
        p = 6; least = -3.322368012
        split("10 3 17 3.5 1.7 8 0.05 10 17 0.1 8 14 3 3.5 1.7 10 17 8 17 8 0.05 10 0.1 14", A, " ")
        split("1312 1696 5569 124 8283 5886 2329 4135 8307 3736 1004 9991 2348 1451 3522 2883 3047 6650 4047 8828 8732 5743 1091 381", P, " ")
    }
    if (name == "noisy-hartmann3") {
        p = 3; least = -3.862782148; noise = 0.3
        split("3 10 30 0.1 10 35 3 10 30 0.1 10 35", A, " ")
        split("3689 1170 2673 4699 4387 7470 1091 8732 5547 381 5743 8828", P, " ")
    }
    if (random) {
        for (d = 1; d <= p; d++) printf "x%d\t", d
        print ".y\t.regret"
        for (i = 0; i < random; i++) { for (d = 1; d <= p; d++) $d = uniform(); measure() }
        exit
    }
}

NR > 1 { measure() }
