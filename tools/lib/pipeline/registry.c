#include "pipeline/registry.h"

#include "base/memory.h"
#include "base/text.h"
#include "model/gam.h"
#include "model/gp.h"
#include "model/krr.h"
#include "model/pegasos.h"
#include "model/svm.h"
#include "model/trees.h"
#include "stage/blend.h"
#include "stage/conformal.h"
#include "stage/decide.h"
#include "stage/encode.h"
#include "stage/learner.h"
#include "stage/platt.h"
#include "stage/standardize.h"
#include "stage/transform.h"

static const StageType *const STAGES[] = {&ENCODE,    &STANDARDIZE, &PLATT, &BLEND,
                                          &TRANSFORM, &CONFORMAL,   &DECIDE};

static const ModelType *const MODELS[] = {
    &LINEAR, &PEGASOS, &SVM, &SVR, &KRR, &GP, &GAM,
#if HAS_TREES
    &TREES,
#endif
};

StageType stage_type_named(const char *tool) {
    for (size_t k = 0; k < LENGTH(STAGES); k++)
        if (text_equals(STAGES[k]->tool, tool))
            return *STAGES[k];
    for (size_t k = 0; k < LENGTH(MODELS); k++)
        if (text_equals(MODELS[k]->name, tool))
            return learner_stage(MODELS[k]);
    return (StageType){0};
}

char *stage_type_list(const char *gap) {
    char *list = text_copy(STAGES[0]->tool);
    for (size_t k = 1; k < LENGTH(STAGES); k++)
        text_extend(&list, "%s%s", gap, STAGES[k]->tool);
    for (size_t k = 0; k < LENGTH(MODELS); k++)
        text_extend(&list, "%s%s", gap, MODELS[k]->name);
    return list;
}
