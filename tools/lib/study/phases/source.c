// Reads the user's file with from-csv, and settles the task.
#include "cli/csv_options.h"
#include "study/phases/state.h"

#include <string.h>

Words from_csv_command(bool with_skips) {
    Words command = words_of("from-csv");
    for (const Option *option = CSV_OPTIONS; option->name; option++)
        if (with_skips || strncmp(option->name, "--skip", strlen("--skip")) != 0)
            add_given(&command, option->name);
    return command;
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
    study->source = step_read(
        command, (StudyStep){.out = SOURCE, .warnings = &study->warnings, .keeps_notes = true});
    study->task = task_of(study->source, settings);
    if (settings->cost_ratio != 1 && !has_two_classes(study))
        fail_usage("--cost-ratio is for two classes; --positive picks one against the rest");
    if (!is_regression(study) && (settings->scale == SCALE_LOG || settings->scale == SCALE_LOG1P))
        fail_usage("--transform is for values, and the target is taken as classes; see --task");
}
