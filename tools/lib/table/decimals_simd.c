// Each lane has one number. Its fraction is taken as 24 digits, with zeros past the end, so that
// nothing depends on how many were typed.
#include "table/decimals_simd.h"

#include "numeric/lanes.h"

#include <endian.h>
#include <stdbool.h>

enum { WORDS = DECIMALS_OVERREAD / 8, MOST_WHOLE_DIGITS = 7 };

static const uint64_t EACH_BYTE = UINT64_MAX / 0xff;

typedef uint16_t LanePairs __attribute__((vector_size(sizeof(Lanes))));
typedef uint32_t LaneFours __attribute__((vector_size(sizeof(Lanes))));

typedef struct {
    double sign[DECIMALS_AT_ONCE]; // NaN unless the text begins as a plain decimal
    double whole[DECIMALS_AT_ONCE];
    uint64_t fraction[WORDS][DECIMALS_AT_ONCE]; // characters, with the first in the lowest byte
} Parts;

INLINE void split_at_point(const char *text, Parts *parts, size_t k) {
    static const double SIGNS[] = {1, -1};
    const char *first = text + (*text == '-'), *c = first;
    uint32_t whole = 0;
    for (; *c >= '0' && *c <= '9'; c++)
        whole = 10 * whole + (uint32_t)(*c - '0');
    const bool is_plain = c > first && c - first <= MOST_WHOLE_DIGITS && (*c == '.' || *c == '\0');
    parts->sign[k] = is_plain ? SIGNS[first - text] : NAN;
    parts->whole[k] = whole;
    EACH(w, WORDS) {
        uint64_t word = 0;
        memcpy(&word, c + (*c == '.') + 8 * w, sizeof word);
        parts->fraction[w][k] = le64toh(word);
    }
}

// For values below 2⁵², and without the instruction that only AVX-512 has.
INLINE Lanes as_doubles(LaneBits values) {
    return (Lanes)(values | (LaneBits)lanes_of(0x1p52)) - 0x1p52;
}

INLINE Lanes eight_digits(LaneBits digits) {
    const LanePairs pairs = ((LanePairs)digits & 0xff) * 10 + ((LanePairs)digits >> 8);
    const LaneFours fours = ((LaneFours)pairs & 0xffff) * 100 + ((LaneFours)pairs >> 16);
    return as_doubles((LaneBits)fours & UINT32_MAX) * 1e4 + as_doubles((LaneBits)fours >> 32);
}

// The fraction's digits, in eights. Returns a lane of zeros where a NUL follows the last of them.
INLINE LaneBits read_fraction(const Parts *parts, size_t k, Lanes eights[WORDS]) {
    LaneBits is_open = ~(LaneBits){0}, ending = {0};
    EACH(w, WORDS) {
        LaneBits word;
        memcpy(&word, parts->fraction[w] + k, sizeof word);
        const LaneBits digits = word ^ EACH_BYTE * '0';
        const LaneBits others = ((digits + EACH_BYTE * (0x80 - 10)) | digits) & EACH_BYTE * 0x80;
        const LaneBits before_first = ((others & -others) >> 7) - 1;
        eights[w] = eight_digits(digits & before_first & is_open);
        ending |= word & (before_first ^ (before_first << 8 | 0xff)) & is_open;
        is_open &= -(before_first >> 63);
    }
    return ending | is_open;
}

// The double nearest to (high + low) / 10⁸, or NaN if that is too close to call. `high` is a whole
// number. 10⁸ has 19 significant bits, so its product with a head of 33 is exact.
INLINE Lanes nearest_quotient(Lanes high, Lanes low) {
    const Lanes head = (Lanes)((LaneBits)(high * 1e-8) >> 20 << 20), left = high - head * 1e8;
    const Lanes tail = (left + low) * 1e-8, doubt = (lanes_abs(left) + low) * (1e-8 * 0x1p-49);
    const Lanes least = head + (tail - doubt), most = head + (tail + doubt);
    return lanes_if_greater(most, least, lanes_of(NAN), least);
}

void SIMD_NAME(decimals_read)(const char *const *texts, size_t count,
                              double values[DECIMALS_AT_ONCE]) {
    Parts parts;
    for (size_t k = 0; k < count || k % LANES != 0; k++)
        split_at_point(texts[k < count ? k : 0], &parts, k);
    for (size_t k = 0; k < count; k += LANES) {
        Lanes eights[WORDS];
        const LaneBits is_odd = (LaneBits)(read_fraction(&parts, k, eights) != 0);
        const Lanes size = nearest_quotient(lanes_load(parts.whole + k) * 1e8 + eights[0],
                                            eights[1] * 1e-8 + eights[2] * 1e-16);
        const LaneBits nan = is_odd & (LaneBits)lanes_of(NAN);
        lanes_store(values + k, (Lanes)((LaneBits)size | nan) * lanes_load(parts.sign + k));
    }
}
