// The processes that share one job. A team is an argument, and NULL is a process on its own, for
// which every call is trivial. team_mpi.c starts teams on MPI, and team_solo.c never starts one.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

typedef struct {
    size_t rank, size;
} Team;

Team *team_start(void);
void team_free(Team *team);

// Every rank must make each of the calls below, in the same order.
void team_sum(const Team *team, double *values, size_t count); // each rank gets the same sums
// Rank 0 appends the others' `from` to its `to`.
void team_relay(const Team *team, FILE *from, FILE *to);

// team.c builds the rest on those.
size_t team_launched(void); // how many processes a launcher started, or 0 without one
size_t team_rank(const Team *team);
size_t team_size(const Team *team);
double team_total(const Team *team, double value);
bool team_all(const Team *team, bool condition);

// A rank's part of a list that runs through the ranks in order.
typedef struct {
    size_t first, count, total;
} Span;

Span team_place(const Team *team, size_t count);  // where this rank's items stand
Span team_divide(const Team *team, size_t total); // an even part; needs no communication

// All ranks' rows, of which this one's are at `span`.
double *team_gather(const Team *team, const double *rows, size_t width, Span span);
