#include "eval/scored.h"

#include "numeric/array.h"

#include <stdlib.h>

Scored scored_subset(const Scored *scored, const size_t *rows, size_t count) {
    Scored part = *scored;
    part.n = count;
    part.y = gather(scored->y, 1, rows, count);
    part.pred = gather(scored->pred, 1, rows, count);
    part.prob = scored->prob ? gather(scored->prob, 1, rows, count) : NULL;
    part.sd = scored->sd ? gather(scored->sd, 1, rows, count) : NULL;
    part.class_prob =
        scored->class_prob ? gather(scored->class_prob, scored->width, rows, count) : NULL;
    return part;
}

void scored_free(Scored *scored) {
    free(scored->y);
    free(scored->pred);
    free(scored->prob);
    free(scored->sd);
    free(scored->class_prob);
}
