#include "prep/cautions.h"

#include "base/memory.h"
#include "base/text.h"

const char *const CAUTION_NAMES[] = {
    [CELL_UNSEEN] = "unseen", [CELL_MISSING] = "missing", [CELL_OUT_OF_RANGE] = "out-of-range"};

void cautions_add(Cautions *cautions, Caution caution, const char *text) {
    cautions->rows[caution]++;
    if (caution == CELL_UNSEEN && !cautions->level)
        cautions->level = text_copy(text);
}

bool has_cautions(const Cautions *cautions) {
    for (int kind = NO_CAUTION + 1; kind < CAUTION_KINDS; kind++)
        if (cautions->rows[kind] > 0)
            return true;
    return false;
}

// Starts a clause about so many rows, if there are any.
static bool add_subject(char **words, size_t rows) {
    if (rows > 0)
        text_extend(words, "%s%zu %s", **words ? ", and " : "", rows,
                    rows == 1 ? "row has" : "rows have");
    return rows > 0;
}

char *cautions_in_words(const Cautions *cautions, const char *range) {
    const size_t *rows = cautions->rows;
    char *words = text_copy("");
    if (add_subject(&words, rows[CELL_UNSEEN]))
        text_extend(&words, " an unseen level, %s'%.80s'", rows[CELL_UNSEEN] > 1 ? "such as " : "",
                    cautions->level);
    if (add_subject(&words, rows[CELL_MISSING]))
        text_extend(&words, " a missing value, where the train rows had none");
    if (add_subject(&words, rows[CELL_OUT_OF_RANGE]))
        text_extend(&words, " a value far outside the train rows' range, %s", range);
    return words;
}

void cautions_free(Cautions *cautions) {
    FREE(cautions->level);
}
