// What score holds of a long table. Both take a ScoreSettings.
#pragma once

#include "table/projected.h"

ColumnProjection score_plan;
RowFilter score_thin;
