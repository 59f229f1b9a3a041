#include "study/ids.h"

#include "base/memory.h"
#include "numeric/array.h"
#include "study/course.h"
#include "study/naming.h"
#include "study/raw.h"

enum {
    FEWEST_NAMED_RUNS = 5,
    FEWEST_RUNS = 8,
    SMALLEST_UNNAMED_GROUPS = 3, // in rows, on average
    FEWEST_NAMED_GROUPS = 10,
    FEWEST_GROUPS = 20,
    MANY_GROUPS = 50,
};
static const double FEW = 0.1, SOME = 0.2, MOST_GAPS = 0.4;

Suspect groups_in(const Column *column, size_t rows) {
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
    FREE(size);
    return sizes;
}

// Numbers that repeat by chance leave many rows alone with their value, or lie side by side. Codes
// that were drawn from a wide range do not, however unequal their groups are.
static bool repeat_as_ids(const Suspect *groups, const Course *course, double alone, size_t rows) {
    const bool are_dealt_in_turn =
        is_dense(course) && SMALLEST_UNNAMED_GROUPS * course->distinct <= rows;
    const bool are_scattered = (double)course->regular <= SOME * (double)course->distinct;
    const double rows_alone = alone * (double)groups->count / (double)rows;
    return (are_dealt_in_turn && (double)groups->gaps <= FEW * (double)rows) || alone <= FEW ||
           (are_scattered && rows_alone <= (course->are_whole ? MOST_GAPS : FEW));
}

// New rows will come from the same few towns, but from other patients. So it takes many values, or
// rows that come in runs, or the name of an individual.
static bool pass_for_ids(const Suspect *groups, const Course *course, size_t rows) {
    const size_t count = groups->count - groups->gaps;
    const bool are_small = count >= FEWEST_GROUPS && count * count >= rows;
    if (names_a_category(groups->name))
        return false;
    if (names_an_individual(groups->name))
        return count >= (groups->is_in_runs || names_a_person(groups->name) ? FEWEST_NAMED_RUNS
                                                                            : FEWEST_NAMED_GROUPS);
    if (groups->is_in_runs)
        return count >= FEWEST_GROUPS || (count >= FEWEST_RUNS && count * count >= rows);
    const Sizes sizes = sizes_of(groups, rows);
    return (are_small || count >= MANY_GROUPS) && sizes.largest <= FEW &&
           (groups->is_plain || repeat_as_ids(groups, course, sizes.alone, rows));
}

// Only the user knows whether new rows will bring new values of these.
static bool pass_for_categories(const Suspect *groups, size_t rows) {
    const size_t count = groups->count - groups->gaps;
    if (names_an_individual(groups->name))
        return count >= FEWEST_NAMED_RUNS;
    if (names_a_category(groups->name))
        return count >= FEWEST_NAMED_GROUPS && !groups->has_fractions;
    return groups->is_plain && count >= FEWEST_NAMED_GROUPS &&
           sizes_of(groups, rows).largest <= SOME;
}

bool may_be_groups(const Column *column, size_t rows, Suspect *groups) {
    const Contents contents = contents_of(column, NULL, rows);
    double *values = raw_values(column, NULL, rows, contents);
    const Course course = course_of(values, rows);
    FREE(values);
    *groups = groups_in(column, rows);
    groups->is_plain = names_an_individual(groups->name) || contents == OF_TEXT;
    groups->is_sorted = is_monotone(&course);
    groups->has_fractions = !groups->is_plain && !course.are_whole;
    const bool repeat = (double)groups->count <= (1 - FEW) * (double)rows &&
                        (double)groups->gaps <= MOST_GAPS * (double)rows;
    if (repeat && pass_for_ids(groups, &course, rows))
        return true;
    groups->is_category = repeat && pass_for_categories(groups, rows);
    groups->is_plain = false;
    return keep_suspect_if(groups->is_category, groups);
}
