# Predictions on the large data sets against scikit-learn's. Skipped where their files are absent.
load helpers

# sample SET FILE SPLIT-OPTION...: the standardised sample, cut down to it and the reference rows.
sample() {
    local prepare
    prepare=$(sed -n "s/^$1.prepare := //p" "$ROOT/data/$1.mk")
    (cd "$ROOT" && bash -c "$prepare" < "$2") | kp split "${@:3}" | kp standardize |
        kp split --sample-rows "$ROOT/data/$1-sample.tsv" |
        awk 'FNR == NR { listed[$1]; next } FNR == 1 || /\ttrain(\t|$)/ || (FNR - 1) in listed' "$FIXTURES/reference/$1-predictions.tsv" - > in.tsv
}

# matches SET REFERENCE-COLUMN COLUMN TOLERANCE TOOL...
matches() {
    near "$(kp "${@:5}" < in.tsv | keep .set test | values "$3")" "$(values "$2" < "$FIXTURES/reference/$1-predictions.tsv")" "$4"
}

@test "California: krr, the GP's sd and svr" {
    [[ -n ${KP_DATA_california:-} ]] || skip "the data is not in DATA_DIR"
    sample california "$KP_DATA_california"
    matches california krr .pred 1e-10 krr --gamma 0.125
    matches california krr .pred 1e-10 gp --fixed --gamma 0.125 --noise 1
    matches california gp_sd .sd 1e-10 gp --fixed --gamma 0.125 --noise 1
    matches california gp_latent_sd .sd 1e-10 gp --fixed --gamma 0.125 --noise 1 --latent
    matches california svr .pred 1e-5 svr --tolerance 1e-7
}

@test "credit: the RBF SVM" {
    [[ -n ${KP_DATA_credit:-} ]] || skip "the data is not in DATA_DIR"
    sample credit "$KP_DATA_credit" --stratify
    matches credit svm .pred 1e-5 svm --gamma 0.02 --tolerance 1e-7
}
