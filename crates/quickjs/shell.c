// A REPRL shell for QuickJS-ng. This file is not instrumented, so every edge is the engine's.
//
// Each script gets a runtime of its own, which is freed before the answer is sent. The assertions that
// find leaks run at that point, so they are charged to the script that leaked.

#include <assert.h>
#include <emmintrin.h>
#include <errno.h>
#include <fcntl.h>
#include <malloc.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "quickjs.h"

enum { COMMANDS = 100, REPLIES = 101, SCRIPT = 102, PRINTED = 103 };
enum { MAX_SCRIPT_BYTES = 16 << 20, STACK_BYTES = 1 << 20, RETAINED_HEAP_BYTES = 32 << 20 };

// Edges are numbered from 1, and published sixteen at a time.
enum { EDGE_GROUPS = EDGE_COUNT / 16 + 1 };

// The instrumented code stores a 1 at each edge's number.
__m128i edge_hits[EDGE_GROUPS];

struct coverage_map {
  uint32_t edge_count;
  uint16_t groups[EDGE_GROUPS];
};

static void require(bool condition, const char *what) {
  if (condition) return;
  fprintf(stderr, "quickjs: cannot %s\n", what);
  _exit(2);
}

static struct coverage_map *open_coverage_map(void) {
  const char *name = getenv("SHM_ID");
  int file = name ? shm_open(name, O_RDWR, 0) : -1;
  struct coverage_map *map = mmap(NULL, sizeof *map, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  require(map != MAP_FAILED, "open the coverage map that SHM_ID names");
  close(file);
  map->edge_count = EDGE_COUNT;
  return map;
}

static void publish_edges(struct coverage_map *map) {
  for (int group = 0; group < EDGE_GROUPS; group++)
    map->groups[group] = _mm_movemask_epi8(_mm_slli_epi16(edge_hits[group], 7));
  memset(edge_hits, 0, sizeof edge_hits);
}

// Writes the values as one line. A full output file is not the script's fault, so write errors are ignored.
static JSValue write_line(JSContext *context, FILE *file, int count, JSValueConst *values) {
  JSValue result = JS_UNDEFINED;
  for (int index = 0; index < count; index++) {
    size_t length;
    const char *text = JS_ToCStringLen(context, &length, values[index]);
    if (!text) {
      result = JS_EXCEPTION;
      break;
    }
    if (index > 0) fputc(' ', file);
    fwrite(text, 1, length, file);
    JS_FreeCString(context, text);
  }
  fputc('\n', file);
  fflush(file);
  return result;
}

static FILE *printed;

static JSValue host_print(JSContext *context, JSValueConst receiver, int count, JSValueConst *arguments) {
  return write_line(context, stdout, count, arguments);
}

static JSValue host_gc(JSContext *context, JSValueConst receiver, int count, JSValueConst *arguments) {
  JS_RunGC(JS_GetRuntime(context));
  return JS_UNDEFINED;
}

static JSValue host_detach(JSContext *context, JSValueConst receiver, int count, JSValueConst *arguments) {
  if (!JS_IsArrayBuffer(arguments[0])) return JS_ThrowTypeError(context, "not an ArrayBuffer");
  JS_DetachArrayBuffer(context, arguments[0]);
  return JS_UNDEFINED;
}

static JSValue host_fuzzilli(JSContext *context, JSValueConst receiver, int count, JSValueConst *arguments) {
  const char *operation = JS_ToCString(context, arguments[0]);
  if (!operation) return JS_EXCEPTION;
  bool is_print = strcmp(operation, "FUZZILLI_PRINT") == 0;
  bool is_self_test = strcmp(operation, "FUZZILLI_CRASH") == 0;
  JS_FreeCString(context, operation);
  if (is_print) return write_line(context, printed, 1, &arguments[1]);
  if (is_self_test) {
    int32_t kind;
    if (JS_ToInt32(context, &kind, arguments[1]) < 0) return JS_EXCEPTION;
    volatile int *volatile nowhere = NULL;
    if (kind == 0) *nowhere = 0;
    assert(!is_self_test);
  }
  return JS_UNDEFINED;
}

static void define(JSContext *context, JSValueConst holder, const char *name, JSValue value) {
  JS_DefinePropertyValueStr(context, holder, name, value, JS_PROP_WRITABLE | JS_PROP_CONFIGURABLE);
}

static void define_function(JSContext *context, JSValueConst holder, const char *name, JSCFunction *code, int arity) {
  define(context, holder, name, JS_NewCFunction(context, code, name, arity));
}

static void define_host(JSContext *context) {
  JSValue global = JS_GetGlobalObject(context), console = JS_NewObject(context);
  define_function(context, console, "log", host_print, 1);
  define(context, global, "console", console);
  define_function(context, global, "print", host_print, 1);
  define_function(context, global, "gc", host_gc, 0);
  define_function(context, global, "detachArrayBuffer", host_detach, 1);
  define_function(context, global, "fuzzilli", host_fuzzilli, 2);
  JS_FreeValue(context, global);
}

// The prefix keeps a script's text from passing for the engine's own report of a fault.
static void report_exception(JSContext *context) {
  JSValue exception = JS_GetException(context);
  const char *text = JS_ToCString(context, exception);
  if (!text) JS_FreeValue(context, JS_GetException(context));
  const char *shown = text ? text : "exception";
  fprintf(stderr, "Uncaught %.*s\n", (int)strcspn(shown, "\n"), shown);
  JS_FreeCString(context, text);
  JS_FreeValue(context, exception);
}

// Returns whether the script and its jobs ran without an uncaught exception.
static bool run_script(const char *source, size_t length) {
  JSRuntime *runtime = JS_NewRuntime();
  JSContext *context = runtime ? JS_NewContext(runtime) : NULL;
  require(context, "create a context");
  // There is no limit on the heap: the parent watches memory, and an allocation that is made to fail
  // would lead to faults that no other shell shows.
  JS_SetMaxStackSize(runtime, STACK_BYTES);
  define_host(context);

  JSValue result = JS_Eval(context, source, length, "script.js", JS_EVAL_TYPE_GLOBAL);
  bool succeeded = !JS_IsException(result);
  JS_FreeValue(context, result);
  JSContext *job_context;
  while (succeeded && JS_IsJobPending(runtime)) succeeded = JS_ExecutePendingJob(runtime, &job_context) >= 0;
  if (!succeeded) report_exception(context);

  JS_FreeContext(context);
  JS_FreeRuntime(runtime);
  return succeeded;
}

int main(void) {
  // Failed assertions begin with this name, which would be the number of the descriptor we were run from.
  program_invocation_short_name = "quickjs";
  // Otherwise each runtime hands its pages back, and the next one faults them in again.
  mallopt(M_TRIM_THRESHOLD, RETAINED_HEAP_BYTES);
  mallopt(M_MMAP_THRESHOLD, RETAINED_HEAP_BYTES / 4);

  struct coverage_map *map = open_coverage_map();
  printed = fdopen(PRINTED, "w");
  char hello[] = "HELO";
  require(printed && write(REPLIES, hello, 4) == 4 && read(COMMANDS, hello, 4) == 4, "shake hands");

  static char source[MAX_SCRIPT_BYTES + 1];
  struct __attribute__((packed)) {
    char name[4];
    uint64_t length;
  } command;
  while (read(COMMANDS, &command, sizeof command) == sizeof command) {
    require(memcmp(command.name, "exec", 4) == 0 && command.length <= MAX_SCRIPT_BYTES, "understand the command");
    require(read(SCRIPT, source, command.length) == (ssize_t)command.length, "read the script");
    source[command.length] = '\0';
    int32_t status = run_script(source, command.length) ? 0 : 1 << 8;
    publish_edges(map);
    require(write(REPLIES, &status, sizeof status) == sizeof status, "answer");
  }
  return 0;
}
