// One-shot breakpoints. A block that is hit gets its first byte back and runs at full speed from then on.
// When the next window opens it is armed again, unless it has been muted or has turned out to be noise.

#include "preload.h"

#include <link.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <time.h>
#include <ucontext.h>
#include <unistd.h>

enum { TABLE = 104, INT3 = 0xcc };

// A block that is hit this often outside a window, and never inside one meanwhile, stays unarmed.
enum { STRIKES_OF_NOISE = 16 };

// In place of its strikes: the fuzzer has asked for this block, however often the harness runs it.
enum { PINNED = 0xfe };

// A trap in cold code costs more than the warm one that is measured.
enum { TRAP_MARGIN = 3 };

// Shared with `src/breakpoints.rs`, which explains each field.
static struct table {
  uint64_t log_length, clock_start, overhead;
  uint32_t count, generation;
  uint32_t addresses[];
} *table;
static uint32_t *hit_log;
static uint8_t *strikes;

static uint32_t count;
static uint8_t *base, *originals, *armed;

// A ring of the blocks that have been disarmed, each plus one. Any thread adds to it, and `open_window` takes.
static uint32_t *disarmed;
static uint64_t disarmed_added, disarmed_taken;

static __thread __attribute__((tls_model("initial-exec"))) bool in_window;
static volatile bool calibrating;
static uint64_t trap_nanos = UINT64_MAX;

void require(bool condition, const char *what) {
  if (condition) return;
  dprintf(STDERR_FILENO, "espalier: cannot %s\n", what);
  _exit(2);
}

static uint64_t now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec * 1000000000ull + time.tv_nsec;
}

static bool is_wanted(uint32_t block) { return strikes[block] < STRIKES_OF_NOISE || strikes[block] == PINNED; }

static void arm(uint32_t block) {
  if (!is_wanted(block) || armed[block]) return;
  uint8_t *code = base + table->addresses[block];
  if (*code != INT3) originals[block] = *code;
  __atomic_store_n(&armed[block], true, __ATOMIC_SEQ_CST);
  *code = INT3;
}

void open_window(void) {
  static uint32_t generation;
  uint64_t started = now();
  for (uint32_t entry; (entry = __atomic_exchange_n(&disarmed[disarmed_taken % count], 0, __ATOMIC_SEQ_CST));) {
    disarmed_taken++;
    arm(entry - 1);
  }
  if (generation != table->generation) {
    generation = table->generation;
    for (uint32_t block = 0; block < count; block++) arm(block);
  }
  uint64_t spent = now() - started;
  table->overhead += spent;
  table->clock_start = (table->clock_start ?: started) + spent;
  in_window = true;
}

void close_window(void) { in_window = false; }

bool is_window_open(void) { return in_window; }

static void record(uint32_t block) {
  table->overhead += trap_nanos;
  if (table->clock_start) table->clock_start += TRAP_MARGIN * trap_nanos;
  if (!is_wanted(block)) return;
  if (strikes[block] != PINNED) strikes[block] = in_window ? 0 : strikes[block] + 1;
  if (in_window && table->log_length < count) hit_log[table->log_length++] = block;
}

// Returns `count` for an address that is not a block's.
static uint32_t find_block(uint64_t address) {
  uint32_t low = 0, high = count;
  while (low < high) {
    uint32_t middle = low + (high - low) / 2;
    if (table->addresses[middle] < address) low = middle + 1;
    else high = middle;
  }
  return low < count && table->addresses[low] == address ? low : count;
}

static void on_trap(int signal, siginfo_t *info, void *context) {
  if (calibrating) return;
  // A shell that speaks REPRL itself knows nothing of windows, so the fuzzer opens them.
  if (info->si_code == SI_USER && info->si_pid == getppid()) return open_window();

  greg_t *next = &((ucontext_t *)context)->uc_mcontext.gregs[REG_RIP];
  uint8_t *code = (uint8_t *)*next - 1;
  uint32_t block = find_block(code - base);
  if (info->si_code != SI_KERNEL || block == count) return die_of_trap();
  *next -= 1;
  *code = originals[block];
  // Two threads can meet one breakpoint.
  if (!__atomic_exchange_n(&armed[block], false, __ATOMIC_SEQ_CST)) return;
  record(block);
  __atomic_store_n(&disarmed[__atomic_fetch_add(&disarmed_added, 1, __ATOMIC_SEQ_CST) % count], block + 1,
                   __ATOMIC_SEQ_CST);
}

static void measure_trap(void) {
  calibrating = true;
  for (int round = 0; round < 16; round++) {
    uint64_t started = now();
    __asm__ volatile("int3");
    uint64_t spent = now() - started;
    if (spent < trap_nanos) trap_nanos = spent;
  }
  calibrating = false;
}

// The mapping is private, so what is written to it never reaches the file.
static int unlock_code(struct dl_phdr_info *module, size_t size, void *name) {
  if (strcmp(module->dlpi_name, name)) return 0;
  base = (uint8_t *)module->dlpi_addr;
  for (const ElfW(Phdr) *segment = module->dlpi_phdr; segment < module->dlpi_phdr + module->dlpi_phnum; segment++) {
    if (segment->p_type != PT_LOAD || !(segment->p_flags & PF_X)) continue;
    size_t slack = segment->p_vaddr % getpagesize();
    int failed = mprotect(base + segment->p_vaddr - slack, segment->p_memsz + slack, PROT_READ | PROT_WRITE | PROT_EXEC);
    require(!failed, "make the engine's code writable in memory");
  }
  return 1;
}

__attribute__((constructor)) static void attach(void) {
  struct stat file;
  require(!fstat(TABLE, &file), "find the table of blocks");
  table = mmap(NULL, file.st_size, PROT_READ | PROT_WRITE, MAP_SHARED, TABLE, 0);
  require(table != MAP_FAILED, "map the table of blocks");
  count = table->count;
  hit_log = table->addresses + count;
  strikes = (uint8_t *)(hit_log + count);

  disarmed = calloc(count, sizeof *disarmed);
  originals = calloc(count, 1);
  armed = calloc(count, 1);
  require(disarmed && originals && armed, "allocate memory");
  require(dl_iterate_phdr(unlock_code, getenv("ESPALIER_LIBRARY") ?: ""), "find the engine's library in its process");
  claim_traps(on_trap);
  measure_trap();
}
