// The processes that share one job. team_mpi.c runs them on MPI; in team_solo.c, and in any
// process that no launcher started, the team is one process and every call is trivial.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

void team_start(void);
void team_finish(void);
size_t team_rank(void);
size_t team_size(void);

// Every rank must make each of the calls below, in the same order.

void team_sum(double *values, size_t count); // each rank gets the same sums
void team_relay(FILE *from, FILE *to);       // rank 0 appends the others' `from` to its `to`

// team.c builds the rest on those.

size_t team_launched(void); // how many processes a launcher started, or 0 without one
double team_total(double value);
bool team_all(bool condition);

// A rank's part of a list that runs through the ranks in order.
typedef struct {
    size_t first, count, total;
} Span;

Span team_place(size_t count);  // where this rank's items stand
Span team_divide(size_t total); // an even part for this rank; needs no communication
double *team_gather(const double *rows, size_t width, Span share); // all ranks' rows
