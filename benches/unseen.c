/* Finds branches on the cells, which the races can hide, as a CPU may learn their maps by heart.
 * It times each call on many small maps, once each and then over and over. */
#include <dungeon.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "bench.h"

enum call { SOLVE, TABLE, ROUTE, REACH, BAND, REACH_BAND, CALLS };
static const char *const names[CALLS] = {"solve", "table", "route", "reach", "band", "reach_band"};

enum { CELLS = 1 << 19, LARGEST = 256, REPEATS = 32, MAX_HP = 400 };

static dungeon_status take(enum call call, const dungeon_map *map, const dungeon_options *options) {
  static int64_t values[LARGEST];
  static char moves[LARGEST];
  if (call == BAND || call == REACH_BAND)
    for (size_t j = 0; j < map->cols; j++) values[j] = call == BAND ? 1 : MAX_HP;
  switch (call) {
    case SOLVE: return dungeon_solve(map, options, values);
    case TABLE: return dungeon_table(map, options, values, LARGEST);
    case ROUTE: return dungeon_route(map, options, moves, LARGEST, values);
    case REACH: return dungeon_reach(map, options, MAX_HP, values, LARGEST);
    case BAND: return dungeon_solve_band(map, options, values, LARGEST);
    default: return dungeon_reach_band(map, options, values, LARGEST);
  }
}

/* The time of a call on a new map, over that on one which has just been solved. */
static double ratio(enum call call, dungeon_map map, const dungeon_options *options) {
  const int32_t *cells = map.cells;
  size_t len = map.rows * map.cols;
  double best[2] = {INFINITY, INFINITY};
  for (int turn = 0; turn < 8; turn++) {
    int who = turn % 2, repeats = who ? REPEATS : 1;
    double start = now();
    for (size_t at = 0; at + len <= CELLS; at += len) {
      map.cells = cells + at;
      for (int i = 0; i < repeats; i++) {
        dungeon_status status = take(call, &map, options);
        if (status == DUNGEON_OK || status == DUNGEON_ERR_NO_ROUTE) continue;
        fprintf(stderr, "bench: %s: %s\n", names[call], dungeon_status_message(status));
        exit(1);
      }
    }
    best[who] = fmin(best[who], (now() - start) / repeats);
  }
  return best[0] / best[1];
}

/* Cells are uniform in -50..50, so routes often turn, and HP often meets the cap. */
void print_unseen(void) {
  static const size_t sides[][2] = {{3, 3}, {8, 8}, {10, 10}, {16, 16}, {1, 200}, {4, 36}};
  int32_t *cells = allocate(CELLS * sizeof *cells);
  uint64_t state = 1;
  for (size_t i = 0; i < CELLS; i++) cells[i] = uniform(&state, -50, 50);
  dungeon_options capped = DUNGEON_OPTIONS_INIT;
  capped.max_hp = MAX_HP;

  printf("%-21s", "x a repeated map");
  for (enum call call = 0; call < CALLS; call++) printf("%11s", names[call]);
  for (size_t s = 0; s < sizeof sides / sizeof *sides; s++)
    for (int has_cap = 0; has_cap < 2; has_cap++) {
      dungeon_map map = DUNGEON_MAP(cells, sides[s][0], sides[s][1]);
      printf("\n%7zu x %-7zu%-4s", map.rows, map.cols, has_cap ? "cap" : "");
      for (enum call call = 0; call < CALLS; call++)
        printf("%11.2f", ratio(call, map, has_cap ? &capped : NULL));
    }
  printf("\n");
  free(cells);
}
