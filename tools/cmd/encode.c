#include "stage/encode.h"
#include "cli/date_option.h"
#include "cli/fitter.h"
#include "cli/role_options.h"

static EncodeSettings settings;

static const Option OPTIONS[] = {
    {"categorical", "NAME", "treat these columns as categories, whatever they look like",
     .text = LOOKED_UP, .takes_list = true},
    {"mark-missing", NULL,
     "add NAME=missing, 0 or 1, after each numeric column that has gaps in the train rows",
     .flag = &settings.marks_missing},
    {0}};

static Tool tool = {
    .name = "encode",
    .summary = "turn text features into 0/1 columns, and fill missing numbers",
    .description =
        "A text feature becomes a column NAME=LEVEL for each level in the train rows, with NA as "
        "the level of a missing cell. So do codes such as 01001. Other rows' levels are matched "
        "whatever their case or spaces; one that the train rows lack gives all zeros, and is "
        "counted on stderr. A missing number becomes the train median. A date becomes a decimal "
        "year: ISO 8601 dates of over 20 values, or with --date-format any in that form or ISO's. "
        "Other text that looks like quantities or dates is refused, and a column that is empty, or "
        "text that is mostly unique, "
        "is left out with a warning.",
    .example = "printf 'town\\tarea\\nLeeds\\t50\\nYork\\tNA\\n' | kp encode",
    .options = OPTIONS};

int main(int argc, char **argv) {
    tool_add_options(&tool, DATE_OPTIONS);
    fitter_start(&tool, argc, argv);
    settings.categorical = option_names("--categorical");
    settings.date_format = given_date_format();
    return fitter_run(&tool, ENCODE, &settings, NULL);
}
