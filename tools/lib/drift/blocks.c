#include "drift/blocks.h"

#include "base/dictionary.h"
#include "base/memory.h"

enum {
    MOST_BLOCKS = 2000,
    MOST_RATIO = 19, // of the sides' rows or groups; more of the larger would add 2.5% to a z-score
    STRETCHES = 16,
    FEWEST_STRETCHES = 4, // on a side
};

// The rest of a stretch is in no block, so that neighbouring blocks have little in common.
static const double USED_SHARE = 0.75;

// Each of a side's rows has an atom: the row, its group or its stretch, or else ABSENT.
typedef struct {
    size_t count, *of_row;
} Atoms;

// Rows of one time stay together, and a stretch has at least its first.
static Atoms stretches_of(const size_t *time, size_t n, size_t length) {
    const size_t wanted = (n + length / 2) / length;
    Atoms atoms = {.of_row = NEW(size_t, n)};
    size_t *order = code_order(time, n), stretch = ABSENT, atom = ABSENT;
    for (size_t k = 0; k < n; k++) {
        const bool is_new_time = k == 0 || time[order[k]] != time[order[k - 1]];
        if (is_new_time && k * wanted / n != stretch) {
            stretch = k * wanted / n;
            atom = atoms.count++;
        } else if (is_new_time && (double)(k * wanted % n) >= USED_SHARE * (double)n) {
            atom = ABSENT;
        }
        atoms.of_row[order[k]] = atom;
    }
    FREE(order);
    return atoms;
}

static Atoms atoms_of(const Pool *pool, Side side) {
    const size_t n = pool->rows[side], fewer = min_size(pool->rows[OLD], pool->rows[NEW_ROWS]);
    if (pool->time[side])
        return stretches_of(
            pool->time[side], n,
            max_size(min_size(pool_rows(pool) / STRETCHES, fewer / FEWEST_STRETCHES), 1));
    return pool->group[side]
               ? (Atoms){count_codes(pool->group[side], n), COPY(size_t, pool->group[side], n)}
               : (Atoms){n, first_numbers(n)};
}

Blocks blocks_new(const Pool *pool, Random *random) {
    const Atoms atoms[] = {atoms_of(pool, OLD), atoms_of(pool, NEW_ROWS)};
    const size_t most =
        max_size(MOST_RATIO * min_size(atoms[OLD].count, atoms[NEW_ROWS].count), MOST_BLOCKS / 2);
    const size_t used[] = {min_size(atoms[OLD].count, most), min_size(atoms[NEW_ROWS].count, most)};
    const size_t bundle = (used[OLD] + used[NEW_ROWS] - 1) / MOST_BLOCKS + 1;
    Blocks blocks = {.of_side = {used[OLD] / bundle, used[NEW_ROWS] / bundle}};
    blocks.count = blocks.of_side[OLD] + blocks.of_side[NEW_ROWS];
    size_t *block_of = NEW(size_t, pool_rows(pool));
    for (Side side = 0; side < SIDES; side++) {
        size_t *place = random_permutation(random, atoms[side].count);
        for (size_t i = 0; i < pool->rows[side]; i++) {
            const size_t atom = atoms[side].of_row[i],
                         own = atom == ABSENT ? ABSENT : place[atom] / bundle;
            block_of[first_row_of(pool, side) + i] =
                own < blocks.of_side[side] ? own + side * blocks.of_side[OLD] : blocks.count;
        }
        FREE(place);
        FREE(atoms[side].of_row);
    }
    blocks.sorted = rows_by_code(block_of, pool_rows(pool), blocks.count + 1);
    FREE(block_of);
    return blocks;
}

void blocks_free(Blocks *blocks) {
    rows_by_code_free(&blocks->sorted);
}

// The first of the `order` are the old blocks. Returns the scale.
static double weigh_sides(const Blocks *blocks, const size_t *order, double *weight) {
    const size_t *start = blocks->sorted.start;
    double rows[SIDES] = {0};
    for (size_t k = 0; k < blocks->count; k++)
        rows[k >= blocks->of_side[OLD]] += (double)(start[order[k] + 1] - start[order[k]]);
    const double scale = 1 / sqrt(1 / rows[OLD] + 1 / rows[NEW_ROWS]);
    for (size_t k = 0; k < blocks->count; k++)
        weight[order[k]] = k < blocks->of_side[OLD] ? -scale / rows[OLD] : scale / rows[NEW_ROWS];
    return scale;
}

Contrasts contrasts_new(const Blocks *blocks, size_t permutations, Random *random) {
    memory_require(bytes_for(blocks->count, permutations), "so many permutations", NO_REMEDY);
    Contrasts contrasts = {.weights = matrix_new(blocks->count, 1 + permutations)};
    size_t *order = first_numbers(blocks->count);
    contrasts.scale = weigh_sides(blocks, order, contrasts.weights.at);
    for (size_t b = 1; b <= permutations; b++) {
        random_shuffle(random, order, blocks->count);
        weigh_sides(blocks, order, entry(contrasts.weights, 0, b));
    }
    FREE(order);
    return contrasts;
}
