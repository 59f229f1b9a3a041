# Below cli, a failure reaches the caller with nothing leaked. The programs count the heap
# themselves, and `make sanitize` also runs them under LeakSanitizer.
load helpers

@test "attempts nest, share threads and release what other libraries hold" {
    OMP_WAIT_POLICY=passive unit attempts
}

@test "idle threads join nested loops, each job runs once, and a failure within reaches the caller" {
    OMP_WAIT_POLICY=passive unit loops
}

@test "every type of stage fails cleanly as it is fitted, saved, loaded and applied" {
    OMP_NUM_THREADS=1 unit failures 6 | tee failed
    equal "$(sort -u failed)" "$(unit stages | sort -u)"
}

@test "every type of stage fails cleanly on two threads" {
    OMP_NUM_THREADS=2 OMP_WAIT_POLICY=passive unit failures 2
}
