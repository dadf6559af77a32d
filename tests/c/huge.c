/* Maps of more than 2^32 cells, and others that are so large that a CPU takes them differently. */
#define _DEFAULT_SOURCE
#define _DARWIN_C_SOURCE
#include <dungeon.h>
#include <sys/mman.h>

#include "check.h"

enum { SIDE = 65600 };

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

static int64_t rolling_row(const int32_t *cells, size_t rows, size_t cols) {
  int64_t *row = malloc(cols * sizeof *row), need = 0;
  CHECK(row);
  for (size_t j = 0; j < cols; j++) row[j] = j + 1 < cols ? INT32_MAX : 1;
  for (size_t i = rows; i-- > 0;) {
    need = INT32_MAX;
    for (size_t j = cols; j-- > 0;) {
      need = (row[j] < need ? row[j] : need) - cells[i * cols + j];
      row[j] = need = need < 1 ? 1 : need;
    }
  }
  free(row);
  return need;
}

/* Packed maps of just over 80 MiB. Gains only in the last quarter bring the needs there down to 1,
 * so the answer depends both on the floor and on the long way to it. */
static void beyond_the_caches(const dungeon_options *options) {
  enum { CELLS = 21100000 };
  static const size_t widths[] = {300, 896, 897, 5001, 8192, 211000};
  int32_t *cells = malloc(CELLS * sizeof *cells);
  CHECK(cells);
  uint32_t state = 1;
  for (size_t i = 0; i < CELLS; i++) {
    state = state * 1664525u + 1013904223u;
    cells[i] = (int32_t)(state >> 24) - (i < CELLS / 4 * 3 ? 250 : 150);
  }
  for (size_t w = 0; w < sizeof widths / sizeof *widths; w++) {
    const size_t cols = widths[w], rows = CELLS / cols;
    const dungeon_map map = DUNGEON_MAP(cells, rows, cols);
    int64_t expected = rolling_row(cells, rows, cols), alone = 0, shared = 0;
    CHECK(dungeon_solve(&map, NULL, &alone) == DUNGEON_OK && alone == expected);
    CHECK(dungeon_solve(&map, options, &shared) == DUNGEON_OK && shared == expected);
  }
  free(cells);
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
