// The launcher: runs the tool that its first argument names, or lists the tools.
#include "base/memory.h"
#include "base/text.h"
#include "cli/child.h"
#include "cli/console.h"
#include "cli/cores.h"
#include "cli/manual.h"
#include "cli/output.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

static const char *const TOOLS[] = {TOOL_NAMES NULL};
static const char NO_TREES[] = "not built, as it needs XGBoost 1.6 or later (libxgboost-dev)";

static void print_summary(const char *name) {
    char *path = tool_path(name);
    char *arguments[] = {path, "--describe", "summary", NULL};
    printf("  %-13s", name);
    flush_or_fail(stdout, "the output");
    if (child_run(arguments, (Streams){INHERITED, INHERITED, INHERITED}) == NOT_FOUND)
        puts("(not built)");
    FREE(path);
}

static void list_tools(void) {
    puts("kp: kernel methods as small tools on TSV tables\n\nUsage: kp TOOL [OPTION]...\n\nTools:");
    for (const char *const *name = TOOLS; *name; name++)
        print_summary(*name);
    if (!HAS_TREES)
        printf("  %-13s%s\n", "trees", NO_TREES);
    puts("\n`kp TOOL --help` has a tool's options. Example:\n"
         "  kp synth moons | kp split | kp svm --gamma 1 | kp score");
}

static _Noreturn void launch(char **argv) {
    // By default an idle OpenMP thread spins for milliseconds, which makes a fit many times slower
    // once another program wants a core. The runtime reads this only as it loads.
    if (!getenv("OMP_WAIT_POLICY"))
        setenv("GOMP_SPINCOUNT", "3000", 0);
    if (!HAS_TREES && text_equals(argv[0], "trees"))
        fail("trees is %s; install that, and build again", NO_TREES);
    Suggestion suggestion = {.typed = argv[0]};
    for (const char *const *name = TOOLS; *name; name++) {
        if (text_equals(*name, argv[0])) {
            char *path = tool_path(*name);
            cores_unpin();
            execv(path, argv);
            fail("cannot run %s: %s", path, strerror(errno));
        }
        suggest(&suggestion, *name);
    }
    if (!suggestion_is_near(&suggestion))
        fail_usage("unknown tool '%.80s'; kp alone lists them all", argv[0]);
    fail_usage("unknown tool '%.80s'; the nearest is %s, and kp alone lists them all", argv[0],
               suggestion.nearest);
}

int main(int argc, char **argv) {
    console_start("kp");
    if (argc < 2 || text_equals(argv[1], "--help") || text_equals(argv[1], "-h"))
        list_tools();
    else if (text_equals(argv[1], "--version"))
        puts("kernelpipe " KERNELPIPE_VERSION);
    else
        launch(argv + 1);
    flush_or_fail(stdout, "the output");
    return EXIT_SUCCESS;
}
