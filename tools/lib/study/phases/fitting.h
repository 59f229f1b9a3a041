// One candidate's stages: the learner, its calibration, and a last stage that gives the target's
// own units or a decision. A function that returns an error gives NULL on success.
#pragma once

#include "study/phases/state.h"

bool has_last_stage(const Study *study);

const char *file_of(const Candidate *candidate, const char *ending);
// The predictions after calibration, on the scale that was fitted, and after the last stage.
const char *calibrated_table(const Study *study, const Candidate *candidate);
const char *final_table(const Study *study, const Candidate *candidate);

const char *fit_candidate(const Study *study, Candidate *candidate, double deadline);
void publish_learner(const Study *study, const Candidate *candidate); // in models/

// Fits the intervals or sets, and writes every stage to one file. Its error is why it has none.
const char *bundle_model(const Study *study, const Candidate *candidate, const char *path);
