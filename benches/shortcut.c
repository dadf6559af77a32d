/* Times dungeon_solve on maps where it may prove the answer without reading every cell.
 *
 * Each figure is over many maps, the unsettled ones included. The contenders take turns on a map,
 * so each finds in the cache what a pass over the whole map has left there. */
#include <dungeon.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "baselines.h"
#include "bench.h"

enum trick { NONE, WALLS, RUINOUS_EXIT, DEADLY_DIAGONAL, HARSH_ENTRANCE };
enum { RUIN = -100000000 };

typedef struct {
  const char *name;
  int32_t high; /* cells are uniform in -1000..high */
  enum trick trick;
} kind;

static const kind kinds[] = {
    {"-1000..1000", 1000, NONE},
    {"-1000..700", 700, NONE},
    {"5% walls", 1000, WALLS},
    {"-1000..200", 200, NONE},
    {"ruinous exit", 1000, RUINOUS_EXIT},
    {"deadly diagonal", 1000, DEADLY_DIAGONAL},
    {"harsh entrance", 1000, HARSH_ENTRANCE},
};

static void generate(const kind *k, int32_t *cells, size_t side, uint64_t *state) {
  for (size_t row = 0; row < side; row++) {
    for (size_t col = 0; col < side; col++) {
      int is_harsh = k->trick == HARSH_ENTRANCE && row < side / 8 && col < side / 8;
      int32_t cell = uniform(state, -1000, is_harsh ? 200 : k->high);
      int is_end = row + col < 4 || row + col > 2 * side - 6;
      if (k->trick == WALLS && !is_end && uniform(state, 1, 20) == 1) cell = INT32_MIN;
      if (k->trick == DEADLY_DIAGONAL && row + col == side - 1) cell = RUIN;
      cells[row * side + col] = cell;
    }
  }
  if (k->trick == RUINOUS_EXIT) cells[side * side - 1] = RUIN;
}

/* A band takes no shortcut, so it shows what a map takes if it is read whole. */
enum { LOOP, SOLVE, BAND, CONTENDERS };

/* On some CPUs vector code starts slowly after a scalar loop, so neither call always follows it. */
static const int turns[2 * CONTENDERS] = {LOOP, SOLVE, BAND, LOOP, BAND, SOLVE};

static int64_t answer(int who, const puzzle *p, int has_walls) {
  if (who == LOOP) return (has_walls ? rolling_walls : rolling_int32)(p);
  const dungeon_map map = DUNGEON_MAP((const int32_t *)p->cells, p->rows, p->cols);
  dungeon_options options = DUNGEON_OPTIONS_INIT;
  options.flags = has_walls ? DUNGEON_FLAG_WALLS : 0;
  int64_t *edge = p->room, hp = DUNGEON_NO_WAY;
  if (who == SOLVE) {
    dungeon_solve(&map, &options, &hp);
  } else {
    for (size_t col = 0; col < p->cols; col++) edge[col] = col + 1 < p->cols ? DUNGEON_NO_WAY : 1;
    if (dungeon_solve_band(&map, &options, edge, p->cols) == DUNGEON_OK) hp = edge[0];
  }
  return hp == DUNGEON_NO_WAY ? BLOCKED : hp;
}

static void measure(const kind *k, size_t side, size_t maps) {
  int32_t *cells = allocate(4 * side * side);
  const puzzle p = {cells, side, side, 0, allocate(8 * side), NULL};
  double totals[CONTENDERS] = {0};
  size_t settled = 0;
  uint64_t state = 1;
  for (size_t m = 0; m < maps; m++) {
    generate(k, cells, side, &state);
    double best[CONTENDERS] = {INFINITY, INFINITY, INFINITY};
    int64_t answers[CONTENDERS];
    for (int turn = 0; turn < 4 * CONTENDERS; turn++) {
      int who = turns[turn % (2 * CONTENDERS)];
      double start = now();
      answers[who] = answer(who, &p, k->trick == WALLS);
      best[who] = fmin(best[who], now() - start);
    }
    if (answers[SOLVE] != answers[LOOP] || answers[BAND] != answers[LOOP]) {
      fprintf(stderr, "bench: %s: the library and the loop disagree\n", k->name);
      exit(1);
    }
    for (int who = 0; who < CONTENDERS; who++) totals[who] += best[who];
    settled += best[SOLVE] < best[BAND] / 2;
  }
  printf("%-16s %5zu %5zu %8.0f%% %14.1f %13.2f\n", k->name, side, maps,
         100.0 * (double)settled / (double)maps, totals[LOOP] / totals[SOLVE],
         totals[BAND] / totals[SOLVE]);
  fflush(stdout);
  free(cells), free(p.room);
}

void print_shortcut(void) {
  printf("%-16s %5s %5s %9s %14s %13s\n", "shortcut", "side", "maps", "settled", "x rolling row",
         "x whole band");
  for (size_t k = 0; k < sizeof kinds / sizeof *kinds; k++)
    measure(&kinds[k], 200, 2000), measure(&kinds[k], 1000, 100), measure(&kinds[k], 4000, 12);
}
