#include "stage/common_options.h"

#include "base/message.h"
#include "table/dates.h"

#include <string.h>

const Option COMMON_OPTIONS[] = {
    {"--target", "NAME", "rename this column to .y, the target",
     .into = FIELD(CommonSettings, roles.target)},
    {"--ignore", "NAME",
     "put a dot before these columns' names, so that they are carried along unused",
     .into = FIELD(CommonSettings, roles.ignored), .takes_list = true},
    {"--keep", "NAME", "copy these columns to .NAME, so that score --by has them after encode",
     .into = FIELD(CommonSettings, roles.kept), .takes_list = true},
    {"--positive", "LABEL", "recode .y to 1 for this label and 0 for any other",
     .into = FIELD(CommonSettings, positive)},
    {"--threads", "N", "how many to use (default OMP_NUM_THREADS, or all cores within a CPU quota)",
     .into = FIELD(CommonSettings, threads), .range = BETWEEN(1, MOST_THREADS)},
    {"--quiet", NULL, "no progress bar and no notes; warnings remain",
     .into = FIELD(CommonSettings, is_quiet)},
    {0}};

const Option CATEGORY_OPTIONS[] = {{"--categorical", "NAME",
                                    "treat these columns as categories, whatever they look like",
                                    .into = {.type = NAMES_FIELD}, .takes_list = true},
                                   {0}};

static void validate_date_format(const char *format) {
    if (!is_date_format(format))
        fail_usage("--date-format needs a year and fields that fix a date, as in %%d/%%m/%%Y, with "
                   "%%I for the hour beside %%p, and no %%s or %%Z, not '%.80s'",
                   format);
}

const Option DATE_OPTIONS[] = {
    {"--date-format", "FORMAT",
     "how dates are written, as for strptime, such as %d/%m/%Y (default ISO 8601)",
     .into = {.type = TEXT_FIELD}, .validate = validate_date_format, .is_for_applying = true},
    {0}};

static void refuse_several_powers(const char *text) {
    if (strchr(text, ','))
        fail_usage("--power takes one value, as deviances of different powers cannot be compared");
}

const Option POWER_OPTIONS[] = {
    {"--power", "P",
     "with --loss tweedie: the variance goes as the mean to this power. 1 is Poisson, 2 is gamma, "
     "and those between are for amounts that are often 0",
     .into = {.type = NUMBER_FIELD}, .range = BETWEEN(1, 2), .validate = refuse_several_powers},
    {0}};
