// The MPI ranks that share one job. A communicator is passed as an argument, and NULL is a process
// on its own, for which every call is trivial. comm_mpi.c implements it, and comm_solo.c stands in
// for that in a build without MPI.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

typedef struct {
    size_t rank, size;
} Communicator;

Communicator *comm_start(void);
void comm_free(Communicator *comm);

// Every rank must make each of the calls below, in the same order.
void comm_allreduce(const Communicator *comm, double *values, size_t count); // by sum
// Rank 0 appends the others' `from` to its `to`.
void comm_relay(const Communicator *comm, FILE *from, FILE *to);

// comm.c builds the rest on those.
size_t comm_launched(void); // how many processes a launcher started, or 0 without one
size_t comm_rank(const Communicator *comm);
size_t comm_size(const Communicator *comm);
double comm_total(const Communicator *comm, double value);
bool comm_all(const Communicator *comm, bool condition);

// A rank's part of a list that runs through the ranks in order.
typedef struct {
    size_t first, count, total;
} Span;

Span comm_place(const Communicator *comm, size_t count);  // where this rank's items stand
Span comm_divide(const Communicator *comm, size_t total); // an even part; needs no communication

// An all-gather: all ranks' rows, of which this one's are at `span`.
double *comm_gather(const Communicator *comm, const double *rows, size_t width, Span span);
