#include "model/network_training.h"

#include "base/jobs.h"
#include "base/memory.h"
#include "base/message.h"
#include "numeric/array.h"

#include <string.h>

enum {
    FEWEST_BATCH_ROWS = 32,
    MOST_BATCH_ROWS = 256,
    BATCH_UNIT = 16,     // rows, of which a batch and a shard have a multiple
    STEPS_AN_EPOCH = 32, // where the batch is between those
    CHECKS = 40,         // points at which the held-out loss may be checked
    CHECKS_AT_EACH = 8,  // after so many, the checks grow sparser
    LEAST_PATIENCE = 5,  // in checks
    MOST_CHECKED = 5000, // rows
    USUAL_WIDTH = 96,    // for which RATE is set
    DROPOUT_POOL = 4096, // factors, from a random one of which a batch's own start
};

static const double RATE = 0.015, DECAY = 0.04, DROPOUT = 0.15;
static const double TABLE_SPEED = 2, GAIN_SPEED = 4; // their rates, against the weights'
static const float FORGETTING = 8; // the running mean weighs step t as t to about this power
// A level of so many rows is passed off as unseen half of the time, which keeps a rare one from
// being learned by heart, and teaches the network what to do with a new one.
static const double RARE_LEVEL = 5;
static const float FIRST_DECAY = 0.9F, SECOND_DECAY = 0.98F, EPSILON = 1e-7F; // Adam's
static const double WARM_UP = 0.03;                                           // of the steps

typedef struct {
    const Architecture *a;
    const float *parameters;
    const Lookup *lookups;
    const size_t *rows;
    double *outputs;
} Outputs;

static void find_outputs(void *context, size_t first, size_t end) {
    const Outputs *o = context;
    const Architecture *a = o->a;
    Lookup *batch = NEW(Lookup, (end - first) * a->p);
    for (size_t i = first; i < end; i++)
        memcpy(batch + (i - first) * a->p, o->lookups + o->rows[i] * a->p, a->p * sizeof *batch);
    double *own = perceptron_outputs(a, o->parameters, batch, end - first);
    memcpy(o->outputs + first * a->outputs, own, (end - first) * a->outputs * sizeof *own);
    FREE(own);
    FREE(batch);
}

double *network_outputs(const Architecture *a, const float *parameters, const Lookup *lookups,
                        const size_t *rows, size_t count) {
    Outputs o = {a, parameters, lookups, rows, NEW(double, count * a->outputs)};
    parallel_ranges(find_outputs, &o, count, NETWORK_ROWS_A_JOB);
    return o.outputs;
}

// Returns a row's loss, and turns its outputs into the derivatives by them.
static double row_loss(double *f, double y, size_t classes) {
    if (classes > 2) {
        const double loss = log_sum_exp(f, classes) - f[(size_t)y];
        softmax(f, classes);
        f[(size_t)y] -= 1;
        return loss;
    }
    const double loss = classes ? softplus(-y * *f) : square(*f - y) / 2;
    *f = classes ? -y * sigmoid(-y * *f) : *f - y;
    return loss;
}

static double held_out_loss(const NetworkTraining *t, const float *parameters) {
    const size_t count = min_size(t->held_out_count, MOST_CHECKED),
                 outputs = t->architecture->outputs;
    double *f = network_outputs(t->architecture, parameters, t->lookups, t->held_out, count),
           loss = 0;
    for (size_t i = 0; i < count; i++)
        loss += t->data->weight[t->held_out[i]] *
                row_loss(f + i * outputs, t->data->y[t->held_out[i]], t->data->classes);
    FREE(f);
    return loss;
}

typedef struct {
    const NetworkTraining *t;
    QuickRandom random;
    size_t size, batch_rows, steps, step, next_row;
    // Where there are threads to spare, a batch is cut into shards, each with a pass and a
    // gradient.
    size_t shards, shard_rows;
    Pass **passes;
    size_t *rows; // of the batch
    Lookup *batch;
    float *kept, *batch_kept; // dropout's factors, and where the batch's begin
    float *parameters, *gradients, *first_moment, *second_moment, *running_mean;
} Trainer;

