// The part that each column plays: target, feature or carried.
#pragma once

#include "base/remedy.h"
#include "table/table.h"

#define FIT_WEIGHT ".fit_weight" // see weights.h
#define WEIGHED_BY ".weighed_by" // the name of the weights' column, if it has not been set aside
#define CAUTION ".caution"       // the cells of a new row that are unlike the train rows'

// Columns as a user named them. Each text may list several, between commas, and a name may itself
// contain commas.
typedef struct {
    const char *source; // what to call the list in a message
    size_t count;
    const char *const *texts;
} NameList;

static inline const char *last_name(NameList names) { // or NULL
    return names.count > 0 ? names.texts[names.count - 1] : NULL;
}

typedef struct {
    NameList target;  // the last becomes .y
    NameList ignored; // each gets a dot before its name
    NameList kept;    // each gets a copy with such a name
} RoleNames;

void roles_rename(Table *table, const RoleNames *names);

// The name under which a column is set aside: .NAME, or ..NAME if a tool would take that for one of
// its own columns.
char *aside_name(const char *name);

// A name also finds its column once that has been set aside.
Column *sole_column(const Table *table, NameList names);     // by the last text; NULL for none
Column *find_as_named(const Table *table, const char *name); // set aside or not; NULL if neither
Column **listed_columns(const Table *table, NameList names, size_t *count);

// These mark the columns that a projected table keeps, and skip any that are absent.
void need_named(Table *head, NameList names); // the text of any that sole_column may choose
void need_features(Table *head);              // their numbers, unless their text is needed

Column *needed_column(const Table *table, const char *name, Remedy source);
Column *target_column(const Table *table);
Column *pred_column(const Table *table);
double *target_counts(const Table *table, const size_t *rows, size_t count); // none is negative

// The names of the columns without a dot, but for the two given, which may be NULL. There must be
// one.
char **feature_names(const Table *table, const Column *weight, const Column *offset, size_t *count);
double *feature_values(const Table *table, char *const *names, size_t count);
