// usage: probe ACTION [TARGET]    Tries one thing to a target that the test has set up. Exits with 0 if it worked.

#define _GNU_SOURCE
#include <arpa/inet.h>
#include <fcntl.h>
#include <linux/capability.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <unistd.h>

static int connects_to_port(int type, int port) {
  struct sockaddr_in address = {AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}};
  return connect(socket(AF_INET, type, 0), (struct sockaddr *)&address, sizeof address) == 0;
}

static int connects_to_path(const char *path) {
  struct sockaddr_un address = {AF_UNIX};
  strncpy(address.sun_path, path, sizeof address.sun_path - 1);
  return connect(socket(AF_UNIX, SOCK_STREAM, 0), (struct sockaddr *)&address, sizeof address) == 0;
}

static void *finds_its_stack(void *unused) {
  pthread_attr_t attributes;
  return pthread_getattr_np(pthread_self(), &attributes) == 0 ? "found" : NULL;
}

static int runs_a_thread(void) {
  pthread_t thread;
  void *result = NULL;
  return pthread_create(&thread, NULL, finds_its_stack, NULL) == 0 && pthread_join(thread, &result) == 0 && result;
}

static int has_no_capabilities(void) {
  struct __user_cap_header_struct header = {_LINUX_CAPABILITY_VERSION_3};
  struct __user_cap_data_struct sets[2];
  return syscall(SYS_capget, &header, sets) == 0 && !sets[0].permitted && !sets[1].permitted;
}

// Says that it is ready, with its process id, and never ends.
static int holds(size_t megabytes) {
  char *memory = mmap(NULL, (megabytes << 20) + 1, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  memset(memory, 1, megabytes << 20);
  dprintf(STDOUT_FILENO, "%d\n", getpid());
  for (;;) pause();
}

#define ACTION(name, worked) \
  if (strcmp(argv[1], name) == 0) return !(worked)

int main(int argc, char **argv) {
  const char *target = argc > 2 ? argv[2] : "";
  int number = atoi(target);
  struct rlimit limit;
  char ring_parameters[120] = {0};

  ACTION("read", open(target, O_RDONLY) >= 0);
  ACTION("write", open(target, O_WRONLY) >= 0);
  ACTION("create", open(target, O_WRONLY | O_CREAT, 0600) >= 0);
  ACTION("truncate", truncate(target, 0) == 0 || open(target, O_RDONLY | O_TRUNC) >= 0);
  ACTION("remove", unlink(target) == 0);
  ACTION("mkdir", mkdir(target, 0700) == 0);
  ACTION("chmod", chmod(target, 0700) == 0 || fchmod(open(target, O_RDONLY), 0700) == 0);
  ACTION("touch", utimensat(AT_FDCWD, target, NULL, 0) == 0);
  ACTION("tcp", connects_to_port(SOCK_STREAM, number));
  ACTION("udp", connects_to_port(SOCK_DGRAM, number));
  ACTION("unix", connects_to_path(target));
  ACTION("signal", kill(number, SIGCONT) == 0 || syscall(SYS_tgkill, number, number, SIGCONT) == 0);
  ACTION("trace", ptrace(PTRACE_TRACEME, 0, 0, 0) == 0 || ptrace(PTRACE_SEIZE, number, 0, 0) == 0);
  ACTION("limit", prlimit(number, RLIMIT_NOFILE, NULL, &limit) == 0);
  ACTION("fork", fork() >= 0);
  ACTION("outlive", prctl(PR_SET_PDEATHSIG, 0) == 0);
  ACTION("io_uring", syscall(SYS_io_uring_setup, 1, ring_parameters) >= 0);
  ACTION("descriptor", fcntl(number, F_GETFD) >= 0);
  ACTION("stack", finds_its_stack(NULL));
  ACTION("thread", runs_a_thread());
  ACTION("raise", raise(SIGCONT) == 0);
  ACTION("no-capabilities", has_no_capabilities());
  ACTION("no-core", getrlimit(RLIMIT_CORE, &limit) == 0 && limit.rlim_max <= 1);
  ACTION("own-group", getpgrp() == getpid());
  ACTION("environment", environ[0] && strcmp(environ[0], target) == 0 && !environ[1]);
  ACTION("hold", holds(number));
  abort();
}
