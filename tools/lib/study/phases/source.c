// Reads the user's file with from-csv, and settles the task.
#include "base/memory.h"
#include "cli/csv_options.h"
#include "frame/rows.h"
#include "study/phases/state.h"
#include "table/cells.h"

#include <string.h>

Words from_csv_command(bool with_skips) {
    Words command = words_of("from-csv");
    for (const Option *option = CSV_OPTIONS; option->name; option++)
        if (with_skips || strncmp(option->name, "--skip", strlen("--skip")) != 0)
            add_given(&command, option->name);
    return command;
}

// Every learner would refuse these cells, but only after the checks have taken their time.
static void check_amounts(const Table *source, const StudySettings *settings) {
    const Column *exposure = option_column(source, "--exposure", settings->exposure);
    double *values =
        exposure ? column_numbers(exposure, NULL, source->rows, "every row needs an exposure")
                 : NULL;
    for (size_t i = 0; values && i < source->rows; i++)
        if (values[i] <= 0)
            fail_at_cell_with(DROP_UNEXPOSED_ROWS, exposure, i,
                              "is not above 0, so it is not an exposure");
    FREE(values);
    size_t count = 0, *rows = labeled_rows(source, SET_ALL, &count);
    FREE(column_amounts(target_column(source), rows, count, "a count or an amount is a number",
                        "is negative, so it is not a count or an amount"));
    FREE(rows);
}

void read_source(Study *study) {
    const StudySettings *settings = study->settings;
    Words command = from_csv_command(true);
    words_add(&command, "--number-lines");
    add_given(&command, "--target");
    add_given(&command, "--ignore");
    add_given(&command, "--keep");
    add_option(&command, "--ignore", settings->group);
    add_option(&command, "--ignore", settings->weight);
    add_option(&command, "--ignore", settings->exposure);
    study->source = step_read(
        command, (StudyStep){.out = SOURCE, .warnings = &study->warnings, .keeps_notes = true});
    if (asks_for_log_link(settings))
        check_amounts(study->source, settings);
    study->task = task_of(study->source, settings);
    if (settings->cost_ratio != 1 && !has_two_classes(study))
        fail_usage("--cost-ratio is for two classes; --positive picks one against the rest");
    if (!is_regression(study) && (settings->scale == SCALE_LOG || settings->scale == SCALE_LOG1P))
        fail_usage("--transform is for values, and the target is taken as classes; see --task");
}
