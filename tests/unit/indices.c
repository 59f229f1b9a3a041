// Offsets and sizes past 2³¹ and 2³², which a kernel matrix reaches from 46,341 rows.
#include "expect.h"
#include "numeric/matrix.h"

int main(void) {
    const Matrix a = matrix_view(NULL, 46341, 46341), b = matrix_view(NULL, 100000, 70000);
    EXPECT(entry_offset(a, 46340, 46340) == UINT64_C(2147488280), "the last of 46,341²");
    EXPECT(entry_offset(b, 3, 69999) == UINT64_C(6999900003), "a late column");
    EXPECT(entry_offset(transpose(b), 69999, 3) == UINT64_C(6999900003), "a late row, transposed");
    EXPECT(bytes_for(46341, 46341) == 17179906248.0, "the bytes of 46,341²");
    return failures > 0;
}
