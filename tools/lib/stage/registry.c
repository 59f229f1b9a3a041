#include "stage/registry.h"

#include "base/memory.h"
#include "base/text.h"
#include "model/gam.h"
#include "model/gp.h"
#include "model/krr.h"
#include "model/pegasos.h"
#include "model/svm.h"
#include "model/trees.h"
#include "stage/blend.h"
#include "stage/encode.h"
#include "stage/learner.h"
#include "stage/model_file.h"
#include "stage/platt.h"
#include "stage/standardize.h"

static const StageType *const STAGES[] = {&ENCODE, &STANDARDIZE, &PLATT, &BLEND};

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

Status stage_load_any(const char *path, Stage *stage) {
    char *tool = model_tool(path);
    const StageType type = stage_type_named(tool);
    if (!type.methods)
        fail("%s is a model of %.40s, which this build lacks", path, tool);
    free(tool);
    return stage_load(type, NULL, path, stage);
}
