# fuzz_command TARGET BUILD INPUT: sets `command` to the run of that target on that file.
fuzz_command() {
    local fixtures=${BASH_SOURCE[0]%/*}/../fixtures bin=$2/bin
    case $1 in
    csv) command=("$bin/from-csv" --input "$3") ;;
    csv-blank) command=("$bin/from-csv" --delimiter blank --comment '#' --missing '-9,.' --input "$3") ;;
    libsvm) command=("$bin/from-libsvm" --input "$3") ;;
    tsv-encode) command=("$bin/encode" --input "$3") ;;
    tsv-split) command=("$bin/split" --stratify --folds 2 --input "$3") ;;
    tsv-score) command=("$bin/score" --input "$3") ;;
    tsv-linear) command=("$bin/linear" --cv 2 --input "$3") ;;
    tsv-auto) command=("$bin/gp" --kernel auto --input "$3") ;;
    tsv-blend) command=("$bin/blend" --input "$3") ;;
    expression) command=("$2/programs/tests/fuzz/expression" "$3") ;;
    options) command=("$2/programs/tests/fuzz/options" "$3") ;;
    tsv-conformal) command=("$bin/conformal" --level 0.5 --input "$3") ;;
    model-whole) command=("$bin/predict" --load "$3" --input "$fixtures/models-v2/whole/loans.tsv") ;;
    model-blend) command=("$bin/blend" --load "$3" --input "$fixtures/models-v2/blend/input.tsv") ;;
    model-*) command=("$bin/${1#model-}" --load "$3" --input "$fixtures/models-v1/input.tsv") ;;
    esac
    export command
}
