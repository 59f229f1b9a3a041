// One model's stages, from its input table to predictions in the user's terms.
#pragma once

#include "study/findings.h"

typedef struct {
    char text[80];
} Path;

Path file_of(const Candidate *candidate, const char *ending);
// The table after the learner and its calibration, on the scale that was fitted.
Path calibrated_table(const Findings *findings, const Candidate *candidate);
Path final_table(const Findings *findings, const Candidate *candidate);

// Returns NULL, or the error. The learner is stopped if it takes more than `seconds`.
char *fit_stages(const Findings *findings, Candidate *candidate, double seconds);
void publish_learner(const Findings *findings, const Candidate *candidate); // in models/

// Fits the intervals or sets, and writes every stage to one file. Returns NULL, or why there are no
// intervals.
char *bundle_model(const Findings *findings, const Candidate *candidate, const char *path);
