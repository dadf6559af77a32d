/* Maps of more than 2^32 cells, and others that are so large that a CPU takes them differently. */
#define _DEFAULT_SOURCE
#define _DARWIN_C_SOURCE
#include <dungeon.h>
#include <sys/mman.h>

#include "check.h"
#include "oracle.h"

enum { SIDE = 65600 };

/* oracle.c wants it, for trials. */
void *room(size_t bytes, size_t alignment) { return aligned_alloc(alignment, bytes); }

/* Cell (i, j) is line[i + j], so every route meets the same values in the same order. */
static void overlapping_view(const dungeon_options *options) {
  static int32_t line[2 * SIDE - 1];
  int64_t expected = 1, hp = 0;
  for (size_t i = 2 * SIDE - 1; i-- > 0;) {
    line[i] = (int32_t)(i * 7919 % 100003) - 90000;
    expected = expected - line[i] > 1 ? expected - line[i] : 1;
  }
  const dungeon_map map = {line, SIDE, SIDE, 4, 4, 4};
  CHECK(expected > UINT32_MAX && dungeon_solve(&map, options, &hp) == DUNGEON_OK && hp == expected);
}

/* Zeroes, but for a barrier near each end. The second lies beyond byte 2^32. */
static void memory_map(const dungeon_options *options) {
  size_t side = SIDE;
  int8_t *cells = mmap(NULL, side * side, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANON | MAP_NORESERVE, -1, 0);
  if (cells == MAP_FAILED) {
    puts("skipped: a 4 GB memory map, which this system refuses");
    return;
  }
  for (size_t k = 0; k < 20; k++) {
    cells[k * side + 19 - k] = k == 3 ? -30 : -100;
    cells[(side - 1 - k) * side + side - 20 + k] = k == 11 ? -7 : -100;
  }
  const dungeon_map map = DUNGEON_MAP(cells, side, side);
  int64_t hp = 0;
  CHECK(dungeon_solve(&map, options, &hp) == DUNGEON_OK && hp == 38);
}

/* Packed maps of just over 80 MiB. Only in the last quarter do needs come down to 1, so the answer
 * depends both on the floor and on the long way to it. */
static void beyond_the_caches(const dungeon_options *options) {
  enum { CELLS = 21100000 };
  static const size_t widths[] = {300, 896, 897, 5001, 8192, 211000};
  int32_t *cells = malloc(CELLS * sizeof *cells);
  int64_t *need = malloc(CELLS * sizeof *need);
  CHECK(cells && need);
  uint32_t state = 1;
  for (size_t i = 0; i < CELLS; i++) {
    state = state * 1664525u + 1013904223u;
    cells[i] = (int32_t)(state >> 24) - (i < CELLS / 4 * 3 ? 250 : 150);
  }
  for (size_t w = 0; w < sizeof widths / sizeof *widths; w++) {
    const trial t = {.map = DUNGEON_MAP(cells, CELLS / widths[w], widths[w])};
    int64_t alone = 0, shared = 0;
    reference(&t, 0, 1, need);
    const int64_t floorless = *need;
    reference(&t, 0, 0, need);
    CHECK(*need > floorless);
    CHECK(dungeon_solve(&t.map, NULL, &alone) == DUNGEON_OK && alone == *need);
    CHECK(dungeon_solve(&t.map, options, &shared) == DUNGEON_OK && shared == *need);
  }
  free(cells);
  free(need);
}

int main(void) {
  dungeon_options options = DUNGEON_OPTIONS_INIT;
  options.threads = 4;
  overlapping_view(&options);
  beyond_the_caches(&options);
  if (SIZE_MAX > UINT32_MAX)
    memory_map(&options);
  else
    puts("skipped: a 4 GB memory map, on 32 bits");
  puts("huge maps passed");
  return 0;
}
