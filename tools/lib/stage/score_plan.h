// What score holds of a long table. Both take a ScoreSettings.
#pragma once

#include "table/outline.h"

Planner score_plan;
Thinner score_thin;
