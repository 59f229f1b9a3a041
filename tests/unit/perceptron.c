// A perceptron's gradient, with dropout, against central differences, and its outputs in both
// precisions.
#include "model/perceptron.h"

#include "expect.h"

enum { ROWS = 6, P = 3, WIDTH = 5, LAYERS = 2, OUTPUTS = 2 };

// Half the sum of the outputs' squares, whose derivatives are the outputs themselves.
static double loss_of(Pass *pass, const float *parameters, const Lookup *lookups,
                      const float *kept) {
    const float *outputs = pass_forward(pass, parameters, lookups, kept);
    double loss = 0;
    for (size_t k = 0; k < (size_t)ROWS * OUTPUTS; k++)
        loss += (double)outputs[k] * outputs[k] / 2;
    return loss;
}

int main(void) {
    const Architecture a = {.p = P,
                            .embedding = 3,
                            .width = WIDTH,
                            .layers = LAYERS,
                            .outputs = OUTPUTS,
                            .first_entry = (size_t[]){0, 5, 8, 10},
                            .is_category = (bool[]){false, true, false}};
    QuickRandom random = {1};
    const size_t size = parameter_count(&a);
    float *parameters = parameters_at_random(&a, &random), *gradient = NEW(float, size),
          kept[ROWS * WIDTH * LAYERS];
    for (size_t k = 0; k < size; k++)
        parameters[k] += (float)(quick_uniform(&random) - 0.5) / 2;
    for (size_t k = 0; k < LENGTH(kept); k++)
        kept[k] = k % 7 ? 1.2F : 0;
    Lookup lookups[ROWS * P];
    for (size_t k = 0; k < LENGTH(lookups); k++) {
        const size_t d = k % P,
                     choices = a.first_entry[d + 1] - a.first_entry[d] - !a.is_category[d];
        lookups[k] = (Lookup){.entry = (uint32_t)(a.first_entry[d] + k / P % choices),
                              .along = a.is_category[d] ? 0 : (float)quick_uniform(&random)};
    }
    Pass *pass = pass_new(&a, ROWS);
    const float *single = pass_forward(pass, parameters, lookups, NULL);
    double *outputs = perceptron_outputs(&a, parameters, lookups, ROWS);
    for (size_t k = 0; k < (size_t)ROWS * OUTPUTS; k++)
        EXPECT(fabs(outputs[k] - single[k]) < 1e-5, "output %zu: %g, not %g", k, outputs[k],
               single[k]);
    FREE(outputs);
    loss_of(pass, parameters, lookups, kept);
    pass_backward(pass, parameters, lookups, gradient);
    size_t telling = 0;
    for (size_t j = 0; j < size; j++) {
        const float h = 0x1p-8F, at = parameters[j];
        parameters[j] = at + h;
        const double up = loss_of(pass, parameters, lookups, kept);
        parameters[j] = at - h;
        const double slope = (up - loss_of(pass, parameters, lookups, kept)) / (2 * h);
        parameters[j] = at;
        EXPECT(fabs(slope - gradient[j]) < 1e-4 + 1e-3 * fabs(slope),
               "parameter %zu: %.6g, not %.6g", j, gradient[j], slope);
        telling += fabs(slope) > 1e-3;
    }
    EXPECT(2 * telling > size, "only %zu of %zu derivatives are large enough to tell", telling,
           size);
    pass_free(pass);
    FREE(gradient);
    FREE(parameters);
    return failures > 0;
}
