// The losses that linear, gam and trees choose among: what each is fitted to, and what it predicts.
#pragma once

#include "model/model.h"
#include "solve/glm.h"

enum { LOSS_BY_TARGET = -1 }; // logistic for classes, else squared

#define DEFAULT_POWER 1.5 // of the Tweedie loss

extern const char *const LOSS_NAMES[];

Task task_of_loss(int loss, double power, bool takes_many_classes);
int default_loss(const Data *data);
Prediction prediction_under_loss(int loss, const double *scores, size_t n);
