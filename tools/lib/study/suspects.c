#include "study/suspects.h"

#include "base/memory.h"
#include "numeric/array.h"
#include "study/naming.h"
#include "study/profile.h"
#include "study/raw.h"
#include "table/cells.h"

#include <math.h>

enum {
    FEWEST_TIMES = 5,
    FEWEST_NAMED_RUNS = 5,
    FEWEST_RUNS = 8,
    SMALLEST_UNNAMED_GROUPS = 3, // in rows, on average
    FEWEST_NAMED_GROUPS = 10,
    FEWEST_GROUPS = 20,
    MANY_GROUPS = 50,
    MOST_OF_A_KIND = 6, // that are measured
};
static const double MOSTLY = 0.8, FEW = 0.1;
static const double MOST_SPACING = 2;

static Suspect suspect_of(const Column *column, bool is_time, size_t rows) {
    return (Suspect){.column = column,
                     .name = users_name(column),
                     .is_time = is_time,
                     .code = NEW(size_t, rows),
                     .random_error = NAN,
                     .respectful_error = NAN};
}

// What the numbers of a column are like, in the order of the rows.
typedef struct {
    double least, greatest;
    size_t rises, falls;
    bool are_whole;
} Course;

static Course course_of(const double *values, size_t count) {
    Course course = {INFINITY, -INFINITY, .are_whole = true};
    double last = NAN;
    for (const double *value = values; value < values + count; value++) {
        if (isnan(*value))
            continue;
        course.least = fmin(course.least, *value);
        course.greatest = fmax(course.greatest, *value);
        course.rises += *value > last;
        course.falls += *value < last;
        course.are_whole = course.are_whole && *value == floor(*value);
        last = *value;
    }
    return course;
}

// Whole numbers with few left out, as days and ids have and measurements need not.
static bool is_dense(const Course *course, size_t distinct) {
    return course->are_whole && course->greatest - course->least < MOST_SPACING * (double)distinct;
}

static bool is_monotone(const Course *course) {
    return course->rises == 0 || course->falls == 0;
}

// Years, or numbers such as 202401 and 20240115, or Unix times.
static bool spans_a_calendar(const Course *course) {
    static const double YEAR[] = {1, 1e2, 1e4}, UNIX_TIME_IN_1973 = 1e8;
    for (size_t k = 0; k < LENGTH(YEAR); k++)
        if (is_year(floor(course->least / YEAR[k])) && is_year(floor(course->greatest / YEAR[k])))
            return true;
    return course->least > UNIX_TIME_IN_1973;
}

static Suspect clock_of(const Column *column, const double *times, size_t rows) {
    Suspect clock = suspect_of(column, true, rows);
    double *known = NEW(double, rows);
    for (size_t i = 0; i < rows; i++)
        if (isnan(times[i]))
            clock.gaps++;
        else
            known[i - clock.gaps] = times[i];
    double *sorted = sorted_copy(known, rows - clock.gaps);
    clock.count = drop_repeats(sorted, rows - clock.gaps);
    for (size_t i = 0; i < rows; i++)
        clock.code[i] = isnan(times[i]) ? 0 : count_below(sorted, clock.count, times[i]);
    free(sorted);
    free(known);
    return clock;
}

// A number with no telling name is a clock if it steps through the rows, as a year or a count.
static bool steps_through_rows(const Suspect *clock, const Course *course, size_t rows) {
    if (!clock->is_sorted || clock->column->name[0] == '.' || names_a_row_number(clock->name) ||
        names_an_individual(clock->name))
        return false;
    return (is_year(floor(course->least)) && is_year(floor(course->greatest))) ||
           (course->are_whole && course->greatest - course->least + 1 == (double)clock->count &&
            clock->count == rows);
}

// In a panel the time runs on within each series, and then starts again.
static bool may_be_clock(Suspect *clock, const Course *course, Contents contents, size_t rows) {
    const char *name = clock->name;
    const bool is_named = names_a_time(name);
    const bool runs_on = (double)max_size(course->rises, course->falls) >=
                         MOSTLY * (double)(course->rises + course->falls);
    clock->is_sorted = is_monotone(course);
    clock->is_calendar = contents == OF_DATES || (is_named && spans_a_calendar(course));
    clock->is_plain = runs_on || (names_only_a_clock(name) &&
                                  (clock->is_calendar || is_dense(course, clock->count)));
    if (clock->count < FEWEST_TIMES || (double)clock->gaps > FEW * (double)rows ||
        names_an_origin(name))
        return false;
    if (clock->is_calendar)
        return true;
    if (!is_named)
        return steps_through_rows(clock, course, rows);
    return clock->is_sorted || (clock->is_plain && course->greatest > length_of_cycle(name));
}

static Suspect groups_in(const Column *column, size_t rows) {
    Suspect groups = suspect_of(column, false, rows);
    Levels levels = column_levels(column, NULL, rows);
    size_t runs = 0;
    for (size_t i = 0; i < rows; i++) {
        groups.code[i] = levels.code[i] == ABSENT ? levels.count + groups.gaps++ : levels.code[i];
        runs += i == 0 || groups.code[i] != groups.code[i - 1];
    }
    groups.count = levels.count + groups.gaps;
    groups.is_in_runs = (double)runs <= (1 + FEW) * (double)groups.count;
    levels_free(&levels);
    return groups;
}

