// Five faults for a test build of QuickJS. `planted.rs` puts a call to `planted` at the start of some built-ins.
// A fault happens when a built-in's last argument is the fault's number.

#include <assert.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "quickjs.h"

#define UNCOVERED __attribute__((no_sanitize_coverage, no_sanitize_address))

extern char edge_hits[];

// Coverage, by a hash of each block's place.
UNCOVERED void __sanitizer_cov_trace_pc(void) {
  edge_hits[1 + ((char *)__builtin_return_address(0) - (char *)JS_NewRuntime + 0x10000000ul) % EDGE_COUNT] = 1;
}

static bool has_experiment;

__attribute__((constructor)) static void read_flags(int count, char **flags) {
  while (count--) has_experiment |= strcmp(flags[count], "--experimental-repeat") == 0;
}

// It outlives the runtime, and so the script.
static bool is_stale;

static char *freed(void) {
  char *block = malloc(16);
  free(block);
  return block;
}

void planted(int fault, int count, JSValueConst *arguments) {
  if (!count || JS_VALUE_GET_TAG(arguments[count - 1]) != JS_TAG_INT) return;
  if (JS_VALUE_GET_INT(arguments[count - 1]) != fault) return;
  volatile char *nowhere = NULL;
  // Both uses after free are here, so only their callers tell them apart.
  if (fault == 9001 || fault == 9002) *freed() = 1;
  if (fault == 9003 && has_experiment) *nowhere = 1;
  assert(fault != 9004);
  if (fault == 9005) is_stale = true;
  // The sanitizer does not report this one.
  if (fault == 9006 && is_stale) __builtin_trap();
}
