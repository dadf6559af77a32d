/* Races each call against the loop that would replace it, on shapes from 3 x 3 up.
 *
 * Small maps come many at a time, which is more than most branch predictors can learn by heart. */
#include <dungeon.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "baselines.h"
#include "bench.h"

enum call { MIN_HP, SOLVE, GAIN, TABLE, ROUTE, BATCH };

typedef struct {
  const char *name;
  enum call call;
  int64_t (*loop)(const puzzle *);
  size_t cell_size;
  int32_t scale; /* of the cells */
  int has_walls, has_cap;
} race;

static const race races[] = {
    {"min_hp", MIN_HP, rolling_int32, 4, 1, 0, 0},    {"int16", SOLVE, rolling_int16, 2, 1, 0, 0},
    {"int64", SOLVE, rolling_int64, 8, 1, 0, 0},      {"rules", SOLVE, rolling_rules, 1, 1, 1, 1},
    {"large", SOLVE, rolling_walls, 4, 800000, 1, 0}, {"gain", GAIN, rolling_gain, 4, 1, 0, 0},
    {"table", TABLE, table_loop, 4, 1, 0, 0},         {"route", ROUTE, route_loop, 4, 1, 0, 0},
    {"batch", BATCH, rolling_int32, 4, 1, 0, 0},
};
enum { RACES = sizeof races / sizeof *races };

static const size_t shapes[][2] = {
    {3, 3},       {5, 5},         {8, 8},        {12, 12},     {16, 16},     {24, 24},
    {32, 32},     {50, 50},       {100, 100},    {200, 200},   {1000, 1000}, {1024, 1024},
    {4096, 4096}, {10000, 10000}, {100000, 100}, {100000, 10}, {10, 100000}, {1, 100000}};
enum { SHAPES = sizeof shapes / sizeof *shapes };

/* Each contender solves `count` maps from `p.cells` on, and returns the sum of the answers. */
#define SUM_OVER_MAPS(statement)                                                \
  for (size_t m = 0; m < count; m++, p.cells = (const char *)p.cells + bytes) { \
    int64_t answer = BLOCKED;                                                   \
    statement;                                                                  \
    sum += (uint64_t)answer;                                                    \
  }

static uint64_t by_loop(const race *r, puzzle p, size_t count) {
  size_t bytes = p.rows * p.cols * r->cell_size;
  uint64_t sum = 0;
  SUM_OVER_MAPS(answer = r->loop(&p));
  return sum;
}

static uint64_t by_library(const race *r, puzzle p, size_t count) {
  size_t len = p.rows * p.cols, bytes = len * r->cell_size;
  ptrdiff_t size = (ptrdiff_t)r->cell_size;
  dungeon_map map = {p.cells, p.rows, p.cols, size * (ptrdiff_t)p.cols, size, r->cell_size};
  dungeon_options ruled = DUNGEON_OPTIONS_INIT;
  ruled.flags = DUNGEON_FLAG_WALLS, ruled.max_hp = p.max_hp;
  const dungeon_options *options = r->has_walls ? &ruled : NULL;
  int64_t *needs = p.room;
  int32_t hp = 0;
  uint64_t sum = 0;
#define MAP (map.cells = p.cells, &map)
  switch (r->call) {
    case MIN_HP: SUM_OVER_MAPS(dungeon_min_hp(p.cells, p.rows, p.cols, &hp); answer = hp) break;
    case SOLVE: SUM_OVER_MAPS(dungeon_solve(MAP, options, &answer)) break;
    case GAIN: SUM_OVER_MAPS(dungeon_max_gain(MAP, options, &answer)) break;
    case TABLE: SUM_OVER_MAPS(dungeon_table(MAP, options, needs, len); answer = *needs) break;
    case ROUTE: SUM_OVER_MAPS(dungeon_route(MAP, options, p.moves, p.rows + p.cols, &answer)) break;
    case BATCH:
      dungeon_solve_batch(&map, count, (ptrdiff_t)bytes, options, needs);
      SUM_OVER_MAPS(answer = needs[m])
  }
  return sum;
}

