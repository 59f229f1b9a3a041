// A host that fits a recipe through the library, saves it as `library.model`, and prints its
// predictions and its warnings. It holds the library to leaving the host as it was, and to the same
// answers from a loaded copy, from several threads at once and from a forked child.
//
// Usage: host RECIPE TRAIN NEW
#include "arrays.h"
#include "base/text.h"

#include <cblas.h>
#include <gsl/gsl_errno.h>
#include <omp.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SHARERS = 3, HOST_THREADS = 3, PATIENCE_SECONDS = 60 };

static struct {
    pthread_t thread;
    char decimal_point;
    int blas_threads;
} host;

static void expect_host_settings(void) {
    char half[8];
    snprintf(half, sizeof half, "%.1f", 0.5);
    EXPECT(pthread_equal(pthread_self(), host.thread), "a callback came on another thread");
    EXPECT(half[1] == host.decimal_point, "the locale is not the host's");
    EXPECT(omp_get_max_threads() == HOST_THREADS, "the number of threads is not the host's");
}

static void print_warning(void *context, const char *message) {
    (void)context;
    expect_host_settings();
    fprintf(stderr, "%s\n", message);
}

static int check_progress(void *context, double fraction) {
    (void)context;
    expect_host_settings();
    EXPECT(fraction >= 0 && fraction <= 1 + 1e-9, "the fraction is %g", fraction);
    return 0;
}

static void refuse_gsl_error(const char *reason, const char *file, int line, int number) {
    EXPECT(false, "GSL called the host's handler: %s:%d: %s (%d)", file, line, reason, number);
}

static void print_table(const KpTable *table) {
    const size_t width = kp_table_columns(table);
    for (size_t c = 0; c < width; c++)
        printf("%s%c", kp_table_name(table, c), c + 1 < width ? '\t' : '\n');
    for (size_t i = 0; i < kp_table_rows(table); i++)
        for (size_t c = 0; c < width; c++) {
            const char *name = kp_table_name(table, c);
            const double *numbers = kp_table_numbers(table, name);
            char text[NUMBER_TEXT];
            number_print(numbers ? numbers[i] : 0, text);
            printf("%s%c", numbers ? text : kp_table_texts(table, name)[i],
                   c + 1 < width ? '\t' : '\n');
        }
}

typedef struct {
    const KpModel *model;
    const KpTable *rows, *expected;
    const char *text;
} Shared;

// Returns NULL if the model predicts or saves otherwise than it did.
static void *answer_again(void *context) {
    const Shared *shared = context;
    KpTable *predicted = NULL;
    char *text = NULL;
    kp_set_threads(2);
    must(kp_model_predict(shared->model, shared->rows, &predicted));
    must(kp_model_to_text(shared->model, &text));
    const bool agrees =
        tables_are_equal(predicted, shared->expected) && text_equals(text, shared->text);
    kp_table_free(predicted);
    kp_text_free(text);
    return agrees ? context : NULL;
}

static void expect_threads_to_agree(Shared shared) {
    pthread_t threads[SHARERS];
    for (size_t k = 0; k < SHARERS; k++)
        pthread_create(&threads[k], NULL, answer_again, &shared);
    for (size_t k = 0; k < SHARERS; k++) {
        void *agrees = NULL;
        pthread_join(threads[k], &agrees);
        EXPECT(agrees, "thread %zu gives other answers", k);
    }
}

static void expect_child_to_agree(Shared shared) {
    const pid_t child = fork();
    if (child == 0) {
        alarm(PATIENCE_SECONDS);
        _exit(answer_again(&shared) == NULL);
    }
    int status = 0;
    EXPECT(waitpid(child, &status, 0) == child && status == 0, "the child ends with %d", status);
}

static void expect_same_answers(Shared shared) {
    KpModel *loaded = NULL;
    must(kp_model_from_text(shared.text, &loaded));
    expect_child_to_agree(shared);
    expect_threads_to_agree(shared);
    shared.model = loaded;
    expect_threads_to_agree(shared);
    kp_model_free(loaded);
}

int main(int argc, char **argv) {
    if (argc != 4)
        return 2;
    setlocale(LC_ALL, "");
    gsl_set_error_handler(refuse_gsl_error);
    openblas_set_num_threads(HOST_THREADS);
    omp_set_num_threads(HOST_THREADS);
    host.thread = pthread_self();
    host.decimal_point = *localeconv()->decimal_point;
    host.blas_threads = openblas_get_num_threads();
    kp_set_threads(2);
    kp_set_listener(&(KpListener){.warn = print_warning, .progress = check_progress});

    KpTable *train = read_as_arrays(argv[2]), *rows = read_as_arrays(argv[3]), *predicted = NULL;
    KpModel *model = NULL;
    char *text = NULL;
    must(kp_model_fit(argv[1], train, &model));
    kp_table_free(train);
    must(kp_model_save(model, "library.model"));
    must(kp_model_to_text(model, &text));
    must(kp_model_predict(model, rows, &predicted));
    kp_set_listener(NULL);
    expect_same_answers(
        (Shared){.model = model, .rows = rows, .expected = predicted, .text = text});
    expect_host_settings();
    EXPECT(openblas_get_num_threads() == host.blas_threads, "OpenBLAS has other threads");
    kp_model_free(model);
    print_table(predicted);
    kp_text_free(text);
    kp_table_free(predicted);
    kp_table_free(rows);
    return failures > 0;
}
