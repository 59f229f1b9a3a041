# The C library: the tools' models and answers, inside another program.
# shellcheck disable=SC1010,SC2016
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
    done < <(awk -v few="${KP_SANITIZED:-}" '!few || !seen[$2]++' <<< "$LEARNERS") # one case a tool, under the slow sanitizers
}

penguins() {
    kp from-csv --quiet < "$ROOT/data/penguins.csv"
}

@test "text, gaps, dates, weights, groups, times and sets go in as arrays" {
    penguins | edit 'NR == 1 { print $0, "day of birth", "w" } NR > 1 && NR % 3 == 0 && $6 != "NA" {
        print $0, sprintf("2020-%02d-%02d", NR % 12 + 1, NR % 28 + 1), NR % 11 + 1 }' > all.tsv
    edit 'NR == 3 { $2 = "Atlantis" } NR == 4 { $3 = "NA" } NR == 5 { $4 = 900 } NR < 20' all.tsv > new.tsv
    kp split --calib 0.3 --group w < all.tsv > groups.tsv
    kp split --by-time 'day of birth' < all.tsv > times.tsv
    like_the_tools all.tsv new.tsv --target body_mass_g --ignore w transform --method log then gp --kernel auto --weight .w then transform --undo --method log
    grep -q 'island:unseen' library.tsv
    grep -q "island.*Atlantis" library.err
    like_the_tools all.tsv new.tsv --target sex --positive female --threads 2 --quiet encode --calendar then standardize then svm --cv 3 then platt then decide
    like_the_tools all.tsv new.tsv --target year encode --method target --categorical w then standardize then linear --loss logistic --cv 3 then conformal
    like_the_tools groups.tsv new.tsv --target body_mass_g --keep species encode then standardize then krr --lambda 0.1,1 then conformal --quantiles 0.2,0.8
    like_the_tools times.tsv new.tsv --target body_mass_g encode then standardize then linear --cv 3 --as line then svr --cv 3 --as curve then blend
    like_the_tools all.tsv new.tsv --target species encode then standardize
}

@test "a long table is predicted in batches, and a caution in the last one marks only its row" {
    kp synth friedman --rows 2200 --features 250 | edit 'NR == 2201 { $1 = 1000 } 1' > long.tsv
    head -n 301 long.tsv > train.tsv
    kp fit --save tool.model linear < train.tsv > /dev/null
    unit host linear train.tsv long.tsv > library.tsv
    same_output 'cat library.tsv' 'kp predict --load tool.model < long.tsv | cut -f 252-' 1e-12
    equal "$(pick .caution < library.tsv | grep -n .  | xargs)" '1:.caution 2201:x1:out-of-range'
}

@test "a host with a decimal comma gets the same models, answers and messages" {
    localedef -i de_DE -f ISO-8859-1 ./de_DE
    equal "$(LOCPATH=$PWD LC_ALL=de_DE env printf %.1f 1)" 1,0
    # Such numbers are left to the C library, and a table of this size is shared among threads.
    kp synth friedman --rows 5200 | edit 'NR > 1 { $1 *= 1e-120; $2 *= 1e40 } 1' > train.tsv
    edit 'NR == 2 { $3 = 12.5 } NR < 9' train.tsv > new.tsv
    local recipe="standardize then krr --lambda 0.5,1.5 --centers 20 --kernel rbf(length=2.5) --as k${TREES:+ then trees --trees 3 --rate 0.5}"
    unit host "$recipe" train.tsv new.tsv > plain.tsv 2> plain.err
    mv library.model plain.model
    LOCPATH=$PWD LC_ALL=de_DE "$KP_BUILD/programs/tests/unit/host" "$recipe" train.tsv new.tsv > comma.tsv 2> comma.err
    grep -q '[0-9]\.[0-9]' comma.err
    cmp plain.model library.model
    cmp plain.tsv comma.tsv
    cmp plain.err comma.err
}

@test "bad arguments get a status and a message, and nothing is printed or left behind" {
    mkdir empty && cd empty
    run -0 unit library arguments
    equal "$output" ''
    equal "$(echo *)" 'link model'
}

@test "a call that runs out of memory leaks nothing" {
    unit library memory
}

@test "the listener cancels a fit, on every thread" {
    kp synth friedman --rows 6000 > train.tsv
    run -0 unit library cancel 'gp --kernel auto' 'gp --ard' 'svr --cost 1000,10000' 'krr --lambda 0.001,0.01 --cv 20' \
        ${TREES:+'trees --trees 5000'}
    equal "$output" ''
}

@test "the shared library exports the header's functions and no more, and holds nothing of cli" {
    local library=$KP_BUILD/lib/libkernelpipe.so
    same_output 'nm -D --defined-only --format=just-symbols "$library" | sort' \
        'cc -E -P "$ROOT/tools/lib/api/kernelpipe.h" | grep -o "\bkp_[a-z_]*" | sort'
    [[ $(objdump -p "$library") == *SONAME*libkernelpipe.so.1* ]]
    equal "$(nm "$library" | grep -E ' (console_start|tool_start|study_[a-z]*)$')" ''
    equal "$(nm -Du "$library" | grep -E ' (_?exit|exec[a-z]*|fork|setenv|setlocale|mallopt|signal|umask|stdout|stderr|gsl_set_error[a-z_]*)(@|$)')" ''
}
