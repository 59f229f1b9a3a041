// How often the intervals or sets hold: in all, by the size of the prediction, and in each group.
#include "base/memory.h"
#include "eval/proportion.h"
#include "study/report/coverage_verdicts.h"
#include "study/report/report.h"

#include <math.h>

enum { FEWEST_ROWS_TO_BIN = 25, MOST_GROUPS_SHOWN = 8, MOST_GROUPS_NAMED = 3 };

static const char *const VERDICTS[] = {[TOO_LOW] = (BOLD "too low" BOLD),
                                       [TOO_HIGH] = "above the aim",
                                       [NEAR_THE_AIM] = "near the aim",
                                       [WITHIN_CHANCE] = "within chance of the aim"};

static const char *size_title(const Study *study) {
    return is_regression(study) ? "mean width" : "mean set size";
}

// Rows with the same prediction stay together, so the five bins need not be fifths.
static bool are_fifths(const Table *coverage) {
    static const double MOST_UNEVEN = 1.25;
    double least = INFINITY, most = 0;
    for (size_t i = 0; i < coverage->rows; i++) {
        least = fmin(least, number_at(coverage, "n", i));
        most = fmax(most, number_at(coverage, "n", i));
    }
    return coverage->rows == 5 && most <= MOST_UNEVEN * least + 1;
}

static const char *shown_share(Estimate e, bool has_interval) {
    return has_interval ? phrase("%.2f (%.2f to %.2f)", e.value, e.low, e.high)
                        : phrase("%.2f", e.value);
}

// A bin's interval takes its rows to be independent, so with time or groups none is shown.
static void write_coverage_bins(Document *document, const Study *study) {
    const Table *coverage = study->coverage;
    const bool has_verdicts = !study->key && !study->no_verdict;
    const GroupCoverage bins = {.levels = coverage};
    const JudgedParts parts = judge_coverage(&bins, 1, study->settings->level);
    put_table(document, has_verdicts ? "lrrrrl" : "lrrrr");
    put_cells(document, are_fifths(coverage) ? "fifth" : "part",
              study->settings->weight ? "weight" : "rows",
              is_regression(study) ? "mean prediction" : "mean probability", "coverage",
              size_title(study), has_verdicts ? "verdict" : NULL, NULL);
    for (size_t i = 0; i < coverage->rows; i++) {
        const Estimate e = parts.at[i].coverage;
        const char *end = i == 0 ? " (lowest)" : i + 1 == coverage->rows ? " (highest)" : "";
        put_cells(document, phrase("%zu%s", i + 1, end), shown_total(study, coverage, i),
                  shown(number_at(coverage, "predicted", i)), shown_share(e, !study->key),
                  shown(number_at(coverage, "size", i)),
                  has_verdicts ? VERDICTS[parts.at[i].verdict] : NULL, NULL);
    }
}

// The bootstrap gives no width if every row is covered, or none. Wilson's interval does, but holds
// only for independent rows of equal weight.
static const char *shown_coverage(const Study *study) {
    const Estimate e = estimate_of(study->scores, "coverage");
    if (e.low < e.high || study->key || study->settings->weight)
        return shown_share(e, e.low < e.high);
    const Band band = wilson_interval(e.value, (double)study->test_rows);
    return shown_share((Estimate){.value = e.value, .low = band.low, .high = band.high}, true);
}

static void write_overall(Document *document, const Study *study) {
    put_paragraph(document,
                  "Coverage is the share of %s whose %s holds the truth. The aim is %g, and on "
                  "the test rows it is %s. That aim is for all rows together, and is approximate, "
                  "as it was set by cross-validation.%s",
                  study->settings->weight ? "the weight in rows" : "rows",
                  is_regression(study) ? "interval" : "set of classes", study->settings->level,
                  shown_coverage(study),
                  has_log_link(study)
                      ? " Where many rows share a value, such as 0, an interval holds all of them "
                        "or none, so coverage can be above the aim."
                      : "");
}

static void write_by_prediction(Document *document, const Study *study) {
    const char *order = is_regression(study)     ? "prediction"
                        : has_two_classes(study) ? "probability"
                                                 : "highest probability";
    if (are_fifths(study->coverage))
        put_paragraph(document, "Here is each fifth of the rows%s, by their %s.",
                      study->settings->weight ? "' weight" : "", order);
    else
        put_paragraph(document,
                      "Here are the rows in %zu parts, by their %s. The parts differ in size, as "
                      "rows that tie stay together.",
                      study->coverage->rows, order);
    write_coverage_bins(document, study);
}

static const char *group_name(const JudgedPart *part) {
    return phrase("%s = %s", part->source->column,
                  cell(part->source->levels->columns[0], part->row));
}

static JudgedParts ranked_groups(const Study *study, const GroupCoverage *tables, size_t count) {
    const JudgedParts parts = judge_coverage(tables, count, study->settings->level);
    sort_by_unevenness(parts);
    return parts;
}

static bool can_judge_groups(const Study *study) {
    return !study->no_verdict && study->test_rows >= FEWEST_ROWS_TO_BIN;
}

