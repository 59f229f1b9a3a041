#include "suggest/runs.h"

#include "base/memory.h"
#include "base/message.h"
#include "table/cells.h"
#include "table/levels.h"

static const double LARGEST_RESULT = 1e150; // whose square is finite

static const Column *first_other_column(const Table *table, const Space *space) {
    for (size_t c = 0; c < table->width; c++) {
        const char *name = table->columns[c]->name;
        bool is_other = *name != '.';
        for (size_t d = 0; is_other && d < space->count; d++)
            is_other = !labels_nearly_match(name, space->factors[d].name);
        if (is_other && count_values(table->columns[c], NULL, table->rows).numbers > 0)
            return table->columns[c];
    }
    return NULL;
}

// Runs with nothing but their settings are all pending. Other numbers may be results that were not
// named.
static const Column *results_column(const Table *table, const Space *space) {
    return table_find(table, ".y") || first_other_column(table, space) ? target_column(table)
                                                                       : NULL;
}

static double result_at(const Column *column, size_t row) {
    double result = 0;
    if (!cell_number(column, row, &result) || fabs(result) > LARGEST_RESULT)
        fail_at_cell(column, row,
                     "is no result; leave it empty while the run is pending, and give a run that "
                     "failed a poor number");
    return result;
}

static void mark_leaders(const Runs *runs, const Space *space) {
    const size_t n = runs->finished.count;
    size_t outside = 0, first = 0;
    for (size_t i = n; i-- > 0;) {
        runs->may_lead[i] = space_holds(space, runs->finished.at + i * space->count);
        first = runs->may_lead[i] ? first : i;
        outside += !runs->may_lead[i];
    }
    for (size_t i = 0; outside == n && i < n; i++)
        runs->may_lead[i] = true;
    if (outside > 0)
        note("%zu of the runs, such as run %zu, lie outside what may be tried; they still inform "
             "the model",
             outside, runs->rows[first] + 1);
}

Runs runs_of(const Table *table, const Space *space) {
    double *points = space_points(space, table, "runs");
    const Column *y = results_column(table, space);
    Runs runs = {.results = NEW(double, table->rows),
                 .rows = NEW(size_t, table->rows),
                 .may_lead = NEW(bool, table->rows)};
    for (size_t i = 0; i < table->rows; i++) {
        const bool is_pending = !y || cell_is_missing(y, i);
        if (!is_pending) {
            runs.results[runs.finished.count] = result_at(y, i);
            runs.rows[runs.finished.count] = i;
        }
        point_list_add(is_pending ? &runs.pending : &runs.finished, points + i * space->count,
                       space->count);
    }
    mark_leaders(&runs, space);
    FREE(points);
    return runs;
}

void runs_free(Runs *runs) {
    FREE(runs->finished.at);
    FREE(runs->pending.at);
    FREE(runs->results);
    FREE(runs->rows);
    FREE(runs->may_lead);
}
