#include "stage/encode.h"
#include "cli/fitter.h"

static const Tool TOOL = {
    .name = "encode",
    .summary = "turn text features and dates into numbers, and fill missing numbers",
    .description =
        "A text feature becomes a column NAME=LEVEL for each level in the train rows, with NA as "
        "the level of a missing cell. So do codes such as 01001. Other rows' levels are matched "
        "whatever their case or spaces; one that the train rows lack gives all zeros, and is "
        "counted on stderr. A missing number becomes the train median. A date becomes a decimal "
        "year: ISO 8601 dates of over 20 values, or with --date-format any in that form or ISO's. "
        "Other text that looks like quantities or dates is refused, and a column that is empty, or "
        "text that is mostly unique, "
        "is left out with a warning. --method target suits columns of many levels: it writes "
        "NAME.mean and NAME.count, and a train row's mean comes from the other folds.",
    .example = "printf 'town\\tarea\\nLeeds\\t50\\nYork\\tNA\\n' | kp encode"};

int main(int argc, char **argv) {
    return fitter_main(&TOOL, &ENCODE, argc, argv);
}