/* FEW are one cell in 33. They spare the last row and column, as they would else block every long
 * map, and the library would stop early. MANY are one in three, and lie anywhere. */
enum walls { NONE, FEW, MANY };

/* Cells are uniform in -125..25. */
static void *make_cells(const race *r, size_t len, size_t rows, size_t cols, enum walls walls) {
  void *cells = allocate(len * r->cell_size);
  uint64_t state = 1;
  for (size_t i = 0; i < len; i++) {
    int32_t cell = uniform(&state, -125, 25) * r->scale;
    int is_wall = walls != NONE && uniform(&state, 1, walls == FEW ? 33 : 3) == 1;
    if (is_wall && (walls == MANY || (i % cols != cols - 1 && i / cols % rows != rows - 1)))
      cell = r->cell_size == 1 ? INT8_MIN : INT32_MIN;
    set_cell(cells, r->cell_size, i, cell);
  }
  return cells;
}

/* The loop's time over the library's. */
static double ratio(const race *r, size_t rows, size_t cols, enum walls walls) {
  size_t count = 1 + 16384 / (rows * cols), len = count * rows * cols, repeats = 1 + 200000 / len;
  void *cells = make_cells(r, len, rows, cols, walls);
  size_t values = r->call == TABLE || r->call == ROUTE ? len : cols + count;
  puzzle p = {cells, rows, cols, 0, allocate(8 * values), allocate(rows + cols)};
  if (r->has_cap) p.max_hp = 60 * (int64_t)(rows + cols);

  double best[2] = {INFINITY, INFINITY};
  uint64_t sums[2];
  for (int turn = 0; turn < (len > 5000000 ? 8 : 100); turn++) {
    int who = turn % 2;
    double start = now();
    for (size_t i = 0; i < repeats; i++) sums[who] = (who ? by_library : by_loop)(r, p, count);
    best[who] = fmin(best[who], now() - start);
  }
  if (sums[0] != sums[1]) {
    fprintf(stderr, "bench: %s on %zu x %zu: the library and the loop disagree\n", r->name, rows,
            cols);
    exit(1);
  }
  free(cells), free(p.room), free(p.moves);
  return best[0] / best[1];
}

void print_races(void) {
  double logs = 0;
  printf("%-17s", "x its own loop");
  for (int r = 0; r < RACES; r++) printf("%7s", races[r].name);
  for (int s = 0; s < SHAPES; s++) {
    printf("\n%7zu x %-7zu", shapes[s][0], shapes[s][1]);
    for (int r = 0; r < RACES; r++) {
      size_t rows = shapes[s][0], cols = shapes[s][1];
      int has_walls = races[r].has_walls && rows >= 8 && cols >= 8;
      double figure = ratio(&races[r], rows, cols, has_walls ? FEW : NONE);
      logs += log(figure);
      printf("%7.2f", figure);
      fflush(stdout);
    }
  }
  printf("\ngeometric mean: %.2f\n", exp(logs / (RACES * SHAPES)));
}

void print_blocked(void) {
  static const size_t sides[][2] = {{12, 12}, {32, 32},  {100, 100},   {1000, 1000}, {1, 50},
                                    {1, 150}, {5, 4000}, {10, 100000}, {100000, 10}, {1, 100000}};
  printf("%-17s", "many walls");
  for (int r = 0; r < RACES; r++)
    if (races[r].has_walls) printf("%9s", races[r].name);
  for (size_t s = 0; s < sizeof sides / sizeof *sides; s++) {
    printf("\n%7zu x %-7zu", sides[s][0], sides[s][1]);
    for (int r = 0; r < RACES; r++)
      if (races[r].has_walls) printf("%9.2f", ratio(&races[r], sides[s][0], sides[s][1], MANY));
  }
  printf("\n");
}
