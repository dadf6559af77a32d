/* Life in someone else's process: small stacks, many callers at once, and a forked child. */
#define _DEFAULT_SOURCE
#include <limits.h>
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

#include "deepest.h"

enum { CALLERS = 8, STACK = 32 << 10 };

static void check_stack(void) {
  static _Alignas(4096) unsigned char stack[1 << 18];
  pthread_attr_t attributes;
  pthread_t thread;
  unsigned char *top, *low = stack;
  memset(stack, PAINT, sizeof stack);
  CHECK(!pthread_attr_init(&attributes) &&
        !pthread_attr_setstack(&attributes, stack, sizeof stack));
  CHECK(!pthread_create(&thread, &attributes, mark_and_call, &top) && !pthread_join(thread, NULL));
  while (*low == PAINT) low++;
  printf("peak stack: %zu bytes\n", (size_t)(top - low));
  CHECK(top - low <= PROMISED_STACK);
}

/* With an argument it leaves out the measurement, which reads a dead stack. */
int main(int argc, char **argv) {
  (void)argv;
  pthread_attr_t small;
  pthread_t callers[CALLERS];
  int count = argc > 1 ? 2 : CALLERS;
  CHECK(pthread_attr_init(&small) == 0);
  if (pthread_attr_setstacksize(&small, STACK))
    puts("skipped: a 32 KiB stack, which this system does not allow");
  for (int i = 0; i < count; i++) CHECK(pthread_create(&callers[i], &small, every_call, NULL) == 0);
  for (int i = 0; i < count; i++) CHECK(pthread_join(callers[i], NULL) == 0);

  int status;
  fflush(stdout);
  pid_t child = fork();
  if (child == 0) every_call(NULL), _exit(0);
  CHECK(child > 0 && waitpid(child, &status, 0) == child && status == 0);

  if (argc == 1) {
    check_stack();
#if defined(__x86_64__) || defined(__i386__)
    if (__builtin_cpu_supports("avx512f")) chosen_backend = DUNGEON_BACKEND_AVX512, check_stack();
#endif
  }
  puts("hosts passed");
  return 0;
}
