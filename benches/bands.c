/* Races the band calls against the loops that would replace them. Each takes a tall map a band at a
 * time, and carries one edge through it. */
#include <dungeon.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "baselines.h"
#include "bench.h"

typedef struct {
  const char *name;
  dungeon_status (*call)(const dungeon_map *, const dungeon_options *, int64_t *, size_t);
  void (*loop)(const puzzle *);
  size_t cell_size;
  int has_rules;
  int64_t first_value; /* of the edge, in every column */
} race;

static const race races[] = {
    {"band", dungeon_solve_band, band_int32, 4, 0, 1},
    {"int64", dungeon_solve_band, band_int64, 8, 0, 1},
    {"rules", dungeon_solve_band, band_rules, 1, 1, 1},
    {"reach", dungeon_reach_band, band_reach, 4, 0, 100000000},
};

/* The rows and columns of a band, and whether its map is too large for any cache. */
typedef struct {
  size_t rows, cols;
  int is_large;
} shape;

static const shape shapes[] = {
    {1, 8, 0},   {1, 150, 0},   {1, 1000, 0},  {2, 1000, 0}, {3, 1000, 0}, {4, 1000, 0},
    {8, 100, 0}, {8, 1000, 0},  {16, 1000, 0}, {12, 12, 0},  {16, 16, 0},  {100, 8, 0},
    {32, 32, 0}, {100, 100, 0}, {1, 300, 1},   {3, 150, 1},  {16, 1000, 1}};

/* Takes the `count` bands at `p.cells`, upwards for needs and downwards for reach. */
static void take_bands(const race *r, puzzle p, size_t count, int by_library) {
  ptrdiff_t size = (ptrdiff_t)r->cell_size;
  dungeon_map band = {p.cells, p.rows, p.cols, size * (ptrdiff_t)p.cols, size, r->cell_size};
  dungeon_options ruled = DUNGEON_OPTIONS_INIT;
  ruled.flags = DUNGEON_FLAG_WALLS, ruled.max_hp = p.max_hp;
  int64_t *edge = p.room;
  for (size_t j = 0; j < p.cols; j++) edge[j] = r->first_value;
  const char *top = p.cells;
  for (size_t k = 0; k < count; k++) {
    size_t index = r->call == dungeon_reach_band ? k : count - 1 - k;
    band.cells = p.cells = top + index * p.rows * p.cols * r->cell_size;
    if (by_library)
      r->call(&band, r->has_rules ? &ruled : NULL, edge, p.cols);
    else
      r->loop(&p);
  }
}

/* The loop's time over the library's. Cells are uniform in -125..25. Under rules, one in 33 is a
 * wall, but none in the last column, where it would close all that is above it. */
static double ratio(const race *r, shape s) {
  size_t rows = s.rows, cols = s.cols, least = s.is_large ? (128 << 20) / r->cell_size : 16384;
  size_t count = 1 + least / (rows * cols), len = count * rows * cols;
  void *cells = allocate(len * r->cell_size);
  uint64_t state = 1;
  for (size_t i = 0; i < len; i++) {
    int is_wall = r->has_rules && uniform(&state, 1, 33) == 1 && i % cols != cols - 1;
    set_cell(cells, r->cell_size, i, is_wall ? INT8_MIN : uniform(&state, -125, 25));
  }

  int64_t *edges[2] = {allocate(8 * cols), allocate(8 * cols)};
  double best[2] = {INFINITY, INFINITY};
  for (int turn = 0; turn < (s.is_large ? 6 : 400); turn++) {
    int who = turn % 2;
    puzzle p = {cells, rows, cols, 125 * (int64_t)(count * rows), edges[who], NULL};
    double start = now();
    take_bands(r, p, count, who);
    best[who] = fmin(best[who], now() - start);
  }
  for (size_t j = 0; j < cols; j++)
    if (edges[0][j] == BLOCKED) edges[0][j] = DUNGEON_NO_WAY;
  if (memcmp(edges[0], edges[1], 8 * cols) != 0) {
    fprintf(stderr, "bench: %s on %zu x %zu: the library and the loop disagree\n", r->name, rows,
            cols);
    exit(1);
  }
  free(cells), free(edges[0]), free(edges[1]);
  return best[0] / best[1];
}

void print_bands(void) {
  printf("%-24s", "x its own loop");
  for (size_t r = 0; r < sizeof races / sizeof *races; r++) printf("%7s", races[r].name);
  for (size_t s = 0; s < sizeof shapes / sizeof *shapes; s++) {
    printf("\n%7zu x %-7zu%-7s", shapes[s].rows, shapes[s].cols,
           shapes[s].is_large ? "memory" : "");
    for (size_t r = 0; r < sizeof races / sizeof *races; r++)
      printf("%7.2f", ratio(&races[r], shapes[s]));
  }
  printf("\n");
}
