#include "base/attempt.h"

#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { FIRST_SLOTS = 256 };

typedef struct {
    void *resource; // NULL in an empty slot
    Release *how;
    const Attempt *owner;
} Entry;

// What an outermost attempt holds, with those inside it: a hash table with linear probing.
typedef struct {
    pthread_mutex_t lock;
    Entry *entries;
    size_t count, slots; // the latter is a power of two, and at least twice the former
} Ledger;

struct Attempt {
    Ledger *ledger;
};

static _Thread_local Attempt *innermost;

Attempt *current_attempt(void) {
    return innermost;
}

Attempt *join_attempt(Attempt *shared) {
    Attempt *left = innermost;
    innermost = shared;
    return left;
}

// Fibonacci hashing.
static size_t home_slot(const Ledger *ledger, const void *resource) {
    return (size_t)((uintptr_t)resource * 0x9E3779B97F4A7C15U >> 32) & (ledger->slots - 1);
}

// The slot that has the resource, or the empty one that would take it.
static size_t slot_of(const Ledger *ledger, const void *resource, Release *how) {
    size_t slot = home_slot(ledger, resource);
    while (ledger->entries[slot].resource &&
           (ledger->entries[slot].resource != resource || ledger->entries[slot].how != how))
        slot = (slot + 1) & (ledger->slots - 1);
    return slot;
}

static bool make_room(Ledger *ledger) {
    if (2 * ledger->count < ledger->slots)
        return true;
    Entry *old = ledger->entries;
    const size_t old_slots = ledger->slots, slots = old ? 2 * old_slots : FIRST_SLOTS;
    Entry *entries = calloc(slots, sizeof *entries);
    if (!entries)
        return false;
    ledger->entries = entries;
    ledger->slots = slots;
    for (size_t k = 0; old && k < old_slots; k++)
        if (old[k].resource)
            entries[slot_of(ledger, old[k].resource, old[k].how)] = old[k];
    free(old);
    return true;
}

// Moves back the later entries that a probe would no longer reach (Knuth's Algorithm 6.4R).
static void vacate(Ledger *ledger, size_t hole) {
    const size_t mask = ledger->slots - 1;
    for (size_t k = (hole + 1) & mask; ledger->entries[k].resource; k = (k + 1) & mask)
        if (((k - home_slot(ledger, ledger->entries[k].resource)) & mask) >= ((k - hole) & mask)) {
            ledger->entries[hole] = ledger->entries[k];
            hole = k;
        }
    ledger->entries[hole] = (Entry){0};
    ledger->count--;
}

static void enter(void *resource, Release *how, const Attempt *owner) {
    if (!owner)
        return;
    Ledger *ledger = owner->ledger;
    pthread_mutex_lock(&ledger->lock);
    const bool has_room = make_room(ledger);
    if (has_room) {
        ledger->entries[slot_of(ledger, resource, how)] =
            (Entry){.resource = resource, .how = how, .owner = owner};
        ledger->count++;
    }
    pthread_mutex_unlock(&ledger->lock);
    if (!has_room) {
        how(resource);
        fail("out of memory");
    }
}

// Returns the owner, which is NULL for a resource that is older than every attempt.
static const Attempt *withdraw(const void *resource, Release *how) {
    if (!innermost)
        return NULL;
    Ledger *ledger = innermost->ledger;
    pthread_mutex_lock(&ledger->lock);
    const size_t slot = ledger->entries ? slot_of(ledger, resource, how) : 0;
    const Attempt *owner = ledger->entries ? ledger->entries[slot].owner : NULL;
    if (owner)
        vacate(ledger, slot);
    pthread_mutex_unlock(&ledger->lock);
    return owner;
}

void *track(void *resource, Release *how) {
    if (!resource)
        fail("out of memory");
    enter(resource, how, innermost);
    return resource;
}

void release(void *resource, Release *how) {
    if (!resource)
        return;
    withdraw(resource, how);
    how(resource);
}

void close_file(void *file) {
    fclose(file);
}

void *tracked_realloc(void *block, size_t bytes) {
    const Attempt *owner = block ? withdraw(block, free) : innermost;
    void *moved = realloc(block, bytes);
    if (moved || block)
        enter(moved ? moved : block, free, owner);
    return moved;
}

static void release_all(Ledger *ledger, const Attempt *owner, bool blocks_too) {
    for (size_t k = 0; k < ledger->slots; k++) {
        const Entry *entry = &ledger->entries[k];
        while (entry->owner == owner && (blocks_too || entry->how != free)) {
            entry->how(entry->resource);
            vacate(ledger, k);
        }
    }
}

bool attempt(Work *work, void *context, Failure *failure) {
    Ledger own = {.lock = PTHREAD_MUTEX_INITIALIZER};
    Ledger *ledger = innermost ? innermost->ledger : &own;
    Attempt this = {.ledger = ledger};
    Attempt *outer = join_attempt(&this);
    const bool has_succeeded = defer_failure(work, context, failure);
    join_attempt(outer);
    pthread_mutex_lock(&ledger->lock);
    if (!has_succeeded) {
        release_all(ledger, &this, false);
        release_all(ledger, &this, true);
    }
    for (size_t k = 0; outer && k < ledger->slots; k++)
        if (ledger->entries[k].owner == &this)
            ledger->entries[k].owner = outer;
    pthread_mutex_unlock(&ledger->lock);
    free(own.entries);
    return has_succeeded;
}
