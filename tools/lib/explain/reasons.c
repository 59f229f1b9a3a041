// A row plays a game against each row of the background. The players are the columns in which the
// two differ, and a coalition is worth the prediction with its columns taken from the row. The
// row's reasons are its mean Shapley values over those games.
#include "explain/reasons.h"

#include "base/memory.h"
#include "base/text.h"
#include "explain/background.h"
#include "explain/hybrids.h"
#include "explain/probe.h"
#include "explain/shapley.h"
#include "frame/prediction_names.h"
#include "numeric/array.h"
#include "pipeline/predicting.h"

enum { FEW_COLUMNS = 6 }; // whose values are always exact

// A game whose coalitions are being predicted.
typedef struct {
    Game game;
    size_t row;
    size_t *sources;   // of its players
    size_t repeats;    // how many games its two rows play
    bool is_first;     // of those
    size_t first_cell; // among the worths
} Match;

typedef struct {
    Hybrids hybrids;
    const double *pred;
    size_t pairs;       // of orders, against each row of the background
    double *base, *why; // sums over the background; the second has a row of sources for each row
    // The matches that are not settled, and the worths of all their coalitions but the grand one:
    Match *matches;
    double *worths;
    size_t match_count, worth_count;
} Tournament;

static void predict_waiting(Tournament *t) {
    const size_t count = t->hybrids.count;
    if (count == 0)
        return;
    double *values = hybrids_predict(&t->hybrids);
    t->worths = RESIZE(double, t->worths, t->worth_count + count);
    memcpy(t->worths + t->worth_count, values, count * sizeof *values);
    t->worth_count += count;
    FREE(values);
}

static void settle_match(Tournament *t, const Match *match) {
    const size_t count = coalition_count(match->game), grand = grand_coalition(match->game);
    const double *predicted = t->worths + match->first_cell;
    double *worth = NEW(double, count), *why = t->why + match->row * t->hybrids.sources->count;
    for (size_t k = 0; k < count; k++)
        worth[k] = k == grand ? t->pred[match->row] : predicted[k - (k > grand)];
    for (size_t player = 0; player < match->game.players; player++)
        why[match->sources[player]] +=
            shapley_value(match->game, worth, player) / (double)match->repeats;
    if (match->is_first)
        t->base[match->row] += worth[0];
    FREE(worth);
}

static void settle_matches(Tournament *t) {
    predict_waiting(t);
    for (size_t m = 0; m < t->match_count; m++) {
        settle_match(t, &t->matches[m]);
        FREE(t->matches[m].sources);
    }
    t->match_count = t->worth_count = 0;
}

// Matches share a batch of predictions, and only one that is larger than a batch takes several.
static void add_match(Tournament *t, Match match, size_t donor) {
    Hybrids *hybrids = &t->hybrids;
    const size_t count = coalition_count(match.game);
    if (t->worth_count + hybrids->count + count - 1 > hybrids->capacity)
        settle_matches(t);
    match.first_cell = hybrids->count;
    match.sources = COPY(size_t, match.sources, match.game.players);
    t->matches[t->match_count++] = match;
    for (size_t k = 0; k < count; k++) {
        if (k == grand_coalition(match.game))
            continue;
        if (hybrids->count == hybrids->capacity)
            predict_waiting(t);
        bool *is_own = hybrids_add(hybrids, match.row, donor);
        for (size_t player = 0; player < match.game.players; player++)
            is_own[match.sources[player]] = coalition_has(match.game, k, player);
    }
}

static void play_against(Tournament *t, size_t row, size_t donor, Random *random) {
    const size_t p = t->hybrids.sources->count;
    size_t *sources = NEW(size_t, p);
    const size_t players = hybrids_differences(&t->hybrids, row, donor, sources);
    const bool is_exact = p <= FEW_COLUMNS || is_cheaper_to_enumerate(players, t->pairs);
    Match match = {.game = {.players = players, .is_exact = is_exact},
                   .row = row,
                   .sources = sources,
                   .repeats = is_exact ? 1 : t->pairs};
    if (players == 0)
        t->base[row] += t->pred[row];
    for (size_t r = 0; players > 0 && r < match.repeats; r++) {
        if (!is_exact)
            random_shuffle(random, sources, players);
        match.is_first = r == 0;
        add_match(t, match, donor);
    }
    FREE(sources);
}

