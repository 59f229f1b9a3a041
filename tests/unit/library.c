// What the library does with bad arguments, with too little memory, and when it is cancelled.
//
// Usage: library arguments | memory | cancel RECIPE...
#include "api/call.h"
#include "arrays.h"
#include "base/jobs.h"
#include "heap.h"

#include <omp.h>
#include <sys/stat.h>
#include <unistd.h>

enum { ROWS = 120, REFUSALS = 40 };

#define REFUSED(call, status, words)                                                               \
    EXPECT((call) == (status) && strstr(kp_last_error(), words), "%s: %s", #call, kp_last_error())

static KpStatus add_columns(KpTable *table) {
    static const char *const TOWNS[] = {"ayr", "bath", "1", "NA"};
    double x[ROWS], y[ROWS];
    int town[ROWS];
    const char *kind[ROWS];
    for (size_t i = 0; i < ROWS; i++) {
        x[i] = sin((double)i);
        town[i] = (int)(i % 5) - 1;
        kind[i] = i % 3 ? "old" : "new";
        y[i] = x[i] + town[i] + cos((double)(i * i)) / 4;
    }
    KpStatus status = kp_table_add_numbers(table, "x", x);
    status = status ? status : kp_table_add_levels(table, "town", town, TOWNS, LENGTH(TOWNS));
    status = status ? status : kp_table_add_texts(table, "kind", kind);
    return status ? status : kp_table_add_numbers(table, "the price", y);
}

static KpTable *houses(void) {
    KpTable *table = NULL;
    must(kp_table_new(ROWS, &table));
    must(add_columns(table));
    return table;
}

static void check_tables(void) {
    KpTable *t = NULL;
    const double two[] = {1, 2}, endless[] = {1, -INFINITY};
    const char *const tabbed[] = {"a", "b\tc"}, *const latin[] = {"caf\xe9", NULL};
    REFUSED(kp_table_new(2, NULL), KP_BAD_USAGE, "'table' is NULL");
    must(kp_table_new(2, &t));
    must(kp_table_add_numbers(t, "x", two));
    REFUSED(kp_table_add_numbers(NULL, "z", two), KP_BAD_USAGE, "'table' is NULL");
    REFUSED(kp_table_add_numbers(t, NULL, two), KP_BAD_USAGE, "'name' is NULL");
    REFUSED(kp_table_add_numbers(t, "z", NULL), KP_BAD_USAGE, "'values' is NULL");
    REFUSED(kp_table_add_numbers(t, "x", two), KP_ERROR, "also the name of column 1");
    REFUSED(kp_table_add_numbers(t, "", two), KP_ERROR, "column 2 has no name");
    REFUSED(kp_table_add_numbers(t, "a\nb", two), KP_ERROR, "'a?b' has a tab or a line end");
    REFUSED(kp_table_add_numbers(t, "z", endless), KP_ERROR, "line 2, column 'z': '-inf'");
    REFUSED(kp_table_add_texts(t, "z", tabbed), KP_ERROR, "line 2, column 'z': 'b?c' has a tab");
    REFUSED(kp_table_add_texts(t, "z", latin), KP_ERROR, "'caf?' is not valid UTF-8");
    REFUSED(kp_table_add_levels(t, "z", (int[]){0, 1}, tabbed, 1), KP_BAD_USAGE, "the code is 1");
    REFUSED(kp_table_add_levels(t, "z", (int[]){0, 0}, NULL, 1), KP_BAD_USAGE, "'levels' is NULL");
    must(kp_table_add_levels(t, "z", (int[]){-1, 0}, tabbed, 1));
    EXPECT(kp_table_columns(t) == 2 && !kp_table_name(t, 2) && kp_table_numbers(t, "x")[1] == 2 &&
               text_equals(kp_table_texts(t, "z")[0], "NA") && !kp_table_numbers(t, "z") &&
               !kp_table_texts(t, "x") && !kp_table_texts(t, "other"),
           "the refusals have changed the table");
    KpModel *model = NULL;
    must(kp_table_add_numbers(t, ".set", two));
    REFUSED(kp_model_fit("standardize", t, &model), KP_ERROR, "'1' is not train, test");
    kp_table_free(t);
    must(kp_table_new(0, &t));
    must(kp_table_add_numbers(t, "x", NULL));
    REFUSED(kp_model_fit("linear", t, &model), KP_ERROR, "the table has no rows");
    kp_table_free(t);
    kp_table_free(NULL);
}

static void check_recipes(const KpTable *t) {
    KpModel *m = NULL;
    REFUSED(kp_model_fit(NULL, t, &m), KP_BAD_USAGE, "'recipe' is NULL");
    REFUSED(kp_model_fit("gp", NULL, &m), KP_BAD_USAGE, "'train' is NULL");
    REFUSED(kp_model_fit("gp", t, NULL), KP_BAD_USAGE, "'model' is NULL");
    REFUSED(kp_model_fit(" ", t, &m), KP_BAD_USAGE, "a stage is missing");
    REFUSED(kp_model_fit("split", t, &m), KP_BAD_USAGE, "'split' is not a stage");
    REFUSED(kp_model_fit("svr --cots 1", t, &m), KP_BAD_USAGE, "svr: unknown option");
    REFUSED(kp_model_fit("--target 'x gp", t, &m), KP_BAD_USAGE, "does not close");
    REFUSED(kp_model_fit("--save m gp", t, &m), KP_BAD_USAGE, "--save is only for the tools");
    REFUSED(kp_model_fit("gp --report=r", t, &m), KP_BAD_USAGE, "--report is only for the tools");
    REFUSED(kp_model_fit("--cv 5 gp", t, &m), KP_BAD_USAGE, "put them after a learner");
    REFUSED(kp_model_fit("--target x linear", t, &m), KP_ERROR, "linear: line 1, column 'town'");
    REFUSED(kp_model_fit("--target $x*'\\'\"\\\"\\q\"\\ ~ gp", t, &m), KP_ERROR, "'$x*\\\"\\q ~'");
    EXPECT(!m, "a failed fit gave a model");
}

static void check_files(const KpModel *model) {
    KpModel *m = NULL;
    char *text = NULL;
    struct stat status;
    must(kp_model_to_text(model, &text));
    text[strlen(text) / 2] ^= 1;
    REFUSED(kp_model_from_text(text, &m), KP_ERROR, "the text is damaged");
    REFUSED(kp_model_from_text("", &m), KP_ERROR, "the text is not a kernelpipe model");
    REFUSED(kp_model_from_text(NULL, &m), KP_BAD_USAGE, "'text' is NULL");
    REFUSED(kp_model_load("absent", &m), KP_ERROR, "cannot read absent");
    REFUSED(kp_model_save(model, "absent/model"), KP_ERROR, "cannot write absent/model");
    REFUSED(kp_model_save(model, "."), KP_ERROR, "not a regular file");
    REFUSED(kp_model_save(NULL, "model"), KP_BAD_USAGE, "'model' is NULL");
    must(kp_model_save(model, "model"));
    EXPECT(chmod("model", 0600) == 0 && symlink("model", "link") == 0, "no link was made");
    must(kp_model_save(model, "link"));
    EXPECT(lstat("link", &status) == 0 && S_ISLNK(status.st_mode), "the link is replaced");
    EXPECT(stat("model", &status) == 0 && (status.st_mode & 0777) == 0600, "the mode is lost");
    must(kp_model_load("link", &m));
    kp_model_free(m);
    kp_text_free(text);
}

static void check_arguments(void) {
    KpTable *table = houses(), *other = NULL, *predicted = table;
    KpModel *model = NULL;
    check_tables();
    check_recipes(table);
    must(kp_model_fit("--target kind \\\n --positive new --ignore the\\ price\tencode then "
                      "linear --loss \"logistic\"",
                      table, &model));
    EXPECT(text_equals(kp_model_feature(model, 1), "town") && !kp_model_feature(model, 2),
           "the features are not the user's");
    EXPECT(text_equals(kp_model_label(model, 0), "old") &&
               text_equals(kp_model_label(model, 1), "new") && !kp_model_label(model, 2),
           "the labels are not the user's");
    must(kp_table_new(1, &other));
    must(kp_table_add_numbers(other, "x", &(double){1}));
    REFUSED(kp_model_predict(model, other, &predicted), KP_ERROR, "no column 'town'");
    EXPECT(!predicted, "a failed call gave a table");
    REFUSED(kp_model_predict(NULL, other, &predicted), KP_BAD_USAGE, "'model' is NULL");
    REFUSED(kp_model_predict(model, NULL, &predicted), KP_BAD_USAGE, "'rows' is NULL");
    must(kp_table_add_numbers(other, "town", &(double){1}));
    must(kp_model_predict(model, other, &predicted));
    EXPECT(kp_table_numbers(predicted, ".prob") && !kp_table_texts(predicted, ".caution"),
           "the number 1 is not the level 1");
    check_files(model);
    kp_table_free(predicted);
    kp_table_free(other);
    kp_table_free(table);
    kp_model_free(model);
}

static KpStatus use_everything(void) {
    KpTable *table = NULL, *predicted = NULL;
    KpModel *model = NULL, *loaded = NULL;
    KpStatus status = kp_table_new(ROWS, &table);
    status = status ? status : add_columns(table);
    status = status ? status : kp_model_fit("--target kind encode then svm", table, &model);
    status = status ? status : kp_model_save(model, "model");
    status = status ? status : kp_model_load("model", &loaded);
    status = status ? status : kp_model_predict(loaded, table, &predicted);
    kp_table_free(predicted);
    kp_model_free(loaded);
    kp_model_free(model);
    kp_table_free(table);
    return status;
}

static void expect_refusal(size_t allocation, ptrdiff_t heap) {
    refuse_allocation(allocation);
    REFUSED(use_everything(), KP_ERROR, "memory");
    EXPECT(heap_in_use() == heap, "refusing allocation %zu leaks", allocation);
}

// The first allocations make the table, and the last ones save, load and predict.
static void check_memory(void) {
    kp_set_threads(1);
    must(use_everything());
    const ptrdiff_t heap = heap_in_use();
    refuse_allocation(0);
    must(use_everything());
    const size_t count = allocations;
    EXPECT(heap_in_use() == heap, "success leaks");
    for (size_t k = 0; k < REFUSALS; k++) {
        expect_refusal(1 + k, heap);
        expect_refusal(count - 13 * k, heap);
    }
}

// Cancels at the second report. At the first it uses the
// library itself, and the handle that it makes must outlast the failure.
static int cancel_later(void *context, double fraction) {
    (void)fraction;
    KpTable **made = context;
    if (*made)
        return 1;
    *made = houses();
    return 0;
}

static atomic_bool has_begun;

static int cancel_once_begun(void *context, double fraction) {
    (void)context;
    (void)fraction;
    return has_begun;
}

// The calling thread's job ends, and a worker's lasts until it is stopped.
static void wait_or_work(void *context, size_t number) {
    (void)context;
    (void)number;
    const bool is_worker = omp_get_thread_num() > 0;
    while (is_worker || !has_begun) {
        if (is_worker) {
            has_begun = true;
            progress("working", 0);
        }
        usleep(1000);
    }
}

static void run_endless_jobs(void *context) {
    parallel_for(wait_or_work, context, 2, true);
}

static void check_cancelling(char *const *recipes, size_t count) {
    KpTable *train = read_as_arrays("train.tsv"), *expected = houses();
    kp_set_threads(2);
    for (size_t k = 0; k < count; k++) {
        KpTable *made = NULL;
        KpModel *model = NULL;
        kp_set_listener(&(KpListener){.progress = cancel_later, .context = &made});
        REFUSED(kp_model_fit(recipes[k], train, &model), KP_CANCELLED, "cancelled");
        EXPECT(!model && tables_are_equal(made, expected), "%s: the handles are wrong", recipes[k]);
        kp_table_free(made);
    }
    kp_set_listener(&(KpListener){.progress = cancel_once_begun});
    REFUSED(api_call(run_endless_jobs, NULL), KP_CANCELLED, "cancelled");
    kp_set_listener(NULL);
    must(use_everything());
    kp_table_free(expected);
    kp_table_free(train);
}

int main(int argc, char **argv) {
    if (argc < 2)
        return 2;
    if (text_equals(argv[1], "arguments"))
        check_arguments();
    else if (text_equals(argv[1], "memory"))
        check_memory();
    else
        check_cancelling(argv + 2, (size_t)argc - 2);
    return failures > 0;
}
