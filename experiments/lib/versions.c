// Prints the versions of the libraries that the tools run on, for the provenance table.
#include "base/memory.h"
#include "cli/blas.h"
#include "cli/manual.h"
#include "model/booster.h"

#include <csv.h>
#include <gsl/gsl_version.h>
#include <nlopt.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    (void)argc;
    blas_correct_kernels(argv);
    int major = 0, minor = 0, patch = 0;
    nlopt_version(&major, &minor, &patch);
    printf("name\tvalue\nkernelpipe\t%s\ncompiler\t%s\n", KERNELPIPE_VERSION, __VERSION__);
    printf("openblas\t%s\ngsl\t%s\n", blas_description(), gsl_version);
#if HAS_TREES
    char *xgboost = trees_library_version();
    printf("xgboost\t%s\n", xgboost);
    FREE(xgboost);
#endif
    printf("nlopt\t%d.%d.%d\n", major, minor, patch);
    printf("libcsv\t%d.%d.%d\n", CSV_MAJOR, CSV_MINOR, CSV_RELEASE);
    return EXIT_SUCCESS;
}
