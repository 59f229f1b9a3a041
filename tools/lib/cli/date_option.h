// --date-format, for the tools that read dates.
#pragma once

#include "cli/options.h"

extern const Option DATE_OPTIONS[];

const char *given_date_format(void); // or NULL; an unusable one ends the tool
