#include "gp/observed.h"

#include "base/memory.h"

#include <stdlib.h>

void forecast_free(Forecast *forecast) {
    FREE(forecast->mean);
    FREE(forecast->variance);
}
