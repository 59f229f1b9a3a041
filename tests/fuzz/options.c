// Parses the words of a file as a recipe, and so as options of every kind. It fits nothing, so no
// word can name a file to write.
#include "base/memory.h"
#include "base/text.h"
#include "cli/console.h"
#include "pipeline/recipe.h"

#include <string.h>

int main(int argc, char **argv) {
    console_start("options");
    FILE *file = argc == 2 ? fopen(argv[1], "r") : NULL;
    if (!file)
        fail_usage("usage: options FILE");
    size_t size = 0, count = 1;
    char *text = text_read(file, argv[1], &size), **words = NEW(char *, size + 2);
    words[0] = "krr";
    for (char *rest = text; rest;)
        words[count++] = strsep(&rest, " ");
    Recipe recipe = recipe_parse(words, count, &(CommonSettings){.threads = 0});
    printf("%zu\n", recipe.count);
    recipe_free(&recipe);
    FREE(words);
    FREE(text);
    fclose(file);
    return EXIT_SUCCESS;
}
