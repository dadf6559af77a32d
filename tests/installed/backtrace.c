/* A fault inside the library must unwind to its caller, as it does in a debugger or a profiler. */
#define _DEFAULT_SOURCE
#include <dungeon.h>
#include <execinfo.h>
#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

#include "../c/check.h"

static void *above_main;

static void on_fault(int signal) {
  void *frames[64];
  for (int count = backtrace(frames, 64); count-- > 0;)
    if (frames[count] == above_main) _exit(0);
  _exit(signal);
}

int main(void) {
  int32_t hp;
  void *frames[1], *unreadable = mmap(NULL, 1 << 20, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  /* The first backtrace loads the unwinder, which a handler could not do. */
  CHECK(unreadable != MAP_FAILED && backtrace(frames, 1) == 1);
  above_main = __builtin_return_address(0);
  signal(SIGSEGV, on_fault);
  dungeon_min_hp(unreadable, 50, 500, &hp);
  return 1;
}
