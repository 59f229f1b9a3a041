#include "model/gp_settings.h"

Status choose_outputs(const GpSettings *given, bool has_latent_sd, bool has_terms,
                      GpOutputs *outputs) {
    if (!given)
        return SUCCESS;
    if (given->latent && (!has_latent_sd || outputs->mean_only))
        return failure(NO_REMEDY,
                       "the model has no latent sd to write: it is of classes or counts, "
                       "or was saved to give its mean only");
    if (given->writes_terms && !has_terms)
        return failure(NO_REMEDY, "the model has no terms to write: it has neighbours, or the "
                                  "automatic kernel");
    outputs->mean_only |= given->mean_only;
    outputs->latent |= given->latent;
    outputs->writes_terms |= given->writes_terms;
    return SUCCESS;
}
