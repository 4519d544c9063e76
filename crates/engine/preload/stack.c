// A library that is preloaded into every engine. When the engine dies of a fault, it writes the stack to standard
// error, in the form that sanitizers use. A handler that the engine has or installs later comes first.

#define _GNU_SOURCE
#include <link.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include <unwind.h>

enum { MAX_FRAMES = 64, STACK_REACH = 64 << 10 };

// The fault may be that the engine's own stack is full.
static char handler_stack[64 << 10];

struct frame {
  int number;
  uintptr_t address, offset;
  // Empty for the executable.
  const char *module;
};

static int find_module(struct dl_phdr_info *module, size_t size, void *data) {
  struct frame *frame = data;
  uintptr_t offset = frame->address - module->dlpi_addr;
  for (int index = 0; index < module->dlpi_phnum; index++) {
    const ElfW(Phdr) *segment = &module->dlpi_phdr[index];
    if (segment->p_type == PT_LOAD && offset - segment->p_vaddr < segment->p_memsz) {
      frame->module = module->dlpi_name;
      frame->offset = offset;
      return 1;
    }
  }
  return 0;
}

// The heap may be corrupt and a stream locked, so this uses neither.
static void write_frame(struct frame frame) {
  char line[1024];
  if (!dl_iterate_phdr(find_module, &frame)) frame.module = "unknown";
  int length = snprintf(line, sizeof line, "    #%d 0x%lx (%.900s+0x%lx)\n", frame.number, frame.address, frame.module,
                        frame.offset);
  (void)!write(STDERR_FILENO, line, length);
}

struct walk {
  int written;
  // A trap, like a call, leaves the address of the next instruction.
  int is_trap;
};

static _Unwind_Reason_Code visit(struct _Unwind_Context *context, void *data) {
  struct walk *walk = data;
  int was_interrupted;
  uintptr_t address = _Unwind_GetIPInfo(context, &was_interrupted);
  // What comes before the interrupted frame is the handler's.
  if (!address || (!walk->written && !was_interrupted)) return _URC_NO_REASON;
  write_frame((struct frame){.number = walk->written++, .address = address - (!was_interrupted || walk->is_trap)});
  return walk->written < MAX_FRAMES ? _URC_NO_REASON : _URC_END_OF_STACK;
}

// For a signal handler. The breakpoints' library calls it too, as it owns SIGTRAP.
__attribute__((visibility("default"))) void espalier_write_stack(int number) {
  _Unwind_Backtrace(visit, &(struct walk){.is_trap = number == SIGTRAP});
}

static void on_fault(int number, siginfo_t *fault, void *context) {
  static const char overflow[] = "\nFatal stack-overflow\n";
  intptr_t distance = (intptr_t)fault->si_addr - ((ucontext_t *)context)->uc_mcontext.gregs[REG_RSP];
  if (number == SIGSEGV && fault->si_code > 0 && labs(distance) < STACK_REACH)
    (void)!write(STDERR_FILENO, overflow, sizeof overflow - 1);
  espalier_write_stack(number);
  signal(number, SIG_DFL);
  raise(number);
}

__attribute__((constructor)) static void watch_for_faults(void) {
  static const int faults[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP};
  stack_t stack;
  if (!sigaltstack(NULL, &stack) && stack.ss_flags & SS_DISABLE)
    sigaltstack(&(stack_t){.ss_sp = handler_stack, .ss_size = sizeof handler_stack}, NULL);
  for (size_t index = 0; index < sizeof faults / sizeof *faults; index++) {
    struct sigaction action;
    if (sigaction(faults[index], NULL, &action) || action.sa_handler != SIG_DFL) continue;
    action = (struct sigaction){.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    sigaction(faults[index], &action, NULL);
  }
}
