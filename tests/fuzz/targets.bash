export TARGETS=(csv csv-blank libsvm tsv-{encode,split,score,linear,auto,auto-classes,blend,conformal} options expression model-{encode,standardize,linear,svm,gp,gam,blend,whole})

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
    tsv-auto-classes) command=("$bin/gp" --kernel auto --classify --input "$3") ;;
    tsv-blend) command=("$bin/blend" --input "$3") ;;
    expression) command=("$2/programs/tests/fuzz/expression" "$3") ;;
    options) command=("$2/programs/tests/fuzz/options" "$3") ;;
    tsv-conformal) command=("$bin/conformal" --level 0.5 --input "$3") ;;
    model-whole) command=("$bin/predict" --load "$3" --input "${BASH_SOURCE[0]%/*}/whole.tsv") ;;
    model-blend) command=("$bin/blend" --load "$3" --input "$fixtures/models-v2/blend/input.tsv") ;;
    model-*) command=("$bin/${1#model-}" --load "$3" --input "$fixtures/models-v1/input.tsv") ;;
    esac
    export command
}

rows() {
    printf '%s\n' "$@" | tr ' ' '\t'
}

# whole_seed BUILD FILE FIT-ARGUMENT...: a model in the newest format.
whole_seed() {
    "$1/bin/kp" fit --quiet --input "${BASH_SOURCE[0]%/*}/whole.tsv" --save "$2" "${@:3}" > /dev/null
}

# fuzz_seeds TARGET FOLDER BUILD: writes its first inputs. One at least must get past every check of
# the input, or the fuzzer would try little but those.
fuzz_seeds() {
    local fixtures=${BASH_SOURCE[0]%/*}/../fixtures
    case $1 in
    csv)
        printf 'Title\n"";a;"b c"\n1;1.234,5 €;"x\n""y"""\n2;NA;z\n' > "$2/european"
        printf 'a,b\r\n1,"1,200.5",3\r\n2,4%%,5\r\n3,,\r\n' > "$2/row-names"
        ;;
    csv-blank) printf '# note\n"x"  "y z"\n"A" 3"\t-9.0\n"B" NA ""\n' > "$2/aligned" ;;
    libsvm) printf '# note\r\n+1 qid:2 1:0.7 12:1e-3 # c\n\n-1\n2 3:1\t2:5' > "$2/pairs" ;;
    tsv-blend)
        printf '.y\t.a.pred\t.a.cv\t.a.sd\t.a.cv_sd\t.b.pred\t.b.cv\n1\t1\t2\t1\t1\t0\t0\n2\t2\t1\t1\t2\t3\t3\n4\t3\t3\t1\t1\t5\t4\n' > "$2/values"
        printf '.y\t.a.pred\t.a.cv\t.a.prob\t.a.cv_prob\nn\t-1\t-1\t0\t0.2\ny\t1\t1\t1\t0.7\n' > "$2/two"
        printf '.y\t.a.pred\t.a.cv\t.a.class\t.a.prob=1\t.a.prob=2\t.a.prob=3\t.a.cv_prob=1\t.a.cv_prob=2\t.a.cv_prob=3\n' > "$2/three"
        printf '%s\t1\t1\t1\t1\t0\t0\t0.5\t0.5\t0\n' 1 2 3 >> "$2/three"
        ;;
    tsv-auto*)
        rows 'x z .y' '1 0 0' '2 1 1' '3 0 0' '5 1 1' '8 0 1' '9 1 0' '9 1 0' > "$2/two"
        rows 'x .y .set .by_time' '1 1 train 1' '2 2 train 2' '3 3 train 3' '4 1 train 4' '5 2 train 5' '6 3 train 6' '70 3 test 7' > "$2/time"
        rows 'c=a c=b x .y .by_group .fit_weight' '1 0 1 1 g 1' '0 1 2 5 g 2' '1 0 3 1 h 1' '0 1 4 5 h 0.5' '1 0 5 9 i 1' '0 1 6 9 j 1' > "$2/groups"
        ;;
    tsv-conformal)
        rows '.y .pred .sd .set' '1 2 1 calib' '3 1 2 calib' '4 4 1 calib' '7 5 1 test' > "$2/values"
        rows '.y .pred .cv .fit_task .by_group .fit_weight' '0 1 2 count g 1' '3 2 1 count g 2' '4 4 5 count h 1' '1 2 2 count i 1' > "$2/counts"
        rows '.y .pred .cv .fold .by_time' '1 1 NaN 1 1' '2 2 1 2 2' '4 3 2 3 3' '3 4 5 4 4' > "$2/time"
        rows '.y .pred .prob .set' 'n -1 0.2 calib' 'y 1 0.7 calib' 'y -1 0.4 calib' 'n 2 0.9 test' > "$2/two"
        rows '.y .pred .class .prob=a .prob=b .prob=c .set' 'a 1 a 0.5 0.3 0.2 calib' 'b 1 b 0 1 0 calib' 'c 1 a 0.6 0.1 0.3 calib' > "$2/three"
        ;;
    tsv-*)
        printf 'x\t.y\t.pred\t.prob\t.set\n1\t0\t-1\t0.2\ttrain\n2.5\t1\t1e-3\t1\ttrain\n3\t0\t0\t0\ttrain\n4\t1\t2\t0.5\ttrain\n5\t1\t2\t0.5\ttest\n' > "$2/two"
        printf '\xef\xbb\xbfx\t.y\t.class\t.fold\r\n1\ta\tb\t1\r\n2\tb\tb\t2\r\n3\tÉ\ta\t1\r\n4\ta\ta\t2\r\n' > "$2/three"
        printf 'c\tx\t.y\t.pred\t.sd\nab\tNA\t1\t1\t1\n2 kg\t2\t2\t3\t1\nab\t1\t5\t3\t2\n' > "$2/values"
        ;;
    expression) printf '%s' 'rbf(x, "the day", length=(1, 2)) + (constant + rq(c, alpha~2)) * periodic(x, period=1e-1) * poly(degree=2)' > "$2/all" ;;
    options) printf -- '--kernel poly --gamma=0.1,2e1 --degree 2,3 --no-center --ignore a,b' > "$2/words" ;;
    model-whole)
        cp "$fixtures"/models-v2/whole/*.fit "$2"
        whole_seed "$3" "$2/auto" --target price --ignore id encode 'then' gp --kernel auto --cv 2 'then' conformal --level 0.5
        whole_seed "$3" "$2/counts" --target years --ignore id encode 'then' gp --likelihood poisson --kernel 'linear(year) * rbf(area)' --neighbors 2
        ;;
    model-blend) cp "$fixtures"/models-v2/blend/*.model "$2" ;;
    model-*) cp "$fixtures"/models-v*/"${1#model-}"*.model --backup=numbered "$2" ;;
    esac
}
