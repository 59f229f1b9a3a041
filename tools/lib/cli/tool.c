#include "cli/tool.h"

#include "base/text.h"
#include "cli/console.h"
#include "cli/cores.h"
#include "cli/descriptors.h"
#include "cli/manual.h"
#include "cli/output.h"
#include "cli/pipeline.h"
#include "cli/ranks.h"
#include "cli/role_options.h"

#include <errno.h>
#include <gsl/gsl_errno.h>
#include <locale.h>
#include <omp.h>
#include <stdlib.h>
#include <unistd.h>

static const char *const FORMS[] = {[MANUAL_HELP] = "help",
                                    [MANUAL_SUMMARY] = "summary",
                                    [MANUAL_MAN] = "man",
                                    [MANUAL_COMPLETION] = "completion",
                                    NULL};

static const char *input_path;
static FILE *input;
static size_t threads = UNSET;
static bool quiet, wants_help, wants_version;
static int form = -1;

static const Option COMMON_OPTIONS[] = {
    {"input", "FILE", "read this file instead of stdin", .text = &input_path},
    {"threads", "N", "how many to use (default OMP_NUM_THREADS, or all cores within a CPU quota)",
     .count = &threads, .range = BETWEEN(1, 1024)},
    {"quiet", NULL, "no progress bar and no notes; warnings remain", .flag = &quiet},
    {"describe", "FORM", "print this tool's own description", .choice = &form, .choices = FORMS},
    {"version", NULL, "print the version", .flag = &wants_version},
    {"help", NULL, "print this help", .flag = &wants_help},
    {0}};

void tool_start(Tool *tool, int argc, char **argv) {
    setlocale(LC_CTYPE, "C.UTF-8"); // for comparing labels; numbers stay in the C locale
    gsl_set_error_handler_off();
    console_start(tool->name);
    descriptors_guard();
    pipeline_join();
    tool_add_options(tool, ROLE_OPTIONS);
    tool_add_options(tool, COMMON_OPTIONS);
    // Help comes before parsing, so that it shows the defaults whatever else was typed.
    for (int i = 1; i < argc; i++)
        wants_help |= text_equals(argv[i], "--help") || text_equals(argv[i], "-h");
    if (!wants_help)
        options_parse(tool, argc, argv);
    if (wants_version)
        puts("kernelpipe " KERNELPIPE_VERSION);
    else if (wants_help || form >= 0)
        manual_print(tool, wants_help ? MANUAL_HELP : form);
    if (wants_version || wants_help || form >= 0)
        exit(tool_finish());
    console_set_verbosity(quiet ? SAY_WARNINGS : SAY_ALL);
    if (threads != UNSET)
        omp_set_num_threads((int)threads);
    else
        cores_heed_quota();
}

FILE *tool_input(void) {
    if (!input)
        input = input_path && !text_equals(input_path, "-") ? fopen(input_path, "re") : stdin;
    if (!input)
        fail("cannot read %s: %s", input_path, strerror(errno));
    if (!input_path && isatty(STDIN_FILENO))
        fail_usage("no input; pipe a table in, or use --input FILE");
    return input;
}

const char *tool_input_name(void) {
    return input_path ? input_path : "the input";
}

FILE *tool_output(const char *path) {
    return path && is_first_rank() ? output_open(path, tool_input()) : NULL;
}

void require_success(Status status) {
    if (status.failed)
        fail_with(status.remedy, "%s", status.cause);
}

int tool_finish(void) {
    progress_end();
    flush_or_fail(stdout, "the output");
    outputs_publish();
    if (input)
        fclose(input);
    recoder_free(given_recoder());
    options_free();
    ranks_leave();
    return EXIT_SUCCESS;
}
