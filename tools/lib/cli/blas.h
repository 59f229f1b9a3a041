// Getting OpenBLAS ready to run well.
#pragma once

// If OpenBLAS has mistaken a modern CPU for a Prescott, starts the program again with the right
// kernels named, which OpenBLAS only reads as it loads. Call it before any input is read.
void blas_correct_kernels(char **argv);

// Maps the work buffers now, as OpenBLAS retries for ever when it cannot map one later. Under a
// tight `ulimit -v`, drops to one thread. Warns of a build that has threads of its own.
void blas_reserve_buffers(void);

const char *blas_description(void); // version, threading and kernels
