// Which features are the indicators of one column, as encode writes them: NAME=LEVEL for each
// level, or NAME=NA beside the number NAME. A user's own names may hold an = too, as age>=18 does.
#pragma once

#include "data/data.h"
#include "table/table.h"

// The user's columns, in the order in which their features first appear.
typedef struct {
    size_t count;
    char **names;
    size_t *of_feature;
} Sources;

// Features are indicators of NAME if they have two values at most, no row has the greater in two
// of them, and NAME is shared with another feature and could be a whole name. Their schemas then
// say so. They are judged in the rows of `data`, which has those features, or else in all rows.
Sources infer_sources(Column *const *features, size_t count, const Data *data);
void sources_free(Sources *sources);
