#include "gp/observed.h"

#include <stdlib.h>

void forecast_free(Forecast *forecast) {
    free(forecast->mean);
    free(forecast->variance);
}
