# Input past the limits, and jobs too large for memory, are refused promptly.
load helpers

@test "an endless line is refused under a memory cap" {
    unsanitized
    refuses 1 'line 1 is longer than 16 MiB' capped 300 kp split < /dev/zero
    refuses 1 'line 3 is longer than 16 MiB' capped 300 kp split < <(table a 1; tr '\0' 7 < /dev/zero)
    refuses 1 'line 2 is longer than 16 MiB' capped 300 kp from-csv < <(echo a,b; tr '\0' 7 < /dev/zero)
}

@test "too many columns, classes and levels are refused" {
    seq -f 'c%.0f' 100001 | paste -s > wide.tsv
    refuses 1 'limit is 100000' kp split < wide.tsv
    refuses 1 'more than 100000 columns' kp from-csv < wide.tsv
    { table 'x .y' && seq 300 | sed 's/.*/&\tc&/'; } | refuses 1 'limit is 256 classes' kp svm
    { echo x && seq -f 'c%.0f' 10001; } | refuses 1 'limit is 10000' kp encode --categorical x
}

@test "a fit too large for memory names its size and a way out" {
    unsanitized
    kp synth friedman --rows 60000 > in.tsv
    refuses 1 'needs 28.* GB.*--centers' capped 1200 kp krr --solver direct < in.tsv
    refuses 1 'needs .* GB.*--centers' capped 800 kp krr < in.tsv
    refuses 1 'needs .* GB.*--mean-only' capped 1200 kp gp < in.tsv
    refuses 1 'fewer --centers' capped 1200 kp krr --centers 50000 < in.tsv
    between "$(capped 1200 kp krr --centers 100 < in.tsv | wc -l)" 60001 60001
}

@test "under a tight memory cap a small fit runs or is refused, and never hangs" {
    unsanitized
    quantities > in.tsv
    refuses 1 'address space' capped 200 kp krr < in.tsv
    between "$(capped 450 kp krr < in.tsv | wc -l)" 201 201
    for megabytes in 320 335 350 365; do # what only makes a fit quicker is done without
        capped $megabytes kp krr < in.tsv > /dev/null 2> err || grep -q "address space" err
    done
}

@test "5,000 columns pass through the whole pipe" {
    kp synth friedman --rows 40 --features 5000 | tr '\t' , | kp from-csv | kp split | kp encode |
        kp standardize | kp krr > out.tsv
    equal "$(awk '{ print NF }' out.tsv | uniq)" 5003
}

@test "the inputs kept from fuzzing end cleanly" {
    # shellcheck source=tests/fuzz/targets.bash
    . "$ROOT/tests/fuzz/targets.bash"
    for input in "$ROOT"/tests/fuzz/corpus/*/*; do
        echo "$input"
        status=0
        fuzz_command "$(basename "$(dirname "$input")")" "$KP_BUILD" "$input"
        timeout 20 "${command[@]}" > /dev/null 2> err || status=$?
        between "$status" 0 2
    done
}

# put FILE LINE...
put() {
    mkdir -p "${1%/*}" && printf '%s\n' "${@:2}" > "$1"
}

@test "the memory limit is the least along the control group's path, in version 2" {
    equal "$(unit cgroup)" inf
    put proc/self/cgroup '0::/slurm/job:7/step/task'
    put sys/fs/cgroup/slurm/job:7/step/task/memory.max max
    put sys/fs/cgroup/slurm/other/memory.max 1
    equal "$(unit cgroup)" inf
    put sys/fs/cgroup/slurm/job:7/step/memory.max 3000
    put sys/fs/cgroup/slurm/job:7/memory.max 2000
    put sys/fs/cgroup/slurm/memory.max 4000
    equal "$(unit cgroup)" 2000
    put sys/fs/cgroup/memory.max 1000
    equal "$(unit cgroup)" 1000
}

@test "and in version 1, where a container may see only its own group" {
    put proc/self/cgroup '5:cpu,cpuacct:/other' '4:hugetlb,memory:/docker/a' '0::/'
    put sys/fs/cgroup/memory/other/memory.limit_in_bytes 1
    put sys/fs/cgroup/memory/memory.limit_in_bytes 5000
    equal "$(unit cgroup)" 5000
    put sys/fs/cgroup/memory/docker/a/memory.limit_in_bytes 9223372036854771712
    put sys/fs/cgroup/memory/docker/memory.limit_in_bytes 2000
    equal "$(unit cgroup)" 2000
}

@test "a group's memory is what its processes have left, and cached files give way" {
    put proc/self/cgroup '4:memory:/a' '0::/job/task'
    put sys/fs/cgroup/job/task/memory.max 5000
    put sys/fs/cgroup/job/task/memory.current 1000
    equal "$(unit cgroup)" 4000
    put sys/fs/cgroup/job/memory.max 9000
    put sys/fs/cgroup/job/memory.current 8000
    put sys/fs/cgroup/job/memory.stat 'anon 6000' 'file 1900' 'shmem 400' 'inactive_file 1200' 'active_file 300'
    equal "$(unit cgroup)" 2500
    put sys/fs/cgroup/memory/a/memory.limit_in_bytes 3000
    put sys/fs/cgroup/memory/a/memory.usage_in_bytes 2000
    put sys/fs/cgroup/memory/a/memory.stat 'inactive_file 1' 'total_inactive_file 200' 'total_active_file 30'
    equal "$(unit cgroup)" 1230
}

@test "the quota of processors is the least along the path, in either version" {
    put proc/self/cgroup '6:cpuset:/other' '5:cpu,cpuacct:/a' '0::/job/task'
    put sys/fs/cgroup/job/task/cpu.max 'max 100000'
    put sys/fs/cgroup/cpu/a/cpu.cfs_quota_us -1
    put sys/fs/cgroup/cpu/a/cpu.cfs_period_us 50000
    equal "$(unit cgroup cpus)" inf
    put sys/fs/cgroup/job/cpu.max '250000 100000'
    put sys/fs/cgroup/cpu.max '400000 100000'
    equal "$(unit cgroup cpus)" 2.5
    put sys/fs/cgroup/cpu/a/cpu.cfs_quota_us 100000
    equal "$(unit cgroup cpus)" 2
}

@test "OMP_PROC_BIND leaves a tool every core, through kp and through fit" {
    unset OMP_NUM_THREADS
    (($(nproc) > 1)) || skip "needs two cores"
    quantities 20 > in.tsv
    # Each program prints its settings as it starts.
    threads() { OMP_DISPLAY_ENV=true "$@" < in.tsv 2>&1 > /dev/null | grep OMP_NUM_THREADS | sort -u; }
    export OMP_PROC_BIND=true
    for command in gp 'fit standardize then gp'; do
        # shellcheck disable=SC2086
        same_output "threads kp $command" 'threads kp --version'
    done
}

@test "a Gram matrix, a factor and an inverse too large for OpenBLAS are made in blocks" {
    unit blocks
}

@test "a build of OpenBLAS with threads of its own draws a warning" {
    unsanitized
    cc -shared -fPIC -x c - -o pthread.so <<< 'int openblas_get_parallel(void) { return 1; }'
    quantities 20 > in.tsv
    LD_PRELOAD=$PWD/pthread.so says 'warning: .*OpenBLAS.*OpenMP build' kp krr --threads 2 < in.tsv > /dev/null
    LD_PRELOAD=$PWD/pthread.so is_silent kp krr --threads 1 < in.tsv > /dev/null
}
