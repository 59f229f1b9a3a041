#include "numeric/team.h"

#include "base/memory.h"

#include <string.h>

size_t team_launched(void) {
    const char *size = getenv("OMPI_COMM_WORLD_SIZE");
    if (!size && getenv("PMIX_RANK"))
        size = getenv("SLURM_STEP_NUM_TASKS");
    return size ? strtoul(size, NULL, 10) : 0;
}

double team_total(double value) {
    team_sum(&value, 1);
    return value;
}

bool team_all(bool condition) {
    return team_total(!condition) == 0;
}

Span team_place(size_t count) {
    double *counts = NEW(double, team_size());
    counts[team_rank()] = (double)count;
    team_sum(counts, team_size());
    Span share = {.count = count};
    for (size_t rank = 0; rank < team_size(); rank++) {
        share.first += rank < team_rank() ? (size_t)counts[rank] : 0;
        share.total += (size_t)counts[rank];
    }
    free(counts);
    return share;
}

Span team_divide(size_t total) {
    const size_t first = total * team_rank() / team_size();
    return (Span){first, total * (team_rank() + 1) / team_size() - first, total};
}

double *team_gather(const double *rows, size_t width, Span share) {
    double *all = NEW(double, share.total *width);
    memcpy(all + share.first * width, rows, share.count * width * sizeof *all);
    team_sum(all, share.total * width);
    return all;
}
