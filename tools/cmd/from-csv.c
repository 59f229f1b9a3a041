#include "cli/csv_options.h"
#include "cli/pipe.h"
#include "cli/role_options.h"
#include "cli/tool.h"
#include "source/csv_import.h"

static bool numbers_lines;

static const Option OPTIONS[] = {{"number-lines", NULL,
                                  "write each row's line in the file as " FILE_LINE
                                  ", which later tools' messages then name",
                                  .flag = &numbers_lines},
                                 {0}};

static Tool tool = {
    .name = "from-csv",
    .summary = "turn a CSV file, as spreadsheets save it, into TSV",
    .description =
        "Finds the delimiter, and drops a title, empty rows and an unnamed column of row numbers. "
        "Missing cells become NA, and tabs and line breaks within cells become spaces. A column of "
        "numbers with decimal commas, thousands separators, or a currency or percent sign becomes "
        "plain numbers. Where the file is ambiguous, it stops and names the option that settles "
        "it.",
    .example = "printf 'size;price\\n1,5;200\\n' | kp from-csv --target price",
    .options = CSV_OPTIONS};

int main(int argc, char **argv) {
    tool_add_options(&tool, OPTIONS);
    tool_start(&tool, argc, argv);
    CsvSettings settings = given_csv_settings();
    settings.numbers_lines = numbers_lines;
    Table *table = csv_import(tool_input(), tool_input_name(), &settings);
    missing_free(&settings.layout.missing);
    recode_as_given(table);
    pipe_write(table);
    table_free(table);
    return tool_finish();
}