typedef struct {
    double alone;   // the share of the groups that have one row
    double largest; // the share of the rows that one group has
} Sizes;

static Sizes sizes_of(const Suspect *groups, size_t rows) {
    double *size = NEW(double, groups->count), alone = 0;
    for (size_t i = 0; i < rows; i++)
        size[groups->code[i]]++;
    for (size_t g = 0; g < groups->count; g++)
        alone += size[g] == 1;
    const Sizes sizes = {alone / (double)groups->count,
                         size[argmax(size, groups->count)] / (double)rows};
    free(size);
    return sizes;
}

// New rows will come from the same few towns, but from other patients. So it takes many values, or
// rows that come in runs, or the name of an individual.
static bool may_be_ids(Suspect *groups, const Course *course, Contents contents, size_t rows) {
    const size_t count = groups->count - groups->gaps;
    const bool is_named = names_an_individual(groups->name);
    const bool are_small = count >= FEWEST_GROUPS && count * count >= rows;
    groups->is_plain = is_named || contents == OF_TEXT;
    groups->is_sorted = is_monotone(course);
    groups->has_fractions = !groups->is_plain && !course->are_whole;
    if ((double)groups->count > (1 - FEW) * (double)rows ||
        (double)groups->gaps > FEW * (double)rows)
        return false;
    if (names_a_category(groups->name))
        return groups->is_in_runs && are_small;
    if (is_named)
        return count >= (groups->is_in_runs ? FEWEST_NAMED_RUNS : FEWEST_NAMED_GROUPS);
    if (groups->is_in_runs)
        return count >= FEWEST_GROUPS || (count >= FEWEST_RUNS && count * count >= rows);
    // Numbers that repeat by chance leave many rows alone with their value, or most with one.
    const Sizes sizes = sizes_of(groups, rows);
    const bool are_dealt_in_turn =
        is_dense(course, count) && SMALLEST_UNNAMED_GROUPS * count <= rows;
    return (are_small || count >= MANY_GROUPS) && sizes.largest <= FEW &&
           (contents == OF_TEXT || are_dealt_in_turn || sizes.alone <= FEW);
}

static bool part_rows_alike(const Suspect *a, const Suspect *b, size_t rows) {
    if (a->is_time || b->is_time || a->count != b->count)
        return false;
    size_t *other = NEW(size_t, a->count), i = 0;
    for (size_t k = 0; k < rows; k++)
        other[a->code[k]] = b->code[k];
    while (i < rows && other[a->code[i]] == b->code[i])
        i++;
    free(other);
    return i == rows;
}

static bool examine(const Column *column, size_t rows, Suspect *suspect) {
    const Contents contents = contents_of(column, NULL, rows);
    double *values = raw_values(column, NULL, rows, contents);
    const Course course = course_of(values, rows);
    *suspect = clock_of(column, values, rows);
    free(values);
    if (contents != OF_TEXT && may_be_clock(suspect, &course, contents, rows))
        return true;
    free(suspect->code);
    *suspect = groups_in(column, rows);
    if (may_be_ids(suspect, &course, contents, rows))
        return true;
    free(suspect->code);
    return false;
}

static double likelihood_of(const Suspect *suspect) {
    if (suspect->is_time)
        return suspect->is_plain + suspect->is_sorted;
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
    free(own);
    free(others);
    return earlier > MOSTLY * (double)rows;
}

static bool is_needless(const Suspects *all, const Suspects *kept, const Suspect *suspect,
                        size_t rows) {
    for (const Suspect *other = all->at; other < all->at + all->count; other++)
        if (lies_in_the_past(suspect, other, rows))
            return true;
    size_t of_its_kind = 0;
    for (const Suspect *other = kept->at; other < kept->at + kept->count; other++) {
        if (part_rows_alike(other, suspect, rows))
            return true;
        of_its_kind += other->is_time == suspect->is_time;
    }
    return of_its_kind == MOST_OF_A_KIND;
}

Suspects suspects_in(const Table *source, const Column *weight) {
    Suspect *all = NEW(Suspect, source->width);
    double *likelihood = NEW(double, source->width);
    size_t count = 0;
    for (Column **column = source->columns; column < source->columns + source->width; column++)
        if (*column != weight && is_users_column(*column) && !is_kept_copy(source, *column) &&
            examine(*column, source->rows, &all[count])) {
            likelihood[count] = likelihood_of(&all[count]);
            count++;
        }
    size_t *order = falling_order(likelihood, count);
    Suspects kept = {0, NEW(Suspect, count)};
    for (size_t k = 0; k < count; k++)
        if (is_needless(&(Suspects){count, all}, &kept, &all[order[k]], source->rows))
            free(all[order[k]].code);
        else
            kept.at[kept.count++] = all[order[k]];
    free(order);
    free(likelihood);
    free(all);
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
    free(times);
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
        free(suspects->at[k].code);
    free(suspects->at);
}
