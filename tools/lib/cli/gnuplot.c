#include "cli/gnuplot.h"

#include "base/memory.h"
#include "base/text.h"
#include "cli/child.h"
#include "cli/output.h"
#include "table/cells.h"

#include <stdlib.h>

static char *read_back(FILE *spool, size_t *size) {
    rewind(spool);
    return text_read(spool, "gnuplot's output", size);
}

// gnuplot first echoes the command, and gives the cause on its last line.
static _Noreturn void fail_as_gnuplot(FILE *complaints, int status) {
    const char *cause = "it gave no reason";
    char *rest = read_back(complaints, &(size_t){0});
    for (char *line = NULL; (line = strsep(&rest, "\n"));)
        if (*trimmed(line))
            cause = trimmed(line);
    fail("gnuplot drew nothing, and ended with status %d: %.200s", status, cause);
}

// gnuplot pads every line with spaces, leaves some blank, and may start with a form feed.
static void write_tidily(char *text, FILE *out) {
    for (char *line = NULL; (line = strsep(&text, "\n\f"));)
        if (*trimmed(line))
            fprintf(out, "%s\n", line);
}

void gnuplot_run(FILE *script, FILE *out, bool is_text) {
    // With -d it ignores ~/.gnuplot. Given a file's name, it stops at the first error.
    char *words[] = {"gnuplot", "-d", "/dev/stdin", NULL};
    FILE *drawing = spool_open(), *complaints = spool_open();
    flush_or_fail(script, SPOOL_NAME);
    rewind(script);
    const int status =
        child_run(words, (Streams){fileno(script), fileno(drawing), fileno(complaints)});
    if (status == NOT_FOUND)
        fail("cannot run gnuplot, which draws the figures; install gnuplot-nox");
    size_t size = 0;
    char *bytes = read_back(drawing, &size);
    if (status != 0 || size == 0)
        fail_as_gnuplot(complaints, status);
    if (is_text)
        write_tidily(bytes, out);
    else
        fwrite(bytes, 1, size, out);
    FREE(bytes);
    fclose(complaints);
    fclose(drawing);
}
