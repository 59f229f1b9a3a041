#include "table/sparse.h"

#include "base/memory.h"

SparseRows *sparse_new(size_t rows, size_t cells) {
    SparseRows *sparse = NEW(SparseRows, 1);
    *sparse = (SparseRows){NEW(size_t, rows + 1), NEW(SparseCell, cells), .holders = 1};
    return sparse;
}

SparseRows *sparse_hold(SparseRows *sparse) {
    sparse->holders++;
    return sparse;
}

void sparse_release(SparseRows *sparse) {
    sparse->holders--;
    if (sparse->holders > 0)
        return;
    FREE(sparse->starts);
    FREE(sparse->cells);
    FREE(sparse);
}
