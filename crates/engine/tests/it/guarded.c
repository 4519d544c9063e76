// A REPRL shell with edges as `-fsanitize-coverage=trace-pc-guard` marks them. Each letter of a script is a call.

#include <fcntl.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static uint32_t guards[4] __attribute__((section("__sancov_guards"))) = {1, 2, 3, 4};
static uint32_t *map;

#define FUNCTION __attribute__((noipa)) void
FUNCTION mark(uint32_t *guard) { map[1] |= 1u << *guard; }
FUNCTION start_up(void) { mark(&guards[0]); }
FUNCTION alpha(void) { mark(&guards[1]); }
FUNCTION beta(void) { mark(&guards[2]); }
FUNCTION crash(void) { mark(&guards[3]), abort(); }

int main(void) {
  map = mmap(0, 4096, PROT_WRITE, MAP_SHARED, shm_open(getenv("SHM_ID"), O_RDWR, 0), 0);
  map[0] = 4;
  char word[4], script[64];
  uint64_t length;
  write(101, "HELO", 4);
  read(100, word, 4);
  while (read(100, word, 4) == 4 && read(100, &length, 8) == 8) {
    start_up();
    read(102, script, length);
    for (int index = 0; index < length; index++) (script[index] == 'a' ? alpha : script[index] == 'b' ? beta : crash)();
    write(101, "\0\0\0", 4);
  }
}
