#include "study/report/report.h"

static const char *ignoring_options(const Words *columns) {
    Words command = {0};
    for (size_t k = 0; k < columns->count; k++)
        add_option(&command, "--ignore", columns->at[k]);
    return shell_line(&command);
}

// This opens the report, as it casts doubt on all the rest.
static void write_leaks(Document *document, const Study *study) {
    const Leaks *leaks = &study->leaks;
    const char *it = leaks->columns.count == 1 ? "it" : "them",
               *names = comma_list(&leaks->columns);
    const char *metric = selection_metric(study)->title;
    const Estimate with = study->best->test, without = study->without_leaks.test;
    put_heading(document, 2, phrase("A likely leak: %s", names));
    for (size_t k = 0; k < leaks->columns.count; k++)
        put_paragraph(document, "The column " BOLD "%s" BOLD " %s.", leaks->columns.at[k],
                      leaks->reasons.at[k]);
    if (study->without_leaks.error)
        put_paragraph(document, "No model could be fitted without %s: %s.", it,
                      study->without_leaks.error);
    else
        put_paragraph(document,
                      "With %s, the test %s is %s. " BOLD "Without %s, the %s is %s" BOLD
                      " (95%% interval %s), from %s. The baseline has %s.",
                      it, metric, shown_beside(with, with.value), it, metric,
                      shown_beside(without, without.value), shown_interval(without),
                      study->without_leaks.model,
                      shown_beside(without, study->baseline.test.value));
    put_paragraph(document,
                  "A leak is a column that is worked out from the target, or recorded after it, so "
                  "that new rows will not have it in time. The rest of this report and the saved "
                  "models use %s, and hold only if that is known before %s is. If not, run the "
                  "study again with %s.",
                  names, study->settings->target, ignoring_options(&leaks->columns));
}

void write_report(const Study *study) {
    FILE *scoreboard = file_create("scoreboard.tsv");
    write_scoreboard_tsv(scoreboard, study);
    file_finish(scoreboard, "scoreboard.tsv");
    Document document = document_open(
        phrase("Predicting %s from %s", study->settings->target, study->settings->title));
    if (study->leaks.columns.count > 0)
        write_leaks(&document, study);
    write_recommendation(&document, study);
    write_data(&document, study);
    write_scoreboard(&document, study);
    write_diagnostics(&document, study);
    document_close(&document);
}
