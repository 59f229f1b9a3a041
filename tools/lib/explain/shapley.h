// Shapley values of a game, from the worth of its coalitions.
//
// They are exact if every coalition is valued. Otherwise the players join in one order and then in
// its reverse (Mitchell, Cooper, Frank and Holmes 2022). Either way they add up to the worth of all
// less that of none, and a player who changes nothing gets 0. A pair of orders is itself exact
// unless three players interact.
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    size_t players; // in the order in which they join; at least one
    bool is_exact;
} Game;

// Whether that costs no more than so many pairs of orders.
bool is_cheaper_to_enumerate(size_t players, size_t pairs);

// Coalitions are numbered from 0, which is the empty one.
size_t coalition_count(Game game);
size_t grand_coalition(Game game);
bool coalition_has(Game game, size_t coalition, size_t player);

double shapley_value(Game game, const double *worth, size_t player); // a worth for each coalition
