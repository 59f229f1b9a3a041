// What a study tells its user: the report, and the tables on stdout.
#pragma once

#include "study/phases/state.h"
#include "study/report/document.h"
#include "study/report/numbers.h"

void write_report(const Study *study); // README.md, report.html and scoreboard.tsv
void write_scoreboard_tsv(FILE *out, const Study *study);
void write_checks_tsv(FILE *out, const Study *study);

const char *describe_shift(const Study *study); // where the test rows differ, if they clearly do
const char *describe_test_rows(const Study *study);
const char *
ignored_key_warning(const Study *study); // NULL unless the split ignores one that matters

// The report's sections, in its order. Each has a file of its name.
void write_recommendation(Document *document, const Study *study);
void write_test_rows(Document *document, const Study *study); // within the recommendation
void write_data(Document *document, const Study *study);
void write_scoreboard(Document *document, const Study *study);
void write_diagnostics(Document *document, const Study *study);
void write_coverage(Document *document, const Study *study); // within the diagnostics

// The column n of a table that score wrote, which counts rows, or else their weight.
const char *shown_total(const Study *study, const Table *table, size_t row);
// A clause that names the rows which are clearly covered too seldom, or else NULL.
const char *where_undercovered(const Study *study);

// 1 if the recommended model is clearly better than another, −1 if it is clearly worse, and else 0.
int lead_over(const Study *study, const Candidate *other);
