#include "cli/ranks.h"

#include "cli/console.h"

static Communicator *comm;

void ranks_join(bool can_share) {
    if (has_other_ranks() && !can_share)
        fail_usage("started on %zu ranks, but only krr shares its work among them",
                   comm_launched());
    comm = comm_start();
    if (!is_first_rank())
        console_set_verbosity(SAY_ERRORS);
}

void ranks_leave(void) {
    comm_free(comm);
}

const Communicator *ranks_comm(void) {
    return comm;
}

bool has_other_ranks(void) {
    return comm_launched() > 1;
}

bool is_first_rank(void) {
    return comm_rank(comm) == 0;
}

bool on_any_rank(bool condition) {
    return !comm_all(comm, !condition);
}

void ranks_divide_input(TsvReader *reader) {
    if (comm)
        reader->line +=
            comm_place(comm, tsv_confine(reader, comm_rank(comm), comm_size(comm))).first;
}

void ranks_collect_output(FILE *spool) {
    if (!is_first_rank())
        rewind(spool);
    comm_relay(comm, spool, spool);
}
