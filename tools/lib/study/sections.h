// The parts of the report, in its order.
#pragma once

#include "study/document.h"
#include "study/findings.h"

void write_recommendation(Document *document, const Findings *findings);
void write_data(Document *document, const Findings *findings);
void write_scoreboard(Document *document, const Findings *findings);
void write_behaviour(Document *document, const Findings *findings);

char *task_remark(const Findings *findings); // where another reading was possible, or else NULL

Shown shown_within(Estimate e, double value); // to the decimals that the interval's width deserves
void put_estimate(Document *document, Estimate e);       // as a cell
void put_remark(Document *document, const char *remark); // a tool's message, as an item
