// Predicting a handle's rows, a batch at a time.
#pragma once

#include "api/handles.h"

// Within a call: a new handle with the columns that `kp predict` adds.
KpTable *predict_rows(const Predictor *predictor, const KpTable *rows);
