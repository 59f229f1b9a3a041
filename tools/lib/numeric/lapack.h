// LAPACK's own interface, which OpenBLAS holds. LAPACKE's would load five more libraries, and
// double the time that a tool takes to start.
#pragma once

#include <lapack.h>

#define INT(size) (&(int){(int)(size)})
#define IGNORED_INFO (&(int){0}) // an `info` that cannot report anything new
