// Who owns what when attempts nest or share threads, and failures inside other libraries'
// callbacks.
#include "base/attempt.h"
#include "base/jobs.h"
#include "base/text.h"
#include "csv/decode.h"
#include "csv/records.h"
#include "expect.h"
#include "heap.h"

#include <omp.h>

enum { BLOCKS = 3000, JOBS = 50, FIRST_BAD_JOB = 17, HOST_THREADS = 3 };

// The first run lets the libraries fill their caches.
static void expect_clean_failure(Work *work, const char *text) {
    Failure failure = {0};
    attempt(work, NULL, &failure);
    const ptrdiff_t held = heap_in_use();
    EXPECT(!attempt(work, NULL, &failure) && strstr(failure.text, text), "%s: %s", text,
           failure.text);
    EXPECT(heap_in_use() == held, "%s: the heap has grown by %td", text, heap_in_use() - held);
}

// Allocates, frees and resizes in a random order.
static void churn(void *seed) {
    Random *random = random_new(seed ? *(size_t *)seed : 0);
    char **blocks = NEW(char *, BLOCKS);
    for (size_t k = 0; k < (size_t)4 * BLOCKS; k++) {
        char **block = &blocks[(size_t)(random_uniform(random) * BLOCKS)];
        if (k % 3 == 0) {
            FREE(*block);
            *block = NULL;
        } else {
            *block = RESIZE(char, *block, k % 500);
        }
    }
}

static void grow_and_fail(void *older) {
    *(char **)older = RESIZE(char, *(char **)older, 1 << 20);
    churn(NULL);
    fail_with_value(DROP_IF_COMMENT, "#", "inner %d", 1);
}

static void nest(void *unused) {
    (void)unused;
    Failure failure;
    char *older = text_copy("kept");
    EXPECT(attempt(churn, NULL, &failure), "%s", failure.text);
    EXPECT(!attempt(grow_and_fail, &older, &failure), "the inner attempt succeeds");
    EXPECT(failure.kind == MESSAGE_ERROR &&
               text_equals(failure.text, "inner 1; if it is a comment, use --comment '#'"),
           "the remedy is lost");
    EXPECT(text_equals(older, "kept"), "an older block is lost");
    fail_again(&failure);
}

static void count_warning(void *count, const Message *message) {
    *(atomic_size_t *)count +=
        message->kind == MESSAGE_WARNING && text_equals(message->speaker, "stage");
}

// With threads, a later job fails before the first bad one does.
static void job(void *has_any_failed, size_t number) {
    text_format("left by job %zu", number);
    if (number < FIRST_BAD_JOB) {
        warn("job %zu", number);
        return;
    }
    while (number == FIRST_BAD_JOB && omp_get_num_threads() > 1 && !*(atomic_bool *)has_any_failed)
        sched_yield();
    *(atomic_bool *)has_any_failed = true;
    fail("job %zu", number);
}

static void share_jobs(void *unused) {
    (void)unused;
    atomic_size_t warnings = 0;
    atomic_bool has_any_failed = false;
    set_listener(&(Listener){.hear = count_warning, .context = &warnings, .speaker = "stage"});
    run_jobs(job, &has_any_failed, FIRST_BAD_JOB, true);
    EXPECT(warnings == FIRST_BAD_JOB, "%zu warnings were heard", (size_t)warnings);
    run_jobs(job, &has_any_failed, JOBS, true);
}

static void churn_and_fail(void *seed) {
    churn(seed);
    fail_usage("%zu", *(size_t *)seed);
}

static void *host_thread(void *seed) {
    Failure failure;
    const bool is_own = !attempt(churn_and_fail, seed, &failure) &&
                        failure.kind == MESSAGE_BAD_USAGE &&
                        strtoul(failure.text, NULL, 10) == *(size_t *)seed;
    return is_own ? seed : NULL;
}

static void start_host_threads(void *unused) {
    (void)unused;
    pthread_t threads[HOST_THREADS];
    size_t seeds[HOST_THREADS];
    for (size_t t = 0; t < HOST_THREADS; t++) {
        seeds[t] = t;
        pthread_create(&threads[t], NULL, host_thread, &seeds[t]);
    }
    for (size_t t = 0; t < HOST_THREADS; t++) {
        void *result = NULL;
        pthread_join(threads[t], &result);
        EXPECT(result, "thread %zu did not get its own failure", t);
    }
    fail("joined");
}

static void decode_bad_text(void *unused) {
    (void)unused;
    decode_file(track(fmemopen("a\n\xff\n", 4, "r"), close_file), "the file", NULL);
}

static void parse_wide_record(void *unused) {
    (void)unused;
    char *text = NEW(char, 1 << 22);
    memset(text, ',', (1 << 22) - 1);
    *text = 'a';
    records_parse(text, (Dialect){.delimiter = ','}, 1);
}

int main(void) {
    omp_set_num_threads(2);
    expect_clean_failure(nest, "inner 1");
    expect_clean_failure(share_jobs, "job 17");
    expect_clean_failure(start_host_threads, "joined");
    expect_clean_failure(decode_bad_text, "not valid UTF-8");
    expect_clean_failure(parse_wide_record, "columns, which is the limit");
    return failures > 0;
}
