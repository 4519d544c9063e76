// Serves the JavaScript harness of a stock engine.
//
// A stock shell has no way to call a function of ours, but each can read an environment variable or a file. A name
// that begins with `espalier:` or `/espalier:` is a request, and the value or the content is the answer.

#include "preload.h"

#include <errno.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

enum { COMMANDS = 100, REPLIES = 101, SCRIPT = 102, PRINTED = 103 };

static char script[16 << 20];
static bool greeted;

// The rest of the text if it begins with the prefix, and otherwise null.
static const char *after(const char *prefix, const char *text) {
  return strncmp(text, prefix, strlen(prefix)) ? NULL : text + strlen(prefix);
}

static void wait_for_script(void) {
  char word[4];
  uint64_t length;
  if (!greeted) require(write(REPLIES, "HELO", 4) == 4 && read(COMMANDS, word, 4) == 4, "greet the fuzzer");
  greeted = true;
  struct iovec command[] = {{word, sizeof word}, {&length, sizeof length}};
  if (TEMP_FAILURE_RETRY(readv(COMMANDS, command, 2)) != sizeof word + sizeof length) _exit(0);
  require(length < sizeof script && read(SCRIPT, script, length) == (ssize_t)length, "read the script");
  script[length] = 0;
}

static void reply(int status) {
  // What the engine itself has printed belongs to this script.
  fflush(stdout);
  status <<= 8;
  require(write(REPLIES, &status, sizeof status) == sizeof status, "answer the fuzzer");
}

// The text is percent-encoded. A full output file is not the script's fault, so write errors are ignored.
static void write_line(int file, const char *text) {
  char *line = malloc(strlen(text) + 1), *end = line;
  if (!line) return;
  for (; *text; text++) {
    bool escaped = text[0] == '%' && text[1] && text[2];
    *end++ = escaped ? strtol((char[]){text[1], text[2], 0}, NULL, 16) : *text;
    if (escaped) text += 2;
  }
  *end++ = '\n';
  (void)!write(file, line, end - line);
  free(line);
}

static const char *serve(const char *request) {
  const char *text;
  if (!strcmp(request, "script")) return script;
  if (!strcmp(request, "open")) open_window();
  else if (!strcmp(request, "close")) close_window();
  else if (!strcmp(request, "wait")) wait_for_script();
  else if (!strcmp(request, "crash:abort")) abort();
  else if (!strcmp(request, "crash:trap")) __asm__ volatile("int3");
  else if ((text = after("reply:", request))) reply(atoi(text));
  else if ((text = after("print:", request))) write_line(PRINTED, text);
  else if ((text = after("stdout:", request))) write_line(STDOUT_FILENO, text);
  else if ((text = after("stderr:", request))) write_line(STDERR_FILENO, text);
  return "ok";
}

// Does not use `dlsym`, because sanitizers call this before they can allocate.
INTERPOSED char *getenv(const char *name) {
  const char *text = after("espalier:", name);
  if (text) return (char *)serve(text);
  for (char **entry = environ; entry && *entry; entry++)
    if ((text = after(name, *entry)) && *text == '=') return (char *)text + 1;
  return NULL;
}

INTERPOSED FILE *fopen(const char *path, const char *mode) {
  const char *request = after("/espalier:", path);
  // A shell would read any file that a script passes to `import()`.
  if (!request && greeted && is_window_open()) return errno = EACCES, NULL;
  if (!request) return NEXT(fopen)(path, mode);
  const char *answer = serve(request);
  return fmemopen((char *)answer, strlen(answer), "r");
}

// Shells read only regular files. Before glibc 2.33 no program calls functions of these names.
#if __GLIBC_PREREQ(2, 33)
static int regular(struct stat *status) {
  *status = (struct stat){.st_mode = S_IFREG};
  return 0;
}

INTERPOSED int stat(const char *path, struct stat *status) {
  return after("/espalier:", path) ? regular(status) : NEXT(stat)(path, status);
}

// A stream in memory has no descriptor.
INTERPOSED int fstat(int file, struct stat *status) { return file == -1 ? regular(status) : NEXT(fstat)(file, status); }
#endif
