// An additive model: a spline per feature, with a penalty on the second differences of its
// coefficients (Eilers and Marx 1996). Each feature's smoothness maximises the approximate
// marginal likelihood of the fitted rows, by the Fellner–Schall update (Wood and Fasiolo 2017).
#pragma once

#include "numeric/spline.h"
#include "solve/glm.h"

typedef struct {
    size_t p;
    int loss; // squared or logistic
    Spline *splines;
    double *coefficients; // the intercept, then each spline's
    double *freedom;      // each spline's effective degrees of freedom
    size_t iterations;
} Gam;

void gam_fit(Gam *gam, const Data *data, int loss, size_t knots);
size_t gam_width(const Gam *gam); // how many coefficients
Prediction gam_predict(const Gam *gam, const double *x, size_t rows);
void gam_free(Gam *gam);
