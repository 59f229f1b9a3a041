#include "base/message.h"
#include "cli/pipe.h"
#include "cli/role_options.h"
#include "cli/tool.h"
#include "csv/decode.h"
#include "csv/libsvm.h"
#include "table/formats.h"

enum { MANY_CELLS = 500000000 };

static LibsvmSettings settings = {.features = UNSET};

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
    .groups = {OPTIONS}};

// A small file with one large index can fill a disk.
static void warn_of_size(const Table *table) {
    const double cells = (double)table->rows * (double)table->width;
    if (cells > MANY_CELLS)
        warn("%zu rows of %zu columns are at least %.1f GB as text, and %.1f GB in a learner",
             table->rows, table->width, 2 * cells / 1e9, 18 * cells / 1e9);
}

int main(int argc, char **argv) {
    tool_start(&tool, argc, argv);
    Table *table = libsvm_table(decode_file(tool_input(), tool_input_name(), NULL), settings);
    if (table->rows == 0)
        fail_as_empty(tool_input(), tool_input_name(), "lines of label index:value");
    roles_apply(table);
    warn_of_size(table);
    pipe_write(table);
    return tool_finish();
}
