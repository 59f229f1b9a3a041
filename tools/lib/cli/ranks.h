// A tool that a launcher has started several times. Each rank reads its own run of the rows, and
// the first writes all the output. For a process on its own, every call is trivial.
#pragma once

#include "data/comm.h"
#include "table/tsv_read.h"

// Fails if there are other ranks and the tool cannot share its work. Only the first then warns.
void ranks_join(bool can_share);
void ranks_leave(void);

const Communicator *ranks_comm(void); // for the solvers; NULL for a process on its own
bool has_other_ranks(void);           // even before they are joined
bool is_first_rank(void);
bool on_any_rank(bool condition);

void ranks_divide_input(TsvReader *reader);
void ranks_collect_output(FILE *spool); // the first rank appends the others' to its own
