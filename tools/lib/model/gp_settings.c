#include "model/gp_settings.h"

Status check_outputs(const GpSettings *given, bool has_latent_sd, bool has_terms) {
    if (given && given->latent && !has_latent_sd)
        return failure(NO_REMEDY,
                       "the model has no latent sd to write: it is of classes or counts, "
                       "or was saved to give its mean only");
    if (given && given->writes_terms && !has_terms)
        return failure(NO_REMEDY, "the model has no terms to write: it has neighbours, or the "
                                  "automatic kernel");
    return SUCCESS;
}