static size_t draw_row(Trainer *s) {
    size_t *fitted = s->t->fitted;
    const size_t count = s->t->fitted_count, at = s->next_row++ % count;
    const size_t other = at + quick_below(&s->random, count - at), row = fitted[other];
    fitted[other] = fitted[at];
    return fitted[at] = row;
}

static void draw_batch(Trainer *s) {
    const Architecture *a = s->t->architecture;
    for (size_t i = 0; i < s->batch_rows; i++) {
        Lookup *own = s->batch + i * a->p;
        s->rows[i] = draw_row(s);
        memcpy(own, s->t->lookups + s->rows[i] * a->p, a->p * sizeof *own);
        for (size_t d = 0; d < a->p; d++)
            if (a->is_category[d] &&
                quick_uniform(&s->random) * (RARE_LEVEL + s->t->level_sizes[own[d].entry]) <
                    RARE_LEVEL)
                own[d].entry = (uint32_t)a->first_entry[d];
    }
}

static size_t rows_of_shard(const Trainer *s, size_t shard) {
    return min_size(s->shard_rows, s->batch_rows - shard * s->shard_rows);
}

static void find_gradient(void *trainer, size_t shard) {
    const Trainer *s = trainer;
    const Architecture *a = s->t->architecture;
    const Data *data = s->t->data;
    const size_t outputs = a->outputs, first = shard * s->shard_rows;
    const Lookup *lookups = s->batch + first * a->p;
    float *f = pass_forward(s->passes[shard], s->parameters, lookups,
                            s->batch_kept + first * a->width * a->layers);
    double *own = NEW(double, outputs);
    for (size_t i = first; i < first + rows_of_shard(s, shard); i++, f += outputs) {
        for (size_t c = 0; c < outputs; c++)
            own[c] = f[c];
        row_loss(own, data->y[s->rows[i]], data->classes);
        for (size_t c = 0; c < outputs; c++) // a sliver keeps subnormal numbers out of the products
            f[c] = (float)(own[c] * data->weight[s->rows[i]] / (double)s->batch_rows + 1e-15);
    }
    FREE(own);
    pass_backward(s->passes[shard], s->parameters, lookups, s->gradients + shard * s->size);
}

static void update(const Trainer *s, size_t from, size_t to, double rate, float memory) {
    const double t = (double)s->step + 1;
    const float step = (float)(rate * sqrt(1 - pow(SECOND_DECAY, t)) / (1 - pow(FIRST_DECAY, t))),
                shrink = (float)(1 - rate * DECAY);
    float *x = s->parameters, *first = s->first_moment, *second = s->second_moment,
          *mean = s->running_mean;
    float *gradient = s->gradients;
    for (size_t shard = 1; shard < s->shards; shard++) {
#pragma omp simd
        for (size_t k = from; k < to; k++)
            gradient[k] += gradient[shard * s->size + k];
    }
#pragma omp simd
    for (size_t k = from; k < to; k++) {
        const float g = gradient[k] + 1e-15F;
        first[k] += (1 - FIRST_DECAY) * (g - first[k]);
        second[k] += (1 - SECOND_DECAY) * (g * g - second[k]);
        x[k] = shrink * x[k] - step * first[k] / (sqrtf(second[k]) + EPSILON);
        mean[k] += (1 - memory) * (x[k] - mean[k]);
    }
}

// The rate falls along a cosine, and is less for wider layers.
static void update_range(void *trainer, size_t from, size_t to) {
    const Trainer *s = trainer;
    const Architecture *a = s->t->architecture;
    const double done = (double)(s->step + 1) / (double)s->steps;
    const double rate = RATE * sqrt(USUAL_WIDTH / (double)a->width) * fmin(done / WARM_UP, 1) *
                        (1 + cos(M_PI * done)) / 2;
    const float memory = (float)s->step / ((float)s->step + FORGETTING);
    update(s, from, min_size(a->p, to), GAIN_SPEED * rate, memory);
    update(s, max_size(from, a->p), min_size(first_weight(a), to), TABLE_SPEED * rate, memory);
    update(s, max_size(from, first_weight(a)), to, rate, memory);
}

