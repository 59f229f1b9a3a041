#include "data/comm.h"

#include "base/memory.h"

#include <string.h>

size_t comm_launched(void) {
    const char *size = getenv("OMPI_COMM_WORLD_SIZE");
    if (!size && getenv("PMIX_RANK"))
        size = getenv("SLURM_STEP_NUM_TASKS");
    return size ? strtoul(size, NULL, 10) : 0;
}

size_t comm_rank(const Communicator *comm) {
    return comm ? comm->rank : 0;
}

size_t comm_size(const Communicator *comm) {
    return comm ? comm->size : 1;
}

double comm_total(const Communicator *comm, double value) {
    comm_allreduce(comm, &value, 1);
    return value;
}

bool comm_all(const Communicator *comm, bool condition) {
    return comm_total(comm, !condition) == 0;
}

Span comm_place(const Communicator *comm, size_t count) {
    double *counts = NEW(double, comm_size(comm));
    counts[comm_rank(comm)] = (double)count;
    comm_allreduce(comm, counts, comm_size(comm));
    Span span = {.count = count};
    for (size_t rank = 0; rank < comm_size(comm); rank++) {
        span.first += rank < comm_rank(comm) ? (size_t)counts[rank] : 0;
        span.total += (size_t)counts[rank];
    }
    FREE(counts);
    return span;
}

Span comm_divide(const Communicator *comm, size_t total) {
    const size_t first = total * comm_rank(comm) / comm_size(comm);
    return (Span){first, total * (comm_rank(comm) + 1) / comm_size(comm) - first, total};
}

double *comm_gather(const Communicator *comm, const double *rows, size_t width, Span span) {
    double *all = NEW(double, span.total *width);
    memcpy(all + span.first * width, rows, span.count * width * sizeof *all);
    comm_allreduce(comm, all, span.total * width);
    return all;
}
