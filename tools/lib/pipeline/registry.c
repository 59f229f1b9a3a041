#include "pipeline/registry.h"

#include "base/memory.h"
#include "base/text.h"
#include "stage/blend.h"
#include "stage/conformal/conformal.h"
#include "stage/decide.h"
#include "stage/encode.h"
#include "stage/learners/learners.h"
#include "stage/platt.h"
#include "stage/standardize.h"
#include "stage/transform.h"

static const StageType *const TYPES[] = {
    &ENCODE,       &STANDARDIZE,   &PLATT,     &BLEND,     &TRANSFORM, &CONFORMAL, &DECIDE,
    &LINEAR_STAGE, &PEGASOS_STAGE, &SVM_STAGE, &SVR_STAGE, &KRR_STAGE, &GP_STAGE,  &GAM_STAGE,
#if HAS_TREES
    &TREES_STAGE,
#endif
};

const StageType *stage_type_named(const char *tool) {
    for (size_t k = 0; k < LENGTH(TYPES); k++)
        if (text_equals(TYPES[k]->tool, tool))
            return TYPES[k];
    return NULL;
}

char *stage_type_list(const char *gap) {
    char *list = text_copy(TYPES[0]->tool);
    for (size_t k = 1; k < LENGTH(TYPES); k++)
        text_extend(&list, "%s%s", gap, TYPES[k]->tool);
    return list;
}
