// Parses the words of a file as options of every kind. It runs no tool, so no word can name a
// file to write.
#include "base/memory.h"
#include "base/text.h"
#include "cli/kernel_options.h"
#include "cli/role_options.h"
#include "cli/training.h"
#include "cli/tuning.h"

int main(int argc, char **argv) {
    static const Tool TOOL = {
        .name = "options",
        .groups = {KERNEL_OPTIONS, SOLVER_OPTIONS, WEIGHT_OPTIONS, ROLE_OPTIONS}};
    FILE *file = argc == 2 ? fopen(argv[1], "r") : NULL;
    if (!file)
        fail_usage("usage: options FILE");
    size_t size = 0;
    char *text = text_read(file, argv[1], &size), **words = NEW(char *, size + 2);
    int count = 1;
    for (char *rest = text; rest;)
        words[count++] = strsep(&rest, " ");
    options_parse(&TOOL, count, words);
    kernel_check_options();
    printf("%d %g\n", tuning_is_wanted(&TOOL), chosen_kernel().gamma);
    options_free();
    free(words);
    free(text);
    fclose(file);
    return EXIT_SUCCESS;
}
