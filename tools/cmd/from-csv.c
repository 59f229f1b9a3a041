#include "cli/csv_options.h"
#include "cli/pipe.h"
#include "cli/tool.h"
#include "source/csv_import.h"

static const Option OPTIONS[] = {{"--number-lines", NULL,
                                  "write each row's line in the file as " FILE_LINE
                                  ", which later tools' messages then name",
                                  .into = FIELD(CsvOptions, csv.numbers_lines)},
                                 {0}};

static const Tool TOOL = {
    .name = "from-csv",
    .summary = "turn a CSV file, as spreadsheets save it, into TSV",
    .description =
        "Finds the delimiter, and drops a title, empty rows and an unnamed column of row numbers. "
        "Missing cells become NA, and tabs and line breaks within cells become spaces. A column of "
        "numbers with decimal commas, thousands separators, or a currency or percent sign becomes "
        "plain numbers. Where the file is ambiguous, it stops and names the option that settles "
        "it.",
    .example = "printf 'size;price\\n1,5;200\\n' | kp from-csv --target price",
    .options = {{CSV_OPTIONS, 0}, {OPTIONS, 0}}};

int main(int argc, char **argv) {
    CsvOptions typed = {.csv = CSV_DEFAULTS};
    const Options *given = tool_start(&TOOL, &typed, argc, argv);
    CsvSettings settings = csv_settings_of(given, &typed);
    settings.roles = tool_common()->roles;
    Table *table = csv_import(tool_input(), tool_input_name(), &settings);
    missing_free(&settings.layout.missing);
    recode_as_given(table);
    pipe_write(table);
    table_free(table);
    return tool_finish();
}
