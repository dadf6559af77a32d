/* Random trials on every back end. Builds for a host, or freestanding for a board. */
#include "oracle.h"

#if __STDC_HOSTED__
#include <stdio.h>
static void say(const char *text) { fputs(text, stdout); }
#else
#include "board.h"
#endif

#ifdef SMALL_RAM
enum { ROWS = 12, COLS = 12, MAPS = 2, ARENA = 9 << 10 };
#elif defined(NO_HEAP)
enum { ROWS = 60, COLS = 120, MAPS = 3, ARENA = 1 << 19 };
#else
enum { ROWS = 90, COLS = 200, MAPS = 20, ARENA = 1 << 20 };
#endif
#ifndef TRIALS
#define TRIALS 400
#endif

static int64_t arena[ARENA / 8];
static size_t used;

void *room(size_t bytes, size_t alignment) {
  size_t start = (used + alignment - 1) / alignment * alignment;
  used = start + bytes;
  if (used > ARENA) __builtin_trap();
  return (char *)arena + start;
}

int main(void) {
  static const char *const names[] = {"auto", "scalar", "avx2", "avx512", "neon"};
  for (uint32_t backend = DUNGEON_BACKEND_SCALAR; backend <= DUNGEON_BACKEND_NEON; backend++) {
    for (int n = 0; n < TRIALS && has_backend(backend); n++) {
      used = 0;
      trial t = any_trial(pseudo_random, n % 2 ? ROWS : 12, n % 4 ? COLS : 12, MAPS);
      t.options.backend = backend;
#ifdef NO_HEAP
      t.use_workspace = 1;
#endif
      const char *wrong = run_trial(&t);
      if (wrong) {
        say("FAILED: "), say(wrong), say(" on "), say(names[backend]), say("\n");
        return 1;
      }
    }
    say(has_backend(backend) ? "trials passed: " : "trials skipped: "), say(names[backend]),
        say("\n");
  }
  return 0;
}
