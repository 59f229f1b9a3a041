// floors dgemm|dpotrf N: the best seconds and GFLOP/s of that OpenBLAS routine at that size.
#include "base/memory.h"
#include "base/text.h"
#include "cli/blas.h"
#include "numeric/matrix.h"

#include <math.h>
#include <omp.h>

static double time_once(bool factors, Matrix a, Matrix product) {
    for (size_t i = 0; i < a.rows * a.rows; i++)
        a.at[i] = i % (a.rows + 1) == 0 ? (double)a.rows : 0.5;
    const double start = omp_get_wtime();
    if (!factors)
        multiply(1, a, a, 0, product);
    else if (!cholesky(a))
        fail("the test matrix is not positive definite");
    return omp_get_wtime() - start;
}

int main(int argc, char **argv) {
    blas_correct_kernels(argv);
    if (argc != 3)
        fail_usage("usage: floors dgemm|dpotrf N");
    const bool factors = text_equals(argv[1], "dpotrf");
    const size_t n = strtoul(argv[2], NULL, 10);
    const Matrix a = matrix_new(n, n), product = matrix_new(n, factors ? 0 : n);
    double seconds = INFINITY;
    for (int run = 0; run < (factors ? 2 : 5); run++)
        seconds = fmin(seconds, time_once(factors, a, product));
    printf("%g\t%g\n", seconds, (factors ? 1.0 / 3 : 2) * pow((double)n, 3) / seconds / 1e9);
    matrix_free(a);
    matrix_free(product);
    return EXIT_SUCCESS;
}
