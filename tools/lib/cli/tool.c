#include "cli/tool.h"

#include "base/text.h"
#include "cli/console.h"
#include "cli/cores.h"
#include "cli/descriptors.h"
#include "cli/output.h"
#include "cli/ranks.h"

#include <errno.h>
#include <gsl/gsl_errno.h>
#include <locale.h>
#include <malloc.h>
#include <omp.h>
#include <stdlib.h>
#include <unistd.h>

// The one tool that this process is.
typedef struct {
    const char *input_path;
    int form; // of the manual, if that is asked for
    bool wants_version, wants_help;
    Options *options;
    const CommonSettings *common;
    char **trailing;
    size_t trailing_count;
    int usual_threads;
    FILE *input;
    Recoder recoder;
} Process;

static Process self = {.form = -1};
static Options own_options; // unless the tool has gathered its own

static const char *const FORMS[] = {[MANUAL_HELP] = "help",
                                    [MANUAL_SUMMARY] = "summary",
                                    [MANUAL_MAN] = "man",
                                    [MANUAL_COMPLETION] = "completion",
                                    NULL};

static const Option PROCESS_OPTIONS[] = {
    {"--input", "FILE", "read this file instead of stdin", .into = FIELD(Process, input_path)},
    {"--describe", "FORM", "print this tool's own description", .into = FIELD(Process, form),
     .choices = FORMS},
    {"--version", NULL, "print the version", .into = FIELD(Process, wants_version)},
    {"--help", NULL, "print this help", .into = FIELD(Process, wants_help)},
    {0}};

// A word that is no option is the tool's operand or its file, or else starts its trailing words.
static void parse(const Tool *tool, char **words, size_t count) {
    bool has_operand = false;
    for (size_t k = 0; (k += options_parse(self.options, words + k, count - k)) < count; k++) {
        if (tool->trailing) {
            self.trailing = words + k;
            self.trailing_count = count - k;
            return;
        }
        if (has_operand || (!tool->operand && !tool->file))
            fail_usage("unexpected argument '%.80s'; %s", words[k],
                       tool->file ? "give one file" : "a file goes after --input or on stdin");
        options_set(self.options, tool->file ? "--input" : tool->operand, words[k]);
        has_operand = true;
    }
}

// A search frees and allocates the same small matrices at every step, so those stay in the heap. A
// long table's arrays are each a good part of its memory, so they go back to the system when freed.
static void tune_allocator(void) {
    mallopt(M_MMAP_THRESHOLD, 8 << 20);
    mallopt(M_TRIM_THRESHOLD, 16 << 20);
}

void tool_start_with(const Tool *tool, Options *options, const CommonSettings *common, int argc,
                     char **argv) {
    setlocale(LC_CTYPE, "C.UTF-8"); // for comparing labels; numbers stay in the C locale
    gsl_set_error_handler_off();
    tune_allocator();
    console_start(tool->name);
    descriptors_guard();
    self.options = options;
    self.common = common;
    options_add(options, PROCESS_OPTIONS, &self);
    // Help comes before parsing, so that it shows the defaults whatever else was typed.
    for (int i = 1; i < argc; i++)
        self.wants_help |= text_equals(argv[i], "--help") || text_equals(argv[i], "-h");
    if (!self.wants_help)
        parse(tool, argv + 1, (size_t)argc - 1);
    if (self.wants_version)
        puts("kernelpipe " KERNELPIPE_VERSION);
    else if (self.wants_help || self.form >= 0)
        manual_print(tool, options, self.wants_help ? MANUAL_HELP : self.form);
    if (self.wants_version || self.wants_help || self.form >= 0)
        exit(tool_finish());

    cores_heed_quota();
    self.usual_threads = omp_get_max_threads();
    tool_heed(common);
    self.recoder.positive = common->positive;
}

const Options *tool_start(const Tool *tool, void *settings, int argc, char **argv) {
    static CommonSettings common;
    options_add_groups(&own_options, tool->options, settings);
    options_add(&own_options, COMMON_OPTIONS, &common);
    tool_start_with(tool, &own_options, &common, argc, argv);
    return &own_options;
}

const Options *tool_options(void) {
    return self.options;
}

const CommonSettings *tool_common(void) {
    return self.common;
}

char **tool_trailing(size_t *count) {
    *count = self.trailing_count;
    return self.trailing;
}

void tool_heed(const CommonSettings *common) {
    console_set_verbosity(common->is_quiet ? SAY_WARNINGS : SAY_ALL);
    omp_set_num_threads(common->threads > 0 ? (int)common->threads : self.usual_threads);
}

Recoder *tool_recoder(void) {
    return &self.recoder;
}

void rename_as_given(Table *table) {
    roles_rename(table, &self.common->roles);
}

void recode_as_given(Table *table) {
    recode_table(self.recoder, table);
}

FILE *tool_input(void) {
    const char *path = self.input_path;
    if (!self.input)
        self.input = path && !text_equals(path, "-") ? fopen(path, "re") : stdin;
    if (!self.input)
        fail("cannot read %s: %s", path, strerror(errno));
    if (!path && isatty(STDIN_FILENO))
        fail_usage("no input; pipe a table in, or use --input FILE");
    return self.input;
}

const char *tool_input_name(void) {
    return self.input_path ? self.input_path : "the input";
}

FILE *tool_output(const char *path) {
    return path && is_first_rank() ? output_open(path, tool_input()) : NULL;
}

int tool_finish(void) {
    progress_end();
    flush_or_fail(stdout, "the output");
    outputs_publish();
    if (self.input)
        fclose(self.input);
    options_free(&own_options);
    ranks_leave();
    return EXIT_SUCCESS;
}
