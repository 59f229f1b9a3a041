#include "numeric/team.h"

#include "base/memory.h"

#include <string.h>

size_t team_launched(void) {
    const char *size = getenv("OMPI_COMM_WORLD_SIZE");
    if (!size && getenv("PMIX_RANK"))
        size = getenv("SLURM_STEP_NUM_TASKS");
    return size ? strtoul(size, NULL, 10) : 0;
}

size_t team_rank(const Team *team) {
    return team ? team->rank : 0;
}

size_t team_size(const Team *team) {
    return team ? team->size : 1;
}

double team_total(const Team *team, double value) {
    team_sum(team, &value, 1);
    return value;
}

bool team_all(const Team *team, bool condition) {
    return team_total(team, !condition) == 0;
}

Span team_place(const Team *team, size_t count) {
    double *counts = NEW(double, team_size(team));
    counts[team_rank(team)] = (double)count;
    team_sum(team, counts, team_size(team));
    Span span = {.count = count};
    for (size_t rank = 0; rank < team_size(team); rank++) {
        span.first += rank < team_rank(team) ? (size_t)counts[rank] : 0;
        span.total += (size_t)counts[rank];
    }
    free(counts);
    return span;
}

Span team_divide(const Team *team, size_t total) {
    const size_t first = total * team_rank(team) / team_size(team);
    return (Span){first, total * (team_rank(team) + 1) / team_size(team) - first, total};
}

double *team_gather(const Team *team, const double *rows, size_t width, Span span) {
    double *all = NEW(double, span.total *width);
    memcpy(all + span.first * width, rows, span.count * width * sizeof *all);
    team_sum(team, all, span.total * width);
    return all;
}
