#include "study/suspect.h"

#include "base/memory.h"
#include "base/text.h"
#include "study/profile.h"

#include <math.h>

Suspect suspect_of(const Column *column, bool is_time, size_t rows) {
    return (Suspect){.column = column,
                     .name = text_copy(users_name(column)),
                     .is_time = is_time,
                     .code = NEW(size_t, rows),
                     .random_error = NAN,
                     .respectful_error = NAN};
}

void suspect_free(Suspect *suspect) {
    FREE(suspect->name);
    FREE(suspect->code);
}

bool keep_suspect_if(bool is_wanted, Suspect *suspect) {
    if (!is_wanted)
        suspect_free(suspect);
    return is_wanted;
}
