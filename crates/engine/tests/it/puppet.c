// A REPRL shell whose scripts are orders: a word, then a space and its text. Its last argument can name a defect.

#define _GNU_SOURCE
#include <fcntl.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static int is(const char *text, const char *word) { return strcmp(text, word) == 0; }

static int ping(int depth);
static int pong(int depth) { return ping(depth + 1) + 1; }
static int ping(int depth) { return pong(depth + 1) + 1; }
static void fault(void) { *(volatile int *)0 = 0; }

static void answer(int status) { write(101, &status, 4); }

int main(int argc, char **argv) {
  const char *defect = argv[argc - 1];
  if (is(defect, "--exit")) return fputs("usage: \033[31mpuppet --reprl\n", stderr), 2;
  uint32_t *map = mmap(0, 1 << 20, PROT_WRITE, MAP_SHARED, shm_open(getenv("SHM_ID"), O_RDWR, 0), 0);
  map[0] = is(defect, "--no-edges") ? 0 : is(defect, "--too-many-edges") ? 1 << 30 : 200;

  char word[4];
  write(101, is(defect, "--rude") ? "NOPE" : "HELO", 4);
  read(100, word, 4);
  if (is(defect, "--leave")) return 0;

  static char order[1 << 16];
  uint64_t length;
  for (int runs = 1; read(100, word, 4) == 4 && read(100, &length, 8) == 8; runs++) {
    order[read(102, order, length)] = 0;
    char *text = order;
    strsep(&text, " ");
    if (!is(defect, "--no-hits")) map[1] |= 0b11;

    if (is(order, "edge")) map[1 + atoi(text) / 32] |= 1u << atoi(text) % 32;
    if (is(order, "runs")) dprintf(103, "%d", runs);
    if (is(order, "args")) for (int index = 1; index < argc; index++) dprintf(103, "%s ", argv[index]);
    if (is(order, "map")) dprintf(103, "%s", getenv("SHM_ID"));
    if (is(order, "read")) dprintf(103, "%s", open(text, O_RDONLY) < 0 ? "no" : "yes");
    if (is(order, "leak")) memset(malloc(1 << 20), 1, 1 << 20);
    if (is(order, "exit")) exit(atoi(text));
    if (is(order, "raise")) raise(atoi(text));
    if (is(order, "fault")) fault();
    if (is(order, "recurse")) ping(0);
    if (is(order, "block")) pause();
    if (is(order, "abort")) fputs(text, stderr), abort();
    if (is(order, "fail")) fputs(text, stderr), exit(1);
    if (is(order, "abort-slowly")) fputs(text, stderr), sleep(1), abort();
    if (is(order, "overflow")) ((volatile char *)malloc(8))[atoi(text)] = 1;
    answer(0);
    if (is(order, "abort-afterwards")) abort();
  }
}
