#include "prep/scaler.h"

#include "base/memory.h"
#include "numeric/array.h"

static double mid_rank(const Scaler *scaler, double value) {
    const size_t k = count_below(scaler->values, scaler->count, value);
    const double below = k > 0 ? scaler->shares[k - 1] : 0;
    return k < scaler->count && scaler->values[k] == value ? (below + scaler->shares[k]) / 2
                                                           : below;
}

Scaler scaler_fit(const double *values, size_t count, bool by_rank) {
    Scaler scaler = {0};
    double *ranks = NULL;
    if (by_rank) {
        ranks = sorted_copy(values, count);
        scaler.values = NEW(double, count);
        scaler.shares = NEW(double, count);
        for (size_t i = 0; i < count; i++)
            if (i + 1 == count || ranks[i + 1] != ranks[i]) {
                scaler.values[scaler.count] = ranks[i];
                scaler.shares[scaler.count++] = (double)(i + 1) / (double)count;
            }
        for (size_t i = 0; i < count; i++)
            ranks[i] = mid_rank(&scaler, ranks[i]);
    }
    const Moments m = moments(by_rank ? ranks : values, count, 1);
    scaler.mean = m.mean;
    scaler.sd = m.sd > 0 ? m.sd : 1;
    FREE(ranks);
    return scaler;
}

double scaler_apply(const Scaler *scaler, double value) {
    return ((scaler->count > 0 ? mid_rank(scaler, value) : value) - scaler->mean) / scaler->sd;
}

Profile scaler_range_before(const Scaler *scaler, const Profile *after) {
    if (scaler->count > 0)
        return profile_of_range(scaler->values[0], scaler->values[scaler->count - 1]);
    return after->is_known ? profile_of_range(scaler->mean + scaler->sd * after->low,
                                              scaler->mean + scaler->sd * after->high)
                           : (Profile){0};
}

void scaler_free(Scaler *scaler) {
    profile_free(&scaler->profile);
    FREE(scaler->values);
    FREE(scaler->shares);
}
