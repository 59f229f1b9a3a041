load helpers

# numbered ROWS CLASSES
numbered() {
    table 'row .y'
    seq "$1" | awk -v classes="$2" '{ print $1 "\t" $1 % classes }'
}

test_rows() {
    kp split "$@" | keep .set test | values row
}

@test "the test rows are scikit-learn's, plain, stratified and by group" {
    equal "$(numbered 30 2 | test_rows)" '3 11 12 14 18 25 27 28 29'
    equal "$(numbered 30 3 | test_rows --test 0.25 --seed 7 --stratify)" '11 12 17 19 21 22 25 27'
    equal "$(numbered 30 2 | test_rows --seed 42 --stratify)" '3 8 9 10 15 16 22 23 26'
    equal "$(numbered 30 7 | test_rows --group .y)" '1 2 6 8 9 13 15 16 20 22 23 27 29 30'
}

@test "7% of 100 rows is 7 rows" {
    equal "$(numbered 100 2 | test_rows --test 0.07 | wc -w)" 7
    equal "$(numbered 100 2 | test_rows --test 0.071 | wc -w)" 8
}

@test "a class that is missing from one side gets a warning" {
    { table 'x .y' '1 1' '2 1' && seq 18 | sed 's/$/\t0/'; } > in.tsv
    says "class '1' is missing from the test rows" kp split --test 0.2 --stratify < in.tsv
}

@test "--calib, --sample and --folds divide only the train rows" {
    numbered 100 2 | kp split --seed 5 --stratify > first.tsv
    kp split --calib 0.1 --sample 40 --folds 4 --stratify < first.tsv > out.tsv
    equal "$(keep .set test < out.tsv | values row)" "$(keep .set test < first.tsv | values row)"
    equal "$(pick .set < out.tsv | tail -n +2 | sort | uniq -c | xargs)" '10 calib 20 spare 30 test 40 train'
    equal "$(keep .set train < out.tsv | pick .fold .y | tail -n +2 | sort | uniq -c | awk '{ print $1 }' | uniq)" 5
}

@test "--sample-rows takes rows and folds from a file, and refuses a test row" {
    table 'x .set' '1 train' '2 test' '3 train' '4 train' > in.tsv
    table 'row fold' '4 1' '1 2' > rows.tsv
    equal "$(kp split --sample-rows rows.tsv < in.tsv | cut -f 2,3 | xargs)" '.set .fold train 2 test NaN spare NaN train 1'
    table row 2 > rows.tsv
    refuses 1 'not a train row' kp split --sample-rows rows.tsv < in.tsv
}

@test "a group stays in one set and one fold" {
    numbered 300 2 | awk -v OFS='\t' '{ print $0, NR == 1 ? "shop" : "s" int(sqrt(NR)) }' |
        kp split --group shop --ignore shop --stratify --calib 0.1 > out.tsv
    equal "$(pick .shop .set .fold < out.tsv | tail -n +2 | sort -u | wc -l)" 17
    equal "$(keep .set train < out.tsv | pick .fold | tail -n +2 | sort -u | xargs)" '1 2 3 4 5'
}

@test "a split that leaves nothing to train on is refused" {
    numbered 2 2 | refuses 1 'none to train on' kp split --test 0.9
    numbered 4 2 | refuses 1 '5 folds need' kp split --folds 5
}
