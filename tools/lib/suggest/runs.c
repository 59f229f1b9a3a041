#include "suggest/runs.h"

#include "base/memory.h"
#include "base/message.h"
#include "base/text.h"
#include "numeric/array.h"
#include "table/cells.h"
#include "table/levels.h"

enum { FEWEST_ORDINARY = 3 }; // different results, beside which another can be called a penalty

static const double LARGEST_RESULT = 1e150; // whose square is finite
// A penalty is so many times the size of any better result, and of 1. It is modelled as lying below
// those by this share of their range.
static const double PENALTY_SIZE = 1000, PENALTY_MARGIN = 0.25;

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
                     "failed a poor result, as a number");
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

// The poorest result that is no penalty, where higher is better.
static double poorest_ordinary(const double *results, size_t count) {
    double *sorted = sorted_copy(results, count);
    const size_t distinct = drop_repeats(sorted, count);
    double poorest = *sorted;
    for (size_t k = 1; k + FEWEST_ORDINARY <= distinct; k++)
        if (-sorted[k - 1] > PENALTY_SIZE * fmax(fmax(-sorted[k], sorted[distinct - 1]), 1))
            poorest = sorted[k];
    FREE(sorted);
    return poorest;
}

// A script marks a run that failed with a result such as 1e9, and no smooth model fits that cliff.
static void soften_penalties(Runs *runs, const Column *column, double sign) {
    const size_t n = runs->finished.count;
    double *results = runs->results;
    scale_by(results, sign, n);
    const double poorest = poorest_ordinary(results, n),
                 softened = poorest - PENALTY_MARGIN * (largest(results, n) - poorest);
    size_t penalties = 0, row = 0;
    for (size_t i = n; i-- > 0;)
        if (results[i] < poorest) {
            results[i] = softened;
            runs->may_lead[i] = false;
            row = runs->rows[i];
            penalties++;
        }
    scale_by(results, sign, n);
    if (penalties == 0)
        return;
    runs->brink = sign * (poorest + softened) / 2;
    note("line %zu: '%.80s' is far beyond the other results, so it is taken to mark a run that "
         "failed; such runs (%zu in all) are modelled as a little worse than the rest",
         column->table->lines[row], CELL_TEXT(column, row), penalties);
}

bool has_leader(const Runs *runs) {
    for (size_t i = 0; i < runs->finished.count; i++)
        if (runs->may_lead[i])
            return true;
    return false;
}

Runs runs_of(const Table *table, const Space *space, bool maximizes) {
    double *points = space_points(space, table, "runs");
    const Column *y = results_column(table, space);
    Runs runs = {.results = NEW(double, table->rows),
                 .rows = NEW(size_t, table->rows),
                 .may_lead = NEW(bool, table->rows),
                 .brink = NAN};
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
    if (y && runs.finished.count > 0)
        soften_penalties(&runs, y, maximizes ? 1 : -1);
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
