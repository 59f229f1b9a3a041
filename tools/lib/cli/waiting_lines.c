#include "cli/waiting_lines.h"

#include "base/memory.h"
#include "base/text.h"
#include "table/table.h"

#include <errno.h>
#include <unistd.h>

enum { READ_BYTES = 1 << 20 };

// Returns the first newline among the new bytes, or NULL. A last line gets one if it has none.
static const char *read_more(WaitingLines *input) {
    char *fresh = input->bytes + input->end;
    ssize_t got = 0;
    do
        got = read(input->descriptor, fresh, READ_BYTES);
    while (got < 0 && errno == EINTR);
    if (got < 0)
        fail("cannot read %s: %s", input->name, strerror(errno));
    input->has_ended = got == 0;
    if (input->has_ended)
        fresh[got++] = '\n';
    input->end += (size_t)got;
    return memchr(fresh, '\n', (size_t)got);
}

// Reads to the end of the line that has begun. Returns false if that is too long, and skips it.
static bool finish_line(WaitingLines *input) {
    input->end -= input->start;
    memmove(input->bytes, input->bytes + input->start, input->end);
    input->start = 0;
    bool fits = true;
    const char *newline = NULL;
    while (!(newline = read_more(input)))
        if (input->end > LONGEST_LINE) {
            fits = false;
            input->end = 0;
        }
    const size_t length = (size_t)(newline - input->bytes);
    if (fits && length <= LONGEST_LINE)
        return true;
    input->start = length + 1;
    return false;
}

Lines take_first_lines(Lines *lines, size_t most) {
    Lines first = {.bytes = lines->bytes,
                   .lines_before = lines->lines_before,
                   .is_overlong = lines->is_overlong};
    for (const char *newline = NULL;
         first.count < most &&
         (newline = memchr(first.bytes + first.size, '\n', lines->size - first.size));
         first.count++)
        first.size = (size_t)(newline + 1 - first.bytes);
    lines->bytes += first.size;
    lines->size -= first.size;
    lines->lines_before += first.count;
    lines->count -= min_size(first.count, lines->count);
    return first;
}

// Only the pages of the buffer that a long line reaches take any memory.
Lines take_waiting_lines(WaitingLines *input, size_t most) {
    if (!input->bytes)
        input->bytes = allocate_uncleared(LONGEST_LINE + READ_BYTES, 1);
    if (!input->has_ended &&
        !memchr(input->bytes + input->start, '\n', input->end - input->start) &&
        !finish_line(input))
        return (Lines){.bytes = "\n",
                       .size = 1,
                       .lines_before = input->lines_before++,
                       .count = 1,
                       .is_overlong = true};
    Lines waiting = {.bytes = input->bytes + input->start,
                     .size = input->end - input->start,
                     .lines_before = input->lines_before};
    const Lines taken = take_first_lines(&waiting, most);
    input->start += taken.size;
    input->lines_before += taken.count;
    return taken;
}

void waiting_lines_free(WaitingLines *input) {
    FREE(input->bytes);
}
