// Measures the heap, and refuses an allocation, for a program that is linked with `wrap_heap`.
#pragma once

#include <errno.h>
#include <malloc.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stddef.h>

// NOLINTBEGIN(bugprone-reserved-identifier,bugprone-macro-parentheses): the linker's and glibc's
// names.
static atomic_size_t allocations; // that our own code has asked for
static size_t refused_allocation;

// Counts anew, from 1. With 0, none is refused.
static inline void refuse_allocation(size_t number) {
    allocations = 0;
    refused_allocation = number;
}

#define REFUSABLE(type, name, parameters, arguments, refusal)                                      \
    type __real_##name parameters;                                                                 \
    type __wrap_##name parameters {                                                                \
        return ++allocations == refused_allocation ? refusal : __real_##name arguments;            \
    }

REFUSABLE(void *, malloc, (size_t size), (size), NULL)
REFUSABLE(void *, calloc, (size_t count, size_t size), (count, size), NULL)
REFUSABLE(void *, aligned_alloc, (size_t line, size_t size), (line, size), NULL)
REFUSABLE(void *, realloc, (void *block, size_t size), (block, size), NULL)
REFUSABLE(int, vasprintf, (char **text, const char *format, va_list list), (text, format, list), -1)
REFUSABLE(void *, gsl_rng_alloc, (const void *type), (type), NULL)
REFUSABLE(void *, nlopt_create, (int method, unsigned size), (method, size), NULL)

#ifdef __has_feature
#if __has_feature(address_sanitizer) && !defined(__SANITIZE_ADDRESS__)
#define __SANITIZE_ADDRESS__
#endif
#endif

// `heap_in_use` covers the whole process, with its libraries: in bytes under ASan, else in blocks.
#ifdef __SANITIZE_ADDRESS__
size_t __sanitizer_get_current_allocated_bytes(void);

static inline ptrdiff_t heap_in_use(void) {
    return (ptrdiff_t)__sanitizer_get_current_allocated_bytes();
}
#else
static atomic_ptrdiff_t live_blocks;

static inline ptrdiff_t heap_in_use(void) {
    return live_blocks;
}

void *__libc_malloc(size_t size), *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *block, size_t size), *__libc_memalign(size_t line, size_t size);
void __libc_free(void *block);

static void *counted(void *block) {
    live_blocks += block != NULL;
    return block;
}

void *malloc(size_t size) {
    return counted(__libc_malloc(size));
}

void *calloc(size_t nmemb, size_t size) {
    return counted(__libc_calloc(nmemb, size));
}

void *realloc(void *ptr, size_t size) {
    return ptr ? __libc_realloc(ptr, size) : counted(__libc_malloc(size));
}

void *memalign(size_t alignment, size_t size) {
    return counted(__libc_memalign(alignment, size));
}

void *aligned_alloc(size_t alignment, size_t size) {
    return memalign(alignment, size);
}

int posix_memalign(void **memptr, size_t alignment, size_t size) {
    *memptr = memalign(alignment, size);
    return *memptr ? 0 : ENOMEM;
}

void free(void *ptr) {
    live_blocks -= ptr != NULL;
    __libc_free(ptr);
}
#endif
// NOLINTEND(bugprone-reserved-identifier,bugprone-macro-parentheses)
