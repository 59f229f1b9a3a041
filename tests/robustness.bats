# Every learner, on tables changed in ways that say nothing new: it gives the same answer, or a message.
# shellcheck disable=SC2016
load helpers

export OMP_NUM_THREADS=1 # hundreds of fits, each too small to share

FITS="$LEARNERS
classes svm --kernel linear
classes svm --kernel poly
quantities svr --kernel linear
quantities krr
quantities krr --kernel linear
quantities krr --gamma 0.1 --lambda 0.01,0.1,1
quantities gp --kernel linear"

# problem KIND SEED: 150 rows, with a weight of 1 in the last column.
problem() {
    case $1 in
    classes) kp synth moons --rows 150 --seed "$2" | pick x1 x2 .y ;;
    quantities) kp synth friedman --rows 150 --features 5 --seed "$2" ;;
    tallies) kp synth friedman --rows 150 --features 5 --seed "$2" | edit 'NR > 1 { $6 = int(exp($6 / 7)) } 1' ;;
    three_classes) kp synth sine --rows 150 --seed "$2" | awk -v OFS='\t' '{ print $1, NR == 1 ? "x2" : sin(NR), NR == 1 ? $2 : "c" int($1 * 0.3) }' ;;
    esac | kp split --seed "$2" | kp standardize | awk -v OFS='\t' '{ print $0, NR == 1 ? ".w" : 1 }'
}

quality() {
    kp score < "$1" | keep metric 'r2|accuracy' | values value
}

# holds SEED KINDS CHANGE [OPTION...]: the change is an awk program, in which y is the target's column.
holds() {
    local seed=$1 kinds=$2 change=$3 kind words
    shift 3
    while read -r kind words; do
        [[ $kind =~ ^($kinds)$ && ! ($* == --weight* && $words == gp* && $words != *auto*) ]] || continue
        read -ra words <<< "${words/#pegasos/pegasos --lambda 0.01}"
        echo "$kind ${words[*]}"
        [[ -f $kind.$seed ]] || problem "$kind" "$seed" > "$kind.$seed"
        kp "${words[@]}" --quiet < "$kind.$seed" > plain.tsv 2> err
        equal "$(cat err)" '' # or else a message would prove nothing
        edit 'NR == 1 { y = NF - 2; print; next } { train = $(NF - 1) == "train" } '"$change" "$kind.$seed" |
            kp "${words[@]}" "$@" --quiet > changed.tsv 2> err || between $? 1 1
        [[ -s err ]] || near "$(quality changed.tsv)" "$(quality plain.tsv)" "$TOLERANCE"
    done <<< "$FITS"
}

TOLERANCE=0.001

@test "one far value" {
    TOLERANCE=0.05 holds 1 '.*' 'train && !done++ { $1 = 999999 } 1'
    TOLERANCE=0.05 holds 2 '.*' 'train && ++seen == 9 { $2 = -1e12 } 1'
    TOLERANCE=0.05 holds 3 quantities 'train && !done++ { $y = 99999 } 1'
}

@test "an offset" {
    unsanitized
    holds 4 '.*' '{ $1 += 1e9 } 1'
    holds 5 '.*' '{ for (c = 1; c < y; c++) $c += 2000 } 1'
    holds 6 quantities '{ $y += 1e9 } 1'
}

@test "a unit" {
    unsanitized
    TOLERANCE=0.05 holds 7 '.*' '{ $1 *= 12 } 1'
    TOLERANCE=0.05 holds 8 '.*' '{ $2 *= 1e-6 } 1'
    TOLERANCE=0.05 holds 9 '.*' '{ for (c = 1; c < y; c++) $c *= 1e-5 } 1'
    holds 10 quantities '{ $y *= 1e-6 } 1'
    holds 11 quantities '{ $y *= 1e6 } 1'
}

# Copies count as weight against a fixed penalty, so the answer may move, but not collapse.
@test "every train row twice" {
    TOLERANCE=0.12 holds 12 '.*' 'train; 1'
}

@test "the scale of the weights" {
    unsanitized
    holds 13 '.*' '{ $NF = 1 / 105 } 1' --weight w
    holds 14 '.*' '{ $NF = 1e6 } 1' --weight w
}
