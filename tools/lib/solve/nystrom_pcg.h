// The same fit as nystrom.h's, by conjugate gradients. An iteration is a pass over the rows that
// takes nM operations, where their sums take nM². The preconditioner is the sums of a sketch.
#pragma once

#include "solve/nystrom.h"
#include "solve/ridge.h"

// Whether the settings ask for it, or leave the choice open and it is likely to be the quicker.
bool nystrom_should_iterate(const Nystrom *nystrom, const Data *data,
                            const RidgeSettings *settings);

// It uses up the sums. The residual is in the preconditioner's norm, so it is about the distance
// of the fitted values from their limit, over the target's own.
Status nystrom_iterate(Nystrom *nystrom, const Data *data, const RidgeSettings *settings,
                       Ridge *ridge);