static size_t count_too_low(const Study *study, JudgedParts parts) {
    size_t count = 0;
    while (can_judge_groups(study) && count < parts.count && parts.at[count].verdict == TOO_LOW)
        count++;
    return count;
}

const char *where_undercovered(const Study *study) {
    const JudgedParts lists[] = {
        ranked_groups(study, &study->by_class, study->by_class.levels != NULL),
        ranked_groups(study, study->by_column, study->groupings)};
    Words names = {0};
    size_t all = 0;
    for (const JudgedParts *parts = lists; parts < lists + LENGTH(lists); parts++)
        for (size_t k = 0; k < count_too_low(study, *parts); k++)
            if (all++ < MOST_GROUPS_NAMED)
                words_add(&names, phrase("%s (%.0f%%)", group_name(&parts->at[k]),
                                         100 * parts->at[k].coverage.value));
    if (all > names.count)
        words_add(&names, phrase("and %zu more", all - names.count));
    if (all > 0)
        return phrase("where %s", comma_list(&names));
    const GroupCoverage bins = {.levels = study->coverage};
    const JudgedParts parts = ranked_groups(study, &bins, 1);
    if (study->key || parts.count < 2 || count_too_low(study, parts) == 0)
        return NULL;
    return phrase(
        "where the %s is about %s (%.0f%%)", is_regression(study) ? "prediction" : "probability",
        shown(number_at(bins.levels, "predicted", parts.at->row)), 100 * parts.at->coverage.value);
}

static void write_group_table(Document *document, const Study *study, JudgedParts parts,
                              const char *title) {
    const bool has_verdicts = can_judge_groups(study);
    put_table(document, has_verdicts ? "lrrrl" : "lrrr");
    put_cells(document, title, study->settings->weight ? "weight" : "rows", "coverage",
              size_title(study), has_verdicts ? "verdict" : NULL, NULL);
    for (const JudgedPart *part = parts.at;
         part < parts.at + min_size(parts.count, MOST_GROUPS_SHOWN); part++)
        put_cells(document, group_name(part), shown_total(study, part->source->levels, part->row),
                  shown_share(part->coverage, true),
                  shown(number_at(part->source->levels, "size", part->row)),
                  has_verdicts ? VERDICTS[part->verdict] : NULL, NULL);
}

static void write_by_class(Document *document, const Study *study) {
    const JudgedParts parts = ranked_groups(study, &study->by_class, 1);
    put_paragraph(document,
                  "Here are the rows by their true class, the most uneven for their size first.%s",
                  parts.count > MOST_GROUPS_SHOWN ? " The rest are in " CODE
                                                    "stages/coverage-by-class.tsv" CODE "."
                                                  : "");
    write_group_table(document, study, parts, "class");
    if (count_too_low(study, parts) > 0)
        put_paragraph(document,
                      "The sets leave some class out too often. In a pipe of your own, " CODE
                      "conformal --by .y" CODE
                      " calibrates each class apart, at the price of larger sets.");
}

static void write_by_group(Document *document, const Study *study) {
    const JudgedParts parts = ranked_groups(study, study->by_column, study->groupings);
    put_paragraph(
        document,
        "The columns with few values%s make %zu groups. Here %s, the most uneven for their size "
        "first.%s",
        study->skipped_groupings ? phrase(", of which the first %d were looked at,", MOST_GROUPINGS)
                                 : "",
        parts.count,
        parts.count > MOST_GROUPS_SHOWN ? phrase("are %d", MOST_GROUPS_SHOWN) : "they are",
        parts.count > MOST_GROUPS_SHOWN ? " The rest are in " CODE "stages/coverage-by-*.tsv" CODE
                                          "."
                                        : "");
    write_group_table(document, study, parts, "group");
    if (count_too_low(study, parts) > 0)
        put_paragraph(
            document,
            "Do not rely on the %s in a group that is too low. In a pipe of your own, " CODE
            "conformal --by COLUMN" CODE " calibrates each group apart; give " CODE
            "--keep COLUMN" CODE " to the first stage, so that the column outlasts " CODE
            "encode" CODE ".",
            is_regression(study) ? "intervals" : "sets");
    else if (can_judge_groups(study))
        put_paragraph(document, "No group is clearly covered too seldom. A small one can still be, "
                                "as far as its interval reaches.");
}

void write_coverage(Document *document, const Study *study) {
    put_heading(document, 3, "Coverage");
    if (study->no_intervals) {
        put_paragraph(document, "The model gives no intervals or sets: %s.", study->no_intervals);
        return;
    }
    write_overall(document, study);
    if (study->test_rows < FEWEST_ROWS_TO_BIN)
        return;
    if (study->coverage->rows > 1)
        write_by_prediction(document, study);
    if (study->by_class.levels)
        write_by_class(document, study);
    if (study->groupings > 0)
        write_by_group(document, study);
    if (can_judge_groups(study) && (!study->key || study->groupings > 0 || study->by_class.levels))
        put_paragraph(
            document,
            "A verdict allows for the number of parts or groups that were looked at, so an "
            "interval can miss the aim and still be within chance.");
}
