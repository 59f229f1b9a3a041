#include "cli/pipe.h"
#include "cli/tool.h"
#include "csv/libsvm.h"

static const Option OPTIONS[] = {
    {"--features", "N", "how many columns to write (default the greatest index)",
     .into = FIELD(LibsvmSettings, features), .range = BETWEEN(1, MOST_FEATURES)},
    {"--zero-based", NULL, "indices start at 0, as scikit-learn writes them; 0 becomes x1",
     .into = FIELD(LibsvmSettings, is_zero_based)},
    {0}};

static const Tool TOOL = {
    .name = "from-libsvm",
    .summary = "turn LIBSVM's label index:value lines into TSV",
    .description =
        "Writes the features as x1, x2, ..., with 0 where a line has no value, and the label as "
        ".y. A qid is carried along as .qid. Blank lines, and comments from # on, are dropped. "
        "Give a train file and its test file the same --features, so that their columns agree.",
    .example = "printf '+1 1:0.7 3:1\\n-1 2:0.5\\n' | kp from-libsvm",
    .options = {{OPTIONS, 0}}};

int main(int argc, char **argv) {
    LibsvmSettings settings = LIBSVM_DEFAULTS;
    tool_start(&TOOL, &settings, argc, argv);
    Table *table = libsvm_read(tool_input(), tool_input_name(), &settings);
    rename_as_given(table);
    recode_as_given(table);
    pipe_write(table);
    table_free(table);
    return tool_finish();
}
