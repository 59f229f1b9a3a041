# The C library: the tools' models and answers, inside another program.
# shellcheck disable=SC2016
load helpers

# The tools would otherwise correct OpenBLAS's choice of kernels on some processors, and a host would not.
export OPENBLAS_CORETYPE=Nehalem
export OMP_NUM_THREADS=2
export MALLOC_PERTURB_=165 # so that a model which borrows from its recipe or its table shows it

# like_the_tools TRAIN NEW WORD...: the library saves what `fit` does, and predicts what `predict` adds.
like_the_tools() {
    local train=$1 new=$2
    shift 2
    echo "$*"
    kp fit --save tool.model "$@" < "$train" > /dev/null 2> tool.err
    unit host "${*@Q}" "$train" "$new" > library.tsv 2> library.err || { cat library.err && head library.tsv && false; }
    cmp tool.model library.model
    kp predict --load tool.model < "$new" > tool.tsv 2>> tool.err
    rev tool.tsv | cut -f "-$(head -n 1 library.tsv | awk -F '\t' '{ print NF }')" | rev | cmp - library.tsv
    equal "$(wc -l < library.err)" "$(grep -c ': warning: ' tool.err)"
}

@test "every learner saves and predicts as the tools do, from threads and after a fork" {
    for data in classes quantities tallies three_classes; do "$data" 100 > "$data.tsv"; done
    while read -ra words; do
        like_the_tools "${words[0]}.tsv" "${words[0]}.tsv" "${words[@]:1}"
    done <<< "$LEARNERS"
}
