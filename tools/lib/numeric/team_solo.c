#include "numeric/team.h"

#include "base/message.h"

Team *team_start(void) {
    if (team_launched() > 1)
        fail_usage_with(BUILD_WITH_MPI, "started on %zu ranks, but built without MPI",
                        team_launched());
    return NULL;
}

void team_free(Team *team) {
    (void)team;
}

// NOLINTNEXTLINE(readability-non-const-parameter)
void team_sum(const Team *team, double *values, size_t count) {
    (void)team;
    (void)values;
    (void)count;
}

void team_relay(const Team *team, FILE *from, FILE *to) {
    (void)team;
    (void)from;
    (void)to;
}
