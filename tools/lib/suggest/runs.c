#include "suggest/runs.h"

#include "base/memory.h"
#include "base/message.h"
#include "base/text.h"
#include "table/cells.h"
#include "table/levels.h"

static const double LARGEST_RESULT = 1e150; // whose square is finite

static bool has_other_cells(const Table *table, const Space *space) {
    for (size_t c = 0; c < table->width; c++) {
        const Column *column = table->columns[c];
        bool is_other = *column->name != '.';
        for (size_t d = 0; is_other && d < space->count; d++)
            is_other = !labels_nearly_match(column->name, space->factors[d].name);
        for (size_t i = 0; is_other && i < table->rows; i++)
            if (!cell_is_missing(column, i))
                return true;
    }
    return false;
}

// Runs with nothing but their settings are all pending. Other cells may be results that were not
// named.
static const Column *results_column(const Table *table, const Space *space) {
    return table_find(table, ".y") || has_other_cells(table, space) ? target_column(table) : NULL;
}

static double result_at(const Column *column, size_t row) {
    double result = 0;
    if (!cell_number(column, row, &result) || fabs(result) > LARGEST_RESULT)
        fail_at_cell(column, row,
                     "is no result; leave it empty while the run is pending, and give a run that "
                     "failed a result a little worse than the worst");
    return result;
}

// A number is more likely left from a wider range, and a level misspelt.
static void report_outsiders(const Table *table, size_t row, const Factor *factor, size_t count) {
    const Column *column = factor_column(factor, table);
    char *message = text_format(
        "line %zu, column '%.200s': '%.80s' is not among what may be tried; such runs (%zu in all) "
        "inform the model, but are not called the best",
        table->lines[row], column->name, CELL_TEXT(column, row), count);
    if (factor->is_ordered)
        note("%s", message);
    else
        warn("%s", message);
    FREE(message);
}

static void mark_leaders(const Runs *runs, const Table *table, const Space *space) {
    const size_t n = runs->finished.count;
    const Factor *shown = NULL;
    size_t outside = 0, row = 0;
    for (size_t i = 0; i < n; i++) {
        const Factor *against = factor_against(space, runs->finished.at + i * space->count);
        runs->may_lead[i] = !against;
        outside += against != NULL;
        if (against && (!shown || (shown->is_ordered && !against->is_ordered))) {
            shown = against;
            row = runs->rows[i];
        }
    }
    if (shown)
        report_outsiders(table, row, shown, outside);
}

bool has_leader(const Runs *runs) {
    for (size_t i = 0; i < runs->finished.count; i++)
        if (runs->may_lead[i])
            return true;
    return false;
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
    mark_leaders(&runs, table, space);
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
