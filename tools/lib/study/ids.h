// The columns that may tell which rows are of one person, or of one place or kind.
#pragma once

#include "study/suspect.h"

Suspect groups_in(const Column *column, size_t rows);
bool may_be_groups(const Column *column, size_t rows, Suspect *groups); // which it then fills in
