// Measures how often tested.model's intervals or sets hold, in parts of the test rows.
#include "base/memory.h"
#include "frame/rows.h"
#include "study/phases/state.h"

enum { MOST_LEVELS = 12 };

// A number with a few values counts too, as it is often a code.
static bool has_few_levels(const Table *split, const Column *column) {
    size_t count = 0, *rows = train_rows(split, &count);
    Levels levels = column_levels(column, rows, count);
    const bool are_few = levels.count >= 2 && levels.count <= MOST_LEVELS;
    levels_free(&levels);
    FREE(rows);
    return are_few;
}

static const Table *coverage_by(const Study *study, const char *column, const char *path) {
    Words command = score_command(study, "--curve coverage --bins 1");
    add_option(&command, "--by", column);
    return step_read(command, (StudyStep){.in = PREDICTED, .out = path});
}

void measure_coverage(Study *study) {
    study->coverage = step_read(score_command(study, "--curve coverage --bins 5"),
                                (StudyStep){.in = PREDICTED, .out = "stages/coverage.tsv"});
    if (!is_regression(study))
        study->by_class =
            (GroupCoverage){.column = study->settings->target,
                            .levels = coverage_by(study, ".y", "stages/coverage-by-class.tsv")};
    for (size_t c = 0; c < study->split->width; c++) {
        const Column *column = study->split->columns[c];
        if (column->name[0] == '.' || !has_few_levels(study->split, column))
            continue;
        if (study->groupings == MOST_GROUPINGS) {
            study->skipped_groupings++;
            continue;
        }
        const char *path = phrase("stages/coverage-by-%zu.tsv", study->groupings + 1);
        study->by_column[study->groupings++] = (GroupCoverage){
            .column = column->name, .levels = coverage_by(study, column->name, path)};
    }
}
