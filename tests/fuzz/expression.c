// Parses the kernel in a file. One that parses must print as text that parses to the same form.
#include "kernel/expression.h"
#include "base/memory.h"
#include "base/text.h"
#include "cli/console.h"

int main(int argc, char **argv) {
    console_start("expression");
    FILE *file = argc == 2 ? fopen(argv[1], "r") : NULL;
    if (!file)
        fail_usage("usage: expression FILE");
    char *text = text_read(file, argv[1], &(size_t){0});
    fclose(file);
    char *const names[] = {"x", "the day", "c=1", "c=2"};
    const Vocabulary features = {LENGTH(names), names, strlen(text) % 2 == 1};
    Expression first, second = {0};
    const Status status = expression_parse(text, &features, &first);
    if (!status.failed) {
        for (size_t k = 0; k < first.kernel.parameter_count; k++)
            first.kernel.parameters[k] = 1;
        char *printed = expression_text(&first.kernel, names);
        if (expression_parse(printed, &features, &second).failed)
            abort();
        char *again = expression_text(&second.kernel, names);
        if (!text_equals(printed, again))
            abort();
        FREE(again);
        FREE(printed);
    }
    expression_free(&first);
    expression_free(&second);
    FREE(text);
    return status.failed;
}
