// A library that is preloaded into an engine. It puts breakpoints on the engine's blocks, in memory only, and
// speaks REPRL for an engine that cannot.

#pragma once

#define _GNU_SOURCE
#include <dlfcn.h>
#include <signal.h>
#include <stdbool.h>

// Takes the place of the C library's function of the same name.
#define INTERPOSED __attribute__((visibility("default")))

// The definition that ours hides.
#define NEXT(name)                            \
  ({                                          \
    static __typeof__(name) *next;            \
    if (!next) next = dlsym(RTLD_NEXT, #name); \
    next;                                     \
  })

// Ends the process with a message unless the condition holds.
void require(bool condition, const char *what);

// Hits between these two calls, on the calling thread, are the script's. All others are noise.
void open_window(void);
void close_window(void);
bool is_window_open(void);

// Installs a handler that the engine can neither replace nor block.
void claim_traps(void (*handler)(int, siginfo_t *, void *));
// Lets the process die of a trap that is the engine's own.
void die_of_trap(void);
