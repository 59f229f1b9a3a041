#include "select/units.h"

#include "base/dictionary.h"
#include "base/memory.h"

Units units_of(const bool *takes_part, const size_t *group, size_t rows) {
    Units units = {.of_row = NEW(size_t, rows), .size = group ? NEW(size_t, rows) : NULL};
    size_t *members = NEW(size_t, rows), *number = NEW(size_t, rows);
    for (size_t i = 0; i < rows; i++)
        members[group ? group[i] : i] += !takes_part || takes_part[i];
    for (size_t k = 0; k < rows; k++) {
        if (members[k] == 0)
            continue;
        if (group)
            units.size[units.count] = members[k];
        number[k] = units.count++;
    }
    for (size_t i = 0; i < rows; i++)
        units.of_row[i] = !takes_part || takes_part[i] ? number[group ? group[i] : i] : ABSENT;
    FREE(members);
    FREE(number);
    return units;
}

// Boyer and Moore's vote, which finds the majority if there is one.
void units_stratify(Units *units, const size_t *class, size_t classes, size_t rows) {
    size_t *lead = NEW(size_t, units->count);
    units->strata = classes + 1;
    units->stratum = NEW(size_t, units->count);
    for (size_t i = 0; i < rows; i++) {
        const size_t unit = units->of_row[i], vote = class[i] == ABSENT ? classes : class[i];
        if (unit == ABSENT)
            continue;
        if (lead[unit] == 0)
            units->stratum[unit] = vote;
        lead[unit] = units->stratum[unit] == vote ? lead[unit] + 1 : lead[unit] - 1;
    }
    FREE(lead);
}

void units_free(Units *units) {
    FREE(units->of_row);
    FREE(units->stratum);
    FREE(units->size);
}
