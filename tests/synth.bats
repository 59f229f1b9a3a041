load helpers

@test ".eta is the true probability: as a prediction it is calibrated" {
    for kind in blobs moons; do
        kp synth $kind --rows 20000 --noise 0.9 | pick .y .eta=.pred .eta=.prob | kp score > scores.tsv
        between "$(fact max_gap < scores.tsv)" 0 0.03
        between "$(fact auc < scores.tsv)" 0.7 0.999
    done
}

@test "friedman without noise is Friedman's function" {
    kp synth friedman --rows 20 --noise 0 > out.tsv
    near "$(values .y < out.tsv)" "$(awk 'NR > 1 { printf "%.12f ", 10 * sin(atan2(0, -1) * $1 * $2) + 20 * ($3 - 0.5) ^ 2 + 10 * $4 + 5 * $5 }' out.tsv)" 1e-10
}

@test "the seed decides the rows" {
    kp synth moons --seed 1 > first.tsv
    kp synth moons --seed 2 > second.tsv
    kp synth moons --seed 1 | cmp - first.tsv
    run -1 cmp first.tsv second.tsv
}

@test "grid is a lattice, and redraw draws labels from .prob" {
    equal "$(kp synth grid --rows 4 --from 0 --to 2)" "$(table 'x1 x2' '0 0' '2 0' '0 2' '2 2')"
    kp synth grid --rows 10000 | label .prob 0.2 | kp synth redraw > out.tsv
    near "$(keep .y 1 < out.tsv | wc -l)" 2000 150
    equal "$(pick .eta < out.tsv | uniq | xargs)" '.eta 0.2'
}
