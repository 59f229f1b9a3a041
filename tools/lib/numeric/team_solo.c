#include "numeric/team.h"

#include "base/message.h"

void team_start(void) {
    if (team_launched() > 1)
        fail_usage("started on %zu ranks, but built without MPI; rebuild with `make MPI=1`",
                   team_launched());
}

void team_finish(void) {
}

size_t team_rank(void) {
    return 0;
}

size_t team_size(void) {
    return 1;
}

void team_sum(double *values, size_t count) { // NOLINT(readability-non-const-parameter)
    (void)values;
    (void)count;
}

void team_relay(FILE *from, FILE *to) {
    (void)from;
    (void)to;
}
