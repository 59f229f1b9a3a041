#include "cli/pipe.h"
#include "cli/role_options.h"
#include "cli/tool.h"
#include "csv/libsvm.h"

static LibsvmSettings settings;

static const Option OPTIONS[] = {
    {"features", "N", "how many columns to write (default the greatest index)",
     .count = &settings.features, .range = BETWEEN(1, MOST_FEATURES)},
    {"zero-based", NULL, "indices start at 0, as scikit-learn writes them; 0 becomes x1",
     .flag = &settings.is_zero_based},
    {0}};

static Tool tool = {
    .name = "from-libsvm",
    .summary = "turn LIBSVM's label index:value lines into TSV",
    .description =
        "Writes the features as x1, x2, ..., with 0 where a line has no value, and the label as "
        ".y. A qid is carried along as .qid. Blank lines, and comments from # on, are dropped. "
        "Give a train file and its test file the same --features, so that their columns agree.",
    .example = "printf '+1 1:0.7 3:1\\n-1 2:0.5\\n' | kp from-libsvm",
    .options = OPTIONS};

int main(int argc, char **argv) {
    settings = LIBSVM_DEFAULTS;
    tool_start(&tool, argc, argv);
    Table *table = libsvm_read(tool_input(), tool_input_name(), &settings);
    rename_as_given(table);
    recode_as_given(table);
    pipe_write(table);
    table_free(table);
    return tool_finish();
}