static void take_step(Trainer *s) {
    draw_batch(s);
    s->batch_kept = s->kept + quick_below(&s->random, DROPOUT_POOL);
    parallel_for(find_gradient, s, s->shards, true);
    parallel_ranges(update_range, s, s->size, (s->size + s->shards - 1) / s->shards);
    s->step++;
}

// The outputs start at the classes' shares.
static void start_biases(const NetworkTraining *t, float *biases) {
    const size_t classes = t->data->classes;
    double *mass = filled(classes, 0.5);
    for (size_t i = 0; classes && i < t->fitted_count; i++) {
        const double y = t->data->y[t->fitted[i]];
        mass[classes > 2 ? (size_t)y : y > 0] += t->data->weight[t->fitted[i]];
    }
    for (size_t c = 0; classes && c < score_count(classes); c++)
        biases[c] = (float)log(mass[classes > 2 ? c : 1] / mass[0]);
    FREE(mass);
}

static Trainer trainer_new(const NetworkTraining *t) {
    const Architecture *a = t->architecture;
    const size_t size = parameter_count(a);
    const size_t rows = min_size(
        max_size(t->fitted_count / STEPS_AN_EPOCH / BATCH_UNIT * BATCH_UNIT, FEWEST_BATCH_ROWS),
        MOST_BATCH_ROWS);
    const size_t shard_rows =
        max_size(rows / pieces_wanted() / BATCH_UNIT * BATCH_UNIT, FEWEST_BATCH_ROWS);
    const size_t shards = (rows + shard_rows - 1) / shard_rows;
    const size_t factors = DROPOUT_POOL + rows * a->width * a->layers;
    Trainer s = {.t = t,
                 .random = {t->seed},
                 .size = size,
                 .batch_rows = rows,
                 .steps = max_size(t->epochs * t->fitted_count / rows, CHECKS),
                 .shards = shards,
                 .shard_rows = shard_rows,
                 .passes = NEW(Pass *, shards),
                 .rows = NEW(size_t, rows),
                 .batch = NEW(Lookup, rows * a->p),
                 .kept = NEW(float, factors),
                 .gradients = NEW(float, shards *size),
                 .first_moment = NEW(float, size),
                 .second_moment = NEW(float, size),
                 .running_mean = NEW(float, size)};
    for (size_t shard = 0; shard < shards; shard++)
        s.passes[shard] = pass_new(a, rows_of_shard(&s, shard));
    s.parameters = parameters_at_random(a, &s.random);
    start_biases(t, s.parameters + size - a->outputs);
    for (size_t k = 0; k < factors; k++)
        s.kept[k] = quick_uniform(&s.random) < DROPOUT ? 0 : (float)(1 / (1 - DROPOUT));
    return s;
}

static void trainer_free(Trainer *s) {
    for (size_t shard = 0; shard < s->shards; shard++)
        pass_free(s->passes[shard]);
    FREE(s->passes);
    FREE(s->rows);
    FREE(s->batch);
    FREE(s->kept);
    FREE(s->parameters);
    FREE(s->gradients);
    FREE(s->first_moment);
    FREE(s->second_moment);
    FREE(s->running_mean);
}

float *train_network(const NetworkTraining *training) {
    Trainer s = trainer_new(training);
    float *best = COPY(float, s.parameters, s.size);
    double least_loss = INFINITY;
    size_t best_check = 0;
    for (size_t check = 0; check < min_size(CHECKS, 2 * best_check + LEAST_PATIENCE);) {
        check = min_size(check + 1 + check / CHECKS_AT_EACH, CHECKS);
        progress("training networks", (double)check / CHECKS);
        while (s.step < check * s.steps / CHECKS)
            take_step(&s);
        const double loss = held_out_loss(training, s.running_mean);
        if (loss < least_loss) {
            least_loss = loss;
            best_check = check;
            memcpy(best, s.running_mean, s.size * sizeof *best);
        }
    }
    trainer_free(&s);
    return best;
}
