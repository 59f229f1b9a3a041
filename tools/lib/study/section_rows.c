// Which rows the report's figures are for, and what a likely leak does to them.
#include "base/memory.h"
#include "base/text.h"
#include "frame/predicted.h"
#include "study/sections.h"
#include "study/structure.h"

#include <math.h>

static char *ignoring_option(const Words *columns) {
    Words command = {0};
    for (size_t k = 0; k < columns->count; k++)
        words_add_option(&command, "ignore", columns->at[k]);
    char *option = words_for_shell(&command);
    words_free(&command);
    return option;
}

void write_leaks(Document *document, const Findings *findings) {
    const Leaks *leaks = &findings->leaks;
    if (leaks->columns.count == 0)
        return;
    const bool is_one = leaks->columns.count == 1;
    const char *it = is_one ? "it" : "them", *title = measure_for(findings)->title;
    const SecondOpinion *opinion = &findings->without_leaks;
    const Estimate with = findings->best->test, without = opinion->test;
    char *names = listed(&leaks->columns), *heading = text_format("A likely leak: %s", names);
    put_heading(document, 2, heading);
    for (size_t k = 0; k < leaks->columns.count; k++)
        put_paragraph(document, "The column " BOLD "%s" BOLD " %s.", leaks->columns.at[k],
                      leaks->signs.at[k]);
    if (opinion->error)
        put_paragraph(document, "No model could be fitted without %s: %s.", it, opinion->error);
    else
        put_paragraph(document,
                      "With %s, the test %s is %s. " BOLD "Without %s, the %s is %s" BOLD
                      " (95%% interval %s to %s), from %s. The baseline has %s.",
                      it, title, shown_within(with, with.value).text, it, title,
                      shown_within(without, without.value).text,
                      shown_within(without, without.low).text,
                      shown_within(without, without.high).text, opinion->model,
                      shown_within(without, findings->baseline.test.value).text);
    char *option = ignoring_option(&leaks->columns);
    put_paragraph(document,
                  "A leak is a column that is worked out from the target, or recorded after it, so "
                  "that new rows will not have it in time. The rest of this report and the saved "
                  "models use %s, and hold only if that is known before %s is. If not, run the "
                  "study again with %s.",
                  names, findings->settings->target, option);
    FREE(option);
    FREE(heading);
    FREE(names);
}

char *rows_in_words(const Findings *findings) {
    const Suspect *respected = findings->respected;
    if (!respected || !split_respects(findings->split, respected))
        return text_copy(findings->keeps_sets ? "the rows that the table marks as test"
                                              : "rows drawn at random");
    return text_format(respected->is_time ? "the latest rows by %s" : "whole groups by %s",
                       respected->name);
}

static void write_span(Document *document, const Findings *findings) {
    const Suspect *clock = findings->respected;
    const TimeSpan test = span_of(findings->split, clock);
    put_paragraph(document,
                  "The figures are for " BOLD "later rows" BOLD ". The test rows are the latest by "
                  "%s, from %s to %s, and were predicted from the rows before them. So the figures "
                  "hold for about as far past the end of the table, if nothing new happens. Errors "
                  "may grow further on.",
                  clock->name, cell(clock->column, test.first), cell(clock->column, test.last));
}

static void write_audience(Document *document, const Findings *findings) {
    const Suspect *respected = findings->respected;
    if (findings->keeps_sets)
        put_paragraph(document,
                      "The table's own " CODE ".set" CODE "%s was kept, so the figures are for new "
                      "rows that stand to the train rows as its test rows do.",
                      findings->keeps_folds ? ", with its " CODE ".fold" CODE "," : "");
    if (respected && !split_respects(findings->split, respected))
        put_paragraph(document, "Those test rows take no heed of %s, though the folds do.",
                      respected->name);
    else if (respected && respected->is_time)
        write_span(document, findings);
    else if (respected)
        put_paragraph(document,
                      "The figures are for " BOLD "new groups" BOLD ": rows whose %s is not in the "
                      "table. All rows with the same %s were held out together.",
                      respected->name, respected->name);
    else if (!findings->keeps_sets)
        put_paragraph(document,
                      "The test rows were drawn at random, so the figures are for new rows from "
                      "the same source and period as the table's.");
}

static const char *outcome_of(const Findings *findings, const Suspect *suspect) {
    if (suspect == findings->respected)
        return BOLD "respected" BOLD;
    if (suspect->is_category)
        return "taken for a category";
    return suspect->matters ? "clearly worse there, but not respected" : "random rows will do";
}

static void write_measures(Document *document, const Findings *findings) {
    const Suspects *suspects = &findings->suspects;
    size_t count = 0;
    for (const Suspect *s = suspects->at; s < suspects->at + suspects->count; s++) {
        if (isnan(s->random_error) || (!s->is_plain && !s->matters))
            continue;
        if (count++ == 0) {
            put_paragraph(document,
                          "Rows that are close in time, or from one group, can give each other "
                          "away. To measure that, a quick model was tested both ways. Its %s only "
                          "compares the two, and is not that of the recommended model.",
                          findings->task.kind == PREDICTS_VALUES ? measure_for(findings)->title
                                                                 : "RMSE, of its probabilities,");
            put_table(document, "llrrl");
            put_cells(document, (const char *[]){"column", "tested on", "error there",
                                                 "error on random rows", "outcome", NULL});
        }
        put_cell(document, "%s", s->name);
        put_cell(document, "%s", s->is_time ? "later rows" : "new groups");
        put_cell(document, "%s", shown(s->respectful_error).text);
        put_cell(document, "%s", shown(s->random_error).text);
        put_cell(document, "%s", outcome_of(findings, s));
    }
}

char *unheeded_remark(const Findings *findings) {
    const Suspect *found = suspect_to_respect(&findings->suspects);
    if (!found || findings->respected || !found->matters)
        return NULL;
    return text_format("the figures will not hold for %s %s: there a quick model's error is %.1f "
                       "times as great",
                       found->is_time ? "later rows by" : "rows with a new", found->name,
                       found->respectful_error / found->random_error);
}

static void write_alternatives(Document *document, const Findings *findings) {
    const Suspects *suspects = &findings->suspects;
    const Suspect *respected = findings->respected;
    char *remark = unheeded_remark(findings);
    if (remark)
        put_paragraph(document, BOLD "Beware:" BOLD " %s.", remark);
    FREE(remark);
    for (const Suspect *s = suspects->at; s < suspects->at + suspects->count; s++)
        if (s->matters && s->is_category)
            put_paragraph(document,
                          "New rows are taken to have the same values of %s as the table. If they "
                          "will bring new ones, as new people would, run the study again with " CODE
                          "--group" CODE " and that column.",
                          s->name);
    if (!respected || findings->was_told)
        return;
    for (const Suspect *s = suspects->at; s < suspects->at + suspects->count; s++)
        if (s->matters && !s->is_category && s->column != respected->column &&
            s->is_time != respected->is_time)
            put_paragraph(document,
                          "Only one column can be respected, so the figures may not hold for %s "
                          "%s. For those, name that column with %s.",
                          s->is_time ? "later rows by" : "rows with a new", s->name,
                          s->is_time ? CODE "--by-time" CODE : CODE "--group" CODE);
    put_paragraph(document, "If new rows will come from %s, run the study again with %s.",
                  respected->is_time ? "within the table's own period" : "the table's own groups",
                  CODE "--random" CODE);
}

void write_rows(Document *document, const Findings *findings) {
    put_heading(document, 3, "Which rows the figures are for");
    write_audience(document, findings);
    write_measures(document, findings);
    write_alternatives(document, findings);
}
