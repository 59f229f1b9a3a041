// The space that a list of candidates spans.
#include "base/memory.h"
#include "base/text.h"
#include "prep/ids.h"
#include "suggest/space.h"
#include "table/cells.h"

// It returns false if they are all equal. A cell that is no number is refused when it is read.
static bool take_span(Factor *factor, const Column *column) {
    factor->low = INFINITY;
    factor->high = -INFINITY;
    double value = 0;
    for (size_t i = 0; i < column->table->rows; i++)
        if (cell_number(column, i, &value)) {
            factor->low = fmin(factor->low, value);
            factor->high = fmax(factor->high, value);
        }
    return factor->low < factor->high;
}

static Factor factor_of(const Column *column) {
    const size_t n = column->table->rows;
    const ValueCounts counts = count_values(column, NULL, n);
    Factor factor = {.name = text_copy(column->name)};
    factor.is_ordered = counts.numbers > counts.texts && !is_named_like_id(column->name) &&
                        take_span(&factor, column);
    if (factor.is_ordered)
        return factor;
    const Levels levels = column_levels(column, NULL, n);
    factor.levels = levels.names;
    factor.level_count = levels.count;
    factor.is_name = levels.count == n && n > FEW_LEVELS;
    FREE(levels.code);
    return factor;
}

static void warn_if_quantities(const Factor *factor, const Column *column) {
    const Levels levels = {.count = factor->level_count, .names = factor->levels};
    const size_t example = quantity_among_levels(column, &levels);
    if (example != ABSENT)
        warn("the candidates' column '%.200s' has quantities or dates such as '%.40s', whose order "
             "is not used; make them plain numbers",
             column->name, CELL_TEXT(column, example));
}

static bool has_factor(const Space *space, const char *name) {
    for (size_t d = 0; d < space->count; d++)
        if (labels_nearly_match(space->factors[d].name, name))
            return true;
    return false;
}

static void note_settings(const Space *space) {
    char *names = text_copy("");
    for (size_t d = 0; d < space->count; d++)
        if (!space->factors[d].is_name)
            text_extend(&names, "%s%.40s", *names ? ", " : "", space->factors[d].name);
    note("the candidates' settings are %.400s", names);
    FREE(names);
}

void space_add_candidates(Space *space, const Table *candidates, const Table *runs) {
    space->has_no_limits = space->count == 0;
    const char *lacking = NULL;
    for (size_t c = 0; c < candidates->width; c++) {
        const Column *column = candidates->columns[c];
        if (*column->name == '.' || has_factor(space, column->name))
            continue;
        Factor factor = factor_of(column);
        const bool is_shared = runs->width == 0 || factor_column(&factor, runs),
                   is_empty = !factor.is_ordered && factor.level_count == 0;
        if (space->has_no_limits && factor.is_ordered && !is_shared)
            lacking = lacking ? lacking : column->name;
        if (space->has_no_limits && !factor.is_ordered && is_shared)
            warn_if_quantities(&factor, column);
        if (is_shared && !is_empty && (space->has_no_limits || factor.is_name))
            space_add(space, factor);
        else
            factor_free(&factor);
    }
    if (space->count == 0)
        fail("the candidates and the runs have no column in common, but for those that start with "
             "a dot");
    if (lacking)
        warn("the runs lack the candidates' column '%.200s', so it is no setting", lacking);
    if (space_settings(space) == 0) // names are then all that tells one result from another
        space->factors->is_name = false;
    if (space->has_no_limits)
        note_settings(space);
}
