// An exact game's coalition is a set of bits. The others form a ring: the players join in their
// order, and then leave in it, which is the reverse order read backwards.
#include "explain/shapley.h"

#include <gsl/gsl_sf_gamma.h>
#include <math.h>

bool is_cheaper_to_enumerate(size_t players, size_t pairs) {
    return exp2((double)players) <= 2 * (double)players * (double)pairs;
}

size_t coalition_count(Game game) {
    return game.is_exact ? (size_t)1 << game.players : 2 * game.players;
}

size_t grand_coalition(Game game) {
    return game.is_exact ? coalition_count(game) - 1 : game.players;
}

bool coalition_has(Game game, size_t coalition, size_t player) {
    if (game.is_exact)
        return coalition >> player & 1;
    return player < coalition && coalition <= game.players + player;
}

// The mean, over the sizes of a coalition, of the mean gain from joining one of that size.
static double exact_value(Game game, const double *worth, size_t player) {
    enum { MOST_PLAYERS = 64 };
    const size_t own = (size_t)1 << player;
    double gains[MOST_PLAYERS] = {0}, total = 0;
    for (size_t others = 0; others < coalition_count(game); others++)
        if (!(others & own))
            gains[__builtin_popcountl(others)] += worth[others | own] - worth[others];
    for (unsigned size = 0; size < game.players; size++)
        total += gains[size] / gsl_sf_choose((unsigned)game.players - 1, size);
    return total / (double)game.players;
}

double shapley_value(Game game, const double *worth, size_t player) {
    if (game.is_exact)
        return exact_value(game, worth, player);
    const size_t before_leaving = game.players + player,
                 after_leaving = player + 1 < game.players ? before_leaving + 1 : 0;
    return ((worth[player + 1] - worth[player]) + (worth[before_leaving] - worth[after_leaving])) /
           2;
}
