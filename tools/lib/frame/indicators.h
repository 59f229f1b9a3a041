// Which features are the indicators of one column, as encode writes them: NAME=LEVEL for each
// level, or NAME=NA beside the number NAME. A user's own names may hold an = too, as age>=18 does.
#pragma once

#include <stddef.h>

// A new array of a feature's values in the rows at hand; NULL if they are not all numbers.
typedef double *FeatureReader(const void *context, size_t feature);

typedef struct {
    size_t count;
    char **names;       // of the user's columns
    size_t *of_feature; // in the order in which they first appear
} Sources;

// Features are indicators of NAME if they have two values at most, no row has the greater in two
// of them, and NAME is shared with another feature and could be a whole name.
Sources sources_of(char *const *features, size_t count, size_t rows, FeatureReader *read,
                   const void *context);
void sources_free(Sources *sources);
