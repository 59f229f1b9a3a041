#include "prep/cautions.h"

#include "base/memory.h"
#include "base/text.h"
#include "table/dates.h"

#include <math.h>

const char *const CAUTION_NAMES[] = {
    [CELL_UNSEEN] = "unseen", [CELL_MISSING] = "missing", [CELL_OUT_OF_RANGE] = "out-of-range"};

const char *const UNSEEN_OUTCOMES[] = {[AS_INDICATORS] = "; encoded as zeros",
                                       [AS_TARGET_MEANS] = "; encoded as the overall mean",
                                       [AS_CODES] = "; predicted as a new level"};

bool has_cautions(const Cautions *cautions) {
    const size_t *rows = cautions->rows;
    return rows[CELL_UNSEEN] + rows[CELL_MISSING] + rows[CELL_OUT_OF_RANGE] > 0;
}

void cautions_free(Cautions *cautions, size_t count) {
    for (size_t d = 0; d < count; d++)
        FREE(cautions[d].level);
    FREE(cautions);
}

// Starts a clause about so many rows, if there are any.
static bool add_subject(char **words, size_t rows) {
    if (rows > 0)
        text_extend(words, "%s%zu %s", **words ? ", and " : "", rows,
                    rows == 1 ? "row has" : "rows have");
    return rows > 0;
}

static void add_range(char **words, const Encoding *encoding) {
    const Profile *profile = &encoding->profile;
    if (!encoding->date_format) {
        text_extend(words, "%s%.6g to %.6g",
                    profile->least > fmax(profile->low, 0) ? "the whole numbers from " : "",
                    profile->low, profile->high);
        return;
    }
    char *first = date_in_iso(profile->low), *last = date_in_iso(profile->high);
    text_extend(words, "%s to %s", first, last);
    FREE(first);
    FREE(last);
}

void warn_of_cautions(const char *name, const Encoding *encoding, const Cautions *cautions,
                      const char *outcome, Remedy remedy) {
    const size_t *rows = cautions->rows;
    char *words = text_copy("");
    if (add_subject(&words, rows[CELL_UNSEEN]))
        text_extend(&words, " an unseen level, %s'%.80s'", rows[CELL_UNSEEN] > 1 ? "such as " : "",
                    cautions->level);
    if (add_subject(&words, rows[CELL_MISSING]))
        text_extend(&words, " a missing value, where the train rows had none");
    if (add_subject(&words, rows[CELL_OUT_OF_RANGE])) {
        text_extend(&words, " a value far outside the train rows' range, ");
        add_range(&words, encoding);
    }
    warn_with(remedy, "column '%.200s': %s%s", name, words, outcome);
    FREE(words);
}
