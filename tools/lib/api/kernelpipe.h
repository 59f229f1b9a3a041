// kernelpipe's library: the models of `kp fit` and `kp predict`, on tables in memory.
//
// A call that can fail returns a status, and kp_last_error then says why. Its result is then NULL,
// and its arguments are as they were. The library prints nothing, and never ends its host. Text is
// UTF-8. A model, and a table that is no longer being added to, may be used by several threads at
// once. Freeing NULL does nothing.
#ifndef KERNELPIPE_H
#define KERNELPIPE_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
    KP_OK,
    KP_ERROR,     // bad data, a bad file, too little memory, or a numerical failure
    KP_BAD_USAGE, // a bad recipe or argument
    KP_CANCELLED  // by the listener
} KpStatus;

typedef struct KpTable KpTable;
typedef struct KpModel KpModel;

const char *kp_version(void);

// The message of this thread's last failure, as the tool would print it.
const char *kp_last_error(void);

// Tables. Their columns are those of the tools: .y is the target, and a name that starts with a dot
// is no feature. The arrays are copied. A message's "line" is the row's number, from 1. An
// infinite number is refused, and so is a text or a name with a tab or a line end.

KpStatus kp_table_new(size_t rows, KpTable **table);
KpStatus kp_table_add_numbers(KpTable *table, const char *name,
                              const double *values); // NaN: missing
// Row i has the text levels[codes[i]], or is missing if its code is negative. A date is ISO 8601.
KpStatus kp_table_add_levels(KpTable *table, const char *name, const int *codes,
                             const char *const *levels, size_t level_count);
KpStatus kp_table_add_texts(KpTable *table, const char *name,
                            const char *const *texts); // NULL: missing
void kp_table_free(KpTable *table);

// What these return lasts as long as the table. A missing text is "NA", and a name past the last
// column is NULL.
size_t kp_table_rows(const KpTable *table);
size_t kp_table_columns(const KpTable *table);
const char *kp_table_name(const KpTable *table, size_t column);
const double *kp_table_numbers(const KpTable *table,
                               const char *name); // NULL unless it has numbers
const char *const *kp_table_texts(const KpTable *table,
                                  const char *name); // NULL unless it has text

// Models. A recipe is what follows `kp fit`, quoted as in the shell, such as
// "--target price encode then standardize then svr --cv 5 then conformal".

KpStatus kp_model_fit(const char *recipe, const KpTable *train, KpModel **model);
KpStatus kp_model_save(const KpModel *model, const char *path);
KpStatus kp_model_load(const char *path, KpModel **model);
KpStatus kp_model_to_text(const KpModel *model, char **text); // the file's text, for kp_text_free
KpStatus kp_model_from_text(const char *text, KpModel **model);
void kp_text_free(char *text);
void kp_model_free(KpModel *model);

// The columns that it reads, and its labels: none for a value, and of two the second is positive.
// Each returns NULL past the last.
const char *kp_model_feature(const KpModel *model, size_t number);
const char *kp_model_label(const KpModel *model, size_t number);

// Gives a new table with a row for each of `rows`, and the columns that `kp predict` adds.
KpStatus kp_model_predict(const KpModel *model, const KpTable *rows, KpTable **predicted);
// For a value, at any levels. The first gives .q=LEVEL for each distinct level, in rising order,
// and the second .low and .high. The model needs a conformal stage, or a learner that gives .sd.
KpStatus kp_model_quantiles(const KpModel *model, const KpTable *rows, const double *levels,
                            size_t level_count, KpTable **quantiles);
KpStatus kp_model_interval(const KpModel *model, const KpTable *rows, double level,
                           KpTable **interval);

// The columns that `kp explain --each` adds. Rows are explained against `background`, or if that is
// NULL against the model's own sample of its train rows.
KpStatus kp_model_explain(const KpModel *model, const KpTable *rows, const KpTable *background,
                          KpTable **reasons);

// The tables that `kp suggest` and `kp drift` write. The options are those tools', quoted as in the
// shell, such as "--range heat=20:80 --maximize". `runs` and `candidates` may each be NULL. With
// --each, kp_drift gives only the column .novelty.
KpStatus kp_suggest(const char *options, const KpTable *runs, const KpTable *candidates,
                    KpTable **result);
KpStatus kp_drift(const char *options, const KpTable *rows, const KpTable *against,
                  KpTable **result);

// Messages and progress, for the calls that this thread makes. Either function may be NULL. Both
// are called on this thread alone, under its own locale, and must return. The fraction is that of
// the running stage, and comes at most 20 times a second.
typedef struct {
    void (*warn)(void *context, const char *message);
    int (*progress)(void *context, double fraction); // returns nonzero to cancel the call
    void *context;
} KpListener;

void kp_set_listener(const KpListener *listener); // which is copied; NULL for none
void kp_set_threads(size_t threads);              // for this thread's calls; 0 for the default

#ifdef __cplusplus
}
#endif
#endif
