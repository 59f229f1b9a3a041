#include "cli/date_option.h"

#include "base/message.h"
#include "table/dates.h"

static const char *format;

const Option DATE_OPTIONS[] = {
    {"date-format", "FORMAT",
     "how dates are written, as for strptime, such as %d/%m/%Y (default ISO 8601)", .text = &format,
     .is_for_applying = true},
    {0}};

const char *given_date_format(void) {
    if (format && !is_date_format(format))
        fail_usage("--date-format needs a year and fields that fix a date, as in %%d/%%m/%%Y, with "
                   "%%I for the hour beside %%p, and no "
                   "%%s or %%Z, not '%.80s'",
                   format);
    return format;
}
