// Keeps SIGTRAP ours. A thread that meets a breakpoint while it blocks the signal would kill the process.

#include "preload.h"

#include <stddef.h>

// Engines run code on small or nearly full stacks.
static char handler_stack[64 << 10];

void claim_traps(void (*handler)(int, siginfo_t *, void *)) {
  stack_t stack = {.ss_sp = handler_stack, .ss_size = sizeof handler_stack};
  struct sigaction action = {.sa_sigaction = handler, .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART};
  sigfillset(&action.sa_mask);
  require(!sigaltstack(&stack, NULL) && !NEXT(sigaction)(SIGTRAP, &action, NULL), "handle SIGTRAP");
}

// From `stack.c`.
__attribute__((weak, visibility("default"))) void espalier_write_stack(int number);

void die_of_trap(void) {
  if (espalier_write_stack) espalier_write_stack(SIGTRAP);
  NEXT(sigaction)(SIGTRAP, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
  raise(SIGTRAP);
}

static const sigset_t *without_trap(const sigset_t *signals, sigset_t *copy) {
  if (!signals) return NULL;
  *copy = *signals;
  sigdelset(copy, SIGTRAP);
  return copy;
}

INTERPOSED int sigaction(int signal, const struct sigaction *action, struct sigaction *previous) {
  if (!action || signal == SIGTRAP) return NEXT(sigaction)(signal, NULL, previous);
  struct sigaction copy = *action;
  sigdelset(&copy.sa_mask, SIGTRAP);
  return NEXT(sigaction)(signal, &copy, previous);
}

INTERPOSED int pthread_sigmask(int how, const sigset_t *signals, sigset_t *previous) {
  return NEXT(pthread_sigmask)(how, without_trap(signals, &(sigset_t){0}), previous);
}

INTERPOSED int sigprocmask(int how, const sigset_t *signals, sigset_t *previous) {
  return NEXT(sigprocmask)(how, without_trap(signals, &(sigset_t){0}), previous);
}