// Every row starts from the seed, so that its reasons do not depend on the rows before it.
static void play_all(Tournament *t, size_t seed) {
    const size_t n = t->hybrids.rows->rows, donors = t->hybrids.background->rows;
    const Stretch whole = progress_stretch();
    for (size_t row = 0; row < n; row++) {
        Random *random = random_new(seed);
        for (size_t donor = 0; donor < donors; donor++) {
            const double done = ((double)row + (double)donor / (double)donors) / (double)n;
            progress_narrow(whole, done,
                            done); // so that a model's own progress leaves the bar there
            progress("explaining", 0);
            play_against(t, row, donor, random);
        }
        random_free(random);
    }
    settle_matches(t);
}

static void put_mean(Table *out, const char *name, double *sums, size_t count) {
    for (size_t i = 0; i < out->rows; i++) {
        sums[i] /= (double)count;
        if (!isfinite(sums[i]))
            fail("line %zu: the reasons overflow", out->lines[i]);
    }
    column_adopt_numbers(table_append(out, name), sums);
}

static void add_reasons(const Predictor *predictor, const Table *table, const Table *background,
                        const ReasonSettings *settings, Table *out) {
    Sources sources = infer_sources(background->columns, background->width, NULL);
    const size_t n = table->rows, p = sources.count, donors = background->rows;
    memory_require(2 * bytes_for(n, p), "holding the reasons", USE_FEWER_ROWS);
    Tournament t = {
        .hybrids = hybrids_new(predictor, table, table_find(out, ".class"), background, &sources),
        .pred = table_find(out, ".pred")->numbers,
        .pairs = (settings->permutations + 2 * donors - 1) / (2 * donors),
        .base = NEW(double, n),
        .why = NEW(double, n *p)};
    t.matches = NEW(Match, t.hybrids.capacity);
    play_all(&t, settings->seed);
    put_mean(out, "." BASE, t.base, donors);
    for (size_t s = 0; s < p; s++) {
        char *name = text_format("." WHY "%s", sources.names[s]);
        put_mean(out, name, column_of(t.why, n, p, s), donors);
        FREE(name);
    }
    FREE(t.why);
    FREE(t.matches);
    FREE(t.worths);
    hybrids_free(&t.hybrids);
    sources_free(&sources);
}

static void copy_texts(const Table *batch, const char *name, size_t first, Table *out) {
    const Column *from = table_find(batch, name);
    if (!from)
        return;
    if (!table_find(out, name))
        table_put_constant(out, name, "");
    const char **cells = table_find(out, name)->texts + first;
    for (size_t i = 0; i < batch->rows; i++)
        cells[i] = *cell(from, i) ? table_keep_text(out, cell(from, i)) : "";
}

// What predict says of the rows, as far as the reasons concern it.
static Table *predictions_of(const Predictor *predictor, const Table *table) {
    const size_t n = table->rows, step = predictor_batch_rows(predictor);
    Table *out = table_new(n);
    out->lines = lines_of_rows(table, NULL, n);
    double *pred = NEW(double, n);
    table_adopt_numbers(out, ".pred", pred);
    size_t *rows = first_numbers(n);
    Predicting predicting = predicting_open(predictor);
    for (size_t first = 0; first < n; first += step) {
        Table *batch = table_view(table, rows + first, min_size(step, n - first));
        require_success(predicting_apply(&predicting, batch));
        memcpy(pred + first, pred_column(batch)->numbers, batch->rows * sizeof *pred);
        if (predictor->classes.classes > 2)
            copy_texts(batch, ".class", first, out);
        copy_texts(batch, CAUTION, first, out);
        table_free(batch);
    }
    predicting_close(&predicting);
    FREE(rows);
    return out;
}

static Table *choose_background(const Predictor *predictor, const Table *table, const Table *given,
                                const ReasonSettings *settings) {
    Table *own = given ? NULL : model_background(predictor);
    if (own)
        return own;
    if (!given && table->rows < 2)
        fail_with(GIVE_A_BACKGROUND,
                  "the model keeps no train values, and there is no other row to compare with");
    if (!given)
        note_with(GIVE_A_BACKGROUND,
                  "the model keeps no train values, so the rows are compared with each other");
    return sampled_background(predictor, given ? given : table, settings->background_rows,
                              settings->seed);
}

Table *reasons_table(const Predictor *predictor, const Table *table, const Table *background,
                     const ReasonSettings *settings) {
    learner_to_explain(predictor);
    const Stretch whole = progress_stretch();
    progress_narrow(whole, 0, 0);
    Table *out = predictions_of(predictor, table);
    progress_narrow(whole, 0, 1);
    Table *chosen = choose_background(predictor, table, background, settings);
    if (table->rows > 0)
        add_reasons(predictor, table, chosen, settings, out);
    if (predictor->classes.classes == 2)
        table_put_constant(out, POSITIVE_LABEL, predictor->classes.labels[1]);
    table_move_last(out, CAUTION);
    table_free(chosen);
    return out;
}
