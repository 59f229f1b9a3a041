#include "data/comm.h"

#include "base/message.h"

Communicator *comm_start(void) {
    if (comm_launched() > 1)
        fail_usage_with(BUILD_WITH_MPI, "started on %zu ranks, but built without MPI",
                        comm_launched());
    return NULL;
}

void comm_free(Communicator *comm) {
    (void)comm;
}

// NOLINTNEXTLINE(readability-non-const-parameter)
void comm_allreduce(const Communicator *comm, double *values, size_t count) {
    (void)comm;
    (void)values;
    (void)count;
}

void comm_relay(const Communicator *comm, FILE *from, FILE *to) {
    (void)comm;
    (void)from;
    (void)to;
}
