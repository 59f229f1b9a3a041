#include "model/network_training.h"

#include "base/memory.h"
#include "base/message.h"
#include "numeric/array.h"

#include <string.h>

enum {
    FEWEST_BATCH_ROWS = 32,
    MOST_BATCH_ROWS = 256,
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

double *network_outputs(const Architecture *a, const float *parameters, const Lookup *lookups,
                        const size_t *rows, size_t count) {
    enum { ROWS = 500 };
    Lookup *batch = NEW(Lookup, ROWS * a->p);
    double *outputs = NEW(double, count * a->outputs);
    for (size_t first = 0; first < count; first += ROWS) {
        const size_t size = min_size(ROWS, count - first);
        for (size_t i = 0; i < size; i++)
            memcpy(batch + i * a->p, lookups + rows[first + i] * a->p, a->p * sizeof *batch);
        double *own = perceptron_outputs(a, parameters, batch, size);
        memcpy(outputs + first * a->outputs, own, size * a->outputs * sizeof *own);
        FREE(own);
    }
    FREE(batch);
    return outputs;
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
    Pass *pass;
    size_t *rows; // of the batch
    Lookup *batch;
    float *kept;
    float *parameters, *gradient, *first_moment, *second_moment, *running_mean;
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

static void find_gradient(Trainer *s) {
    const Data *data = s->t->data;
    const size_t outputs = s->t->architecture->outputs;
    draw_batch(s);
    float *f = pass_forward(s->pass, s->parameters, s->batch,
                            s->kept + quick_below(&s->random, DROPOUT_POOL));
    double *own = NEW(double, outputs);
    for (size_t i = 0; i < s->batch_rows; i++, f += outputs) {
        for (size_t c = 0; c < outputs; c++)
            own[c] = f[c];
        row_loss(own, data->y[s->rows[i]], data->classes);
        for (size_t c = 0; c < outputs; c++) // a sliver keeps subnormal numbers out of the products
            f[c] = (float)(own[c] * data->weight[s->rows[i]] / (double)s->batch_rows + 1e-15);
    }
    FREE(own);
    pass_backward(s->pass, s->parameters, s->batch, s->gradient);
}

static void update(Trainer *s, size_t from, size_t to, double rate, float memory) {
    const double t = (double)s->step + 1;
    const float step = (float)(rate * sqrt(1 - pow(SECOND_DECAY, t)) / (1 - pow(FIRST_DECAY, t))),
                shrink = (float)(1 - rate * DECAY);
    float *x = s->parameters, *first = s->first_moment, *second = s->second_moment,
          *mean = s->running_mean;
    const float *gradient = s->gradient;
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
static void take_step(Trainer *s) {
    const Architecture *a = s->t->architecture;
    const double done = (double)(s->step + 1) / (double)s->steps;
    const double rate = RATE * sqrt(USUAL_WIDTH / (double)a->width) * fmin(done / WARM_UP, 1) *
                        (1 + cos(M_PI * done)) / 2;
    const float memory = (float)s->step / ((float)s->step + FORGETTING);
    find_gradient(s);
    update(s, 0, a->p, GAIN_SPEED * rate, memory);
    update(s, a->p, first_weight(a), TABLE_SPEED * rate, memory);
    update(s, first_weight(a), s->size, rate, memory);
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
        max_size(t->fitted_count / STEPS_AN_EPOCH / 16 * 16, FEWEST_BATCH_ROWS), MOST_BATCH_ROWS);
    const size_t factors = DROPOUT_POOL + rows * a->width * a->layers;
    Trainer s = {.t = t,
                 .random = {t->seed},
                 .size = size,
                 .batch_rows = rows,
                 .steps = max_size(t->epochs * t->fitted_count / rows, CHECKS),
                 .pass = pass_new(a, rows),
                 .rows = NEW(size_t, rows),
                 .batch = NEW(Lookup, rows * a->p),
                 .kept = NEW(float, factors),
                 .gradient = NEW(float, size),
                 .first_moment = NEW(float, size),
                 .second_moment = NEW(float, size),
                 .running_mean = NEW(float, size)};
    s.parameters = parameters_at_random(a, &s.random);
    start_biases(t, s.parameters + size - a->outputs);
    for (size_t k = 0; k < factors; k++)
        s.kept[k] = quick_uniform(&s.random) < DROPOUT ? 0 : (float)(1 / (1 - DROPOUT));
    return s;
}

static void trainer_free(Trainer *s) {
    pass_free(s->pass);
    FREE(s->rows);
    FREE(s->batch);
    FREE(s->kept);
    FREE(s->parameters);
    FREE(s->gradient);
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
        while (s.step < check * s.steps / CHECKS) {
            stop_if_asked();
            take_step(&s);
        }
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
