// Parses the words of a file as options of every kind. It runs no tool, so no word can name a
// file to write.
#include "base/memory.h"
#include "base/text.h"
#include "cli/console.h"
#include "cli/kernel_options.h"
#include "cli/role_options.h"
#include "model/krr.h"

int main(int argc, char **argv) {
    console_start("options");
    static Tool tool = {.name = "options", .options = ROLE_OPTIONS};
    KrrSettings settings = KRR_DEFAULTS;
    add_kernel_options(&tool, &settings.kernel, KERNEL_NAMES);
    add_solver_options(&tool, &settings.ridge);
    tool_add_options(&tool,
                     (Option[]){{"no-center", NULL, "", .flag = &settings.ridge.no_center}, {0}});
    FILE *file = argc == 2 ? fopen(argv[1], "r") : NULL;
    if (!file)
        fail_usage("usage: options FILE");
    size_t size = 0;
    char *text = text_read(file, argv[1], &size), **words = NEW(char *, size + 2);
    int count = 1;
    for (char *rest = text; rest;)
        words[count++] = strsep(&rest, " ");
    options_parse(&tool, count, words);
    check_kernel_options(&settings.kernel);
    printf("%g\n", chosen_gamma(&settings.kernel));
    options_free();
    FREE(words);
    FREE(text);
    fclose(file);
    return EXIT_SUCCESS;
}
