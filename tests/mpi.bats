# Ranks over loopback TCP, in a private network namespace.
load helpers

ranks() {
    timeout 120 "$ROOT/experiments/lib/loopback-mpirun.sh" "$1" "$KP_MPI_BUILD/bin/kp" "${@:2}" --threads 1 < /dev/null
}

needs_mpi() {
    [[ -n ${KP_MPI_BUILD:-} ]] || skip "no MPI build"
    unshare --net --map-root-user true || skip "no private network namespace"
}

# matches_one_process RANKS OPTION...
matches_one_process() {
    kp krr "${@:2}" --input in.tsv > one.tsv
    ranks "$1" krr "${@:2}" --input in.tsv > many.tsv
    cut -f "1-$(awk '{ print NF; exit }' in.tsv)" many.tsv | cmp - in.tsv
    agree .pred one.tsv many.tsv 1e-6
}

@test "--centers agrees with one process, on ranks that do not divide the rows" {
    needs_mpi
    quantities 1001 > in.tsv
    for count in 2 3; do matches_one_process $count --centers 200 --lambda 0.01; done
    matches_one_process 3 --centers 30 --lambda 0.01 --solver iterative
}

@test "--centers agrees where each rank's rows are too long to hold" {
    needs_mpi
    quantities 1001 | awk -v pad="$(printf %040000d 0)" '{ print (NR == 1 ? ".pad" : pad) "\t" $0 }' > in.tsv
    matches_one_process 2 --centers 100 --lambda 0.01
}

@test "the exact solvers agree with one process" {
    needs_mpi
    quantities 1001 > in.tsv
    matches_one_process 2 --solver iterative --kernel matern32
    matches_one_process 3 --solver iterative
    matches_one_process 2 --solver direct
}

@test "labels, weights, tuning and saving work when a rank holds only one class" {
    needs_mpi
    classes 1001 | (read -r header && echo "$header" && sort -k 3,3) > in.tsv
    for size in --solver=auto --centers=40; do
        matches_one_process 3 "$size" --signed --balanced --lambda 0.1,10 --cv 3 --save model
        near "$(keep .set train < one.tsv | values .cv)" "$(keep .set train < many.tsv | values .cv)" 1e-6
        ranks 2 krr --load model --input in.tsv > loaded.tsv
        agree .pred one.tsv loaded.tsv 1e-6
    done
}

@test "there may be more ranks than rows" {
    needs_mpi
    table 'x .y' '0 1' '1 5' > in.tsv
    matches_one_process 3 --centers 2
    matches_one_process 3 --solver iterative
}

@test "a bad row on the last rank ends the job, with its line number and no model" {
    needs_mpi
    quantities 1000 | sed '990s/^[^\t]*/oops/' > in.tsv
    mkdir out
    run ! ranks 2 krr --centers 50 --input in.tsv --save out/model
    [[ $output == *"line 990, column 'x1': 'oops'"* && $output != *.pred* && ! -e out/model ]]
}

@test "a rank that dies ends the job, with no model" {
    needs_mpi
    quantities 60000 > in.tsv
    # shellcheck disable=SC2016
    run ! timeout 120 "$ROOT/experiments/lib/loopback-mpirun.sh" 2 bash -c \
        '((OMPI_COMM_WORLD_RANK == 0)) || { sleep 2; kill -9 $$; } & exec "$@"' - \
        "$KP_MPI_BUILD/bin/kp" krr --kernel matern12 --threads 1 --input in.tsv --save model
    [[ $output == *"signal 9"* && ! -e model ]]
}

@test "stdin, and learners that cannot share their work, are refused" {
    needs_mpi
    run ! ranks 2 krr
    [[ $output == *"--input FILE"* ]]
    run ! ranks 2 svm
    [[ $output == *"only krr"* ]]
}

@test "the default build has no MPI in it, and says so under a launcher" {
    [[ $KP_BUILD != "${KP_MPI_BUILD:-}" ]] || skip "this is the MPI build"
    [[ $(ldd "$KP_BUILD/bin/krr") == *libopenblas* && $(ldd "$KP_BUILD/bin/krr") != *libmpi* ]]
    OMPI_COMM_WORLD_SIZE=2 refuses 2 'make MPI=1' kp krr
}
