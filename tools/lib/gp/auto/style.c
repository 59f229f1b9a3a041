#include "gp/auto/style.h"

const StyleTraits *style_traits(Style style) {
    static const StyleTraits TRAITS[STYLES] = {
        [STYLE_ROUGH] = {.name = "rough",
                         .rate = 0.12,
                         .variance = {0.6, 0.37, 0.37},
                         .gamma = {0.125, 0.03, 0.37, 0.05, 0.135},
                         .noise = 0.22,
                         .least_noise = 1e-4,
                         .global_sd = 1.5,
                         .relevance_sd = 0.3,
                         .detail_sd = 0.2},
        [STYLE_SMOOTH] = {.name = "smooth",
                          .is_matern52 = true,
                          .maximises_likelihood = true,
                          .rate = 0.25,
                          .variance = {1e-4, 10, 1e-4},
                          .gamma = {0.125, 0.06, 0.37, 1e-8, 0.135},
                          .noise = 0.01,
                          .straightness = 6,
                          .least_noise = 1e-6,
                          .global_sd = 4,
                          .relevance_sd = 1,
                          .detail_sd = 0.02}};
    return &TRAITS[style];
}
