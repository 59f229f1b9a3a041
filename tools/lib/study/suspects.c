#include "study/suspects.h"

#include "base/memory.h"
#include "base/text.h"
#include "numeric/array.h"
#include "study/clocks.h"
#include "study/ids.h"
#include "study/naming.h"
#include "study/profile.h"
#include "study/raw.h"
#include "table/cells.h"

#include <math.h>

enum { MOST_OF_A_KIND = 6, MOST_CATEGORIES = 3 }; // that are measured
static const double MOSTLY = 0.8, FEW = 0.1;

static bool part_rows_alike(const Suspect *a, const Suspect *b, size_t rows) {
    if (a->is_time || b->is_time || a->count != b->count)
        return false;
    size_t *other = NEW(size_t, a->count), i = 0;
    for (size_t k = 0; k < rows; k++)
        other[a->code[k]] = b->code[k];
    while (i < rows && other[a->code[i]] == b->code[i])
        i++;
    FREE(other);
    return i == rows;
}

// A nameless number that comes in sorted runs may mark groups or times, so it is listed as both.
static void examine(const Table *source, size_t place, Suspects *all) {
    const Column *column = source->columns[place];
    Suspect *first = all->at + all->count;
    if (may_be_clock(source, place, first)) {
        all->count++;
        return;
    }
    const bool may_group = may_be_groups(column, source->rows, first);
    all->count += may_group;
    if (!may_group || !(first->is_plain || first->is_category))
        all->count += may_count_time(source, column, all->at + all->count);
}

// A town comes after an id, but before a number that only stands in for either.
static double likelihood_of(const Suspect *suspect) {
    if (suspect->is_time)
        return suspect->is_plain + suspect->is_sorted;
    if (suspect->is_category)
        return 1.5 - 1 / (double)suspect->count;
    return 2 * (suspect->is_plain + names_an_individual(suspect->name)) + suspect->is_in_runs -
           suspect->has_fractions;
}

// Such as the year of a repair beside that of a sale: the row was recorded at the later time.
static bool lies_in_the_past(const Suspect *clock, const Suspect *other, size_t rows) {
    const Contents contents = contents_of(clock->column, NULL, rows);
    if (clock->is_plain || !clock->is_time || !other->is_calendar || other == clock ||
        contents_of(other->column, NULL, rows) != contents)
        return false;
    double *own = raw_values(clock->column, NULL, rows, contents);
    double *others = raw_values(other->column, NULL, rows, contents), earlier = 0;
    for (size_t i = 0; i < rows; i++)
        earlier += own[i] < others[i];
    FREE(own);
    FREE(others);
    return earlier > MOSTLY * (double)rows;
}

// A date tells the rows' order better than their number, and a full clock better than a patchy one.
static bool is_outdone(const Suspect *clock, const Suspect *other, size_t rows) {
    if (!clock->is_time || !other->is_time || other->is_mere_order || !other->is_plain)
        return false;
    return (clock->is_mere_order && other->is_sorted) ||
           ((double)clock->gaps > FEW * (double)rows && other->gaps < clock->gaps);
}

static bool is_needless(const Suspects *all, const Suspects *kept, const Suspect *suspect,
                        size_t rows) {
    for (const Suspect *other = all->at; other < all->at + all->count; other++)
        if (lies_in_the_past(suspect, other, rows) || is_outdone(suspect, other, rows))
            return true;
    size_t of_its_kind = 0;
    for (const Suspect *other = kept->at; other < kept->at + kept->count; other++) {
        if (part_rows_alike(other, suspect, rows))
            return true;
        of_its_kind +=
            other->is_time == suspect->is_time && other->is_category == suspect->is_category;
    }
    return of_its_kind == (suspect->is_category ? MOST_CATEGORIES : MOST_OF_A_KIND);
}

Suspects suspects_in(const Table *source, const Column *weight) {
    Suspects all = {0, NEW(Suspect, 2 * source->width)};
    for (size_t c = 0; c < source->width; c++) {
        const Column *column = source->columns[c];
        if (column != weight && is_users_column(column) && !is_kept_copy(source, column))
            examine(source, c, &all);
    }
    double *likelihood = NEW(double, all.count);
    for (size_t k = 0; k < all.count; k++)
        likelihood[k] = likelihood_of(&all.at[k]);
    size_t *order = falling_order(likelihood, all.count);
    Suspects kept = {0, NEW(Suspect, all.count)};
    for (size_t k = 0; k < all.count; k++) {
        Suspect *suspect = &all.at[order[k]];
        if (keep_suspect_if(!is_needless(&all, &kept, suspect, source->rows), suspect))
            kept.at[kept.count++] = *suspect;
    }
    FREE(order);
    FREE(likelihood);
    FREE(all.at);
    return kept;
}

static Suspect told_clock(const Table *source, const Column *column) {
    const size_t n = source->rows;
    double *times = raw_values(column, NULL, n, contents_of(column, NULL, n));
    for (size_t i = 0; i < n; i++)
        if (isnan(times[i]) && !is_missing(cell(column, i)))
            fail_at_cell_with(GIVE_THE_DATE_FORMAT, source, column, i,
                              "is not a date or a number, as a time must be");
    const Suspect clock = clock_of(column, times, n);
    FREE(times);
    return clock;
}

Suspects sole_suspect(const Table *source, const Column *column, bool is_time) {
    const Suspects suspects = {1, NEW(Suspect, 1)};
    *suspects.at = is_time ? told_clock(source, column) : groups_in(column, source->rows);
    suspects.at->is_plain = true;
    return suspects;
}

void suspects_free(Suspects *suspects) {
    for (size_t k = 0; k < suspects->count; k++)
        suspect_free(&suspects->at[k]);
    FREE(suspects->at);
}
