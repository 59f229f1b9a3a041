// The parts of the report, in its order.
#pragma once

#include "study/document.h"
#include "study/findings.h"

void write_leaks(Document *document, const Findings *findings); // if there are any
void write_recommendation(Document *document, const Findings *findings);
void write_rows(Document *document, const Findings *findings); // within the recommendation
void write_data(Document *document, const Findings *findings);
void write_scoreboard(Document *document, const Findings *findings);
void write_behaviour(Document *document, const Findings *findings);

char *task_remark(const Findings *findings); // where another reading was possible, or else NULL
char *
unheeded_remark(const Findings *findings);     // where the split ignores what matters, or else NULL
char *rows_in_words(const Findings *findings); // the test rows

Shown shown_within(Estimate e, double value); // to the decimals that the interval's width deserves
void put_estimate(Document *document, Estimate e);       // as a cell
void put_remark(Document *document, const char *remark); // a tool's message, as an item
