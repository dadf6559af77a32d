/* A call on a board, between two calls of `mark`. benches/firmware.sh counts the instructions.
 * It is compiled once for each CASE, so that the flash of each can be told. */
#include <dungeon.h>

enum { WALL = INT8_MIN, CAP = 30000 };

static union {
  int32_t wide[SIDE * SIDE];
  int8_t narrow[SIDE * SIDE];
} cells;
static char workspace[DUNGEON_ROUTE_WORKSPACE_SIZE(SIDE, SIDE)], moves[2 * SIDE - 1];
/* The compiler must not make a loop for this one size. */
static volatile size_t side = SIDE;

__attribute__((noinline)) void mark(void) { __asm__ volatile("" ::: "memory"); }

/* The exact loop that a user would paste. It checks nothing. */
#define LOOP(name, type, is_blocked, is_over)                                          \
  __attribute__((noinline)) int64_t name(const type *cell, size_t rows, size_t cols) { \
    int64_t need[SIDE];                                                                \
    for (size_t j = 0; j < cols; j++) need[j] = j + 1 < cols ? DUNGEON_NO_WAY : 1;     \
    for (cell += rows * cols; rows-- > 0;) {                                           \
      int64_t hp = DUNGEON_NO_WAY;                                                     \
      for (size_t j = cols; j-- > 0; need[j] = hp) {                                   \
        if (need[j] < hp) hp = need[j];                                                \
        --cell;                                                                        \
        hp = is_blocked ? DUNGEON_NO_WAY : hp - *cell < 1 ? 1 : hp - *cell;            \
        if (is_over) hp = DUNGEON_NO_WAY;                                              \
      }                                                                                \
    }                                                                                  \
    return need[0];                                                                    \
  }
LOOP(loop_wide, int32_t, 0, 0)
LOOP(loop_narrow, int8_t, 0, 0)
LOOP(loop_ruled, int8_t, (hp == DUNGEON_NO_WAY || *cell == WALL), (hp > CAP))

enum { NOTHING, MIN_HP, SOLVE, RULED, ROUTE, LOOP_MIN_HP, LOOP_SOLVE, LOOP_RULED };

/* Cells of 40 values, and with rules a wall in one of 16, though none along the top or the right.
 */
static void fill(int lowest) {
  uint32_t state = 1;
  for (size_t index = 0; index < SIDE * SIDE; index++) {
    state = state * 1664525 + 1013904223;
    int cell = (int)((state >> 16) * 40 >> 16) + lowest;
    if ((CASE == RULED || CASE == LOOP_RULED) && (state >> 8 & 15) == 0 && index >= SIDE &&
        index % SIDE != SIDE - 1)
      cell = WALL;
    if (CASE == MIN_HP || CASE == LOOP_MIN_HP) {
      ((volatile int32_t *)cells.wide)[index] = cell;
    } else {
      ((volatile int8_t *)cells.narrow)[index] = (int8_t)cell;
    }
  }
}

static __attribute__((noinline)) int fails(int lowest) {
  static const dungeon_map map = DUNGEON_MAP(cells.narrow, SIDE, SIDE);
  static dungeon_options options = DUNGEON_OPTIONS_INIT;
  dungeon_status status = DUNGEON_OK;
  int32_t hp = 0;
  int64_t need = CASE == NOTHING;
  if (CASE == RULED) options.flags = DUNGEON_FLAG_WALLS, options.max_hp = CAP;
  if (CASE == ROUTE) options.workspace = workspace, options.workspace_size = sizeof workspace;
  fill(lowest);

  mark();
  switch (CASE) {
    case NOTHING: break;
    case MIN_HP: status = dungeon_min_hp(cells.wide, side, side, &hp); break;
    case SOLVE:
    case RULED: status = dungeon_solve(&map, &options, &need); break;
    case ROUTE: status = dungeon_route(&map, &options, moves, sizeof moves, &need); break;
    case LOOP_MIN_HP: need = loop_wide(cells.wide, side, side); break;
    case LOOP_SOLVE: need = loop_narrow(cells.narrow, side, side); break;
    case LOOP_RULED: need = loop_ruled(cells.narrow, side, side); break;
  }
  mark();
  return status != DUNGEON_OK || need + hp < 1 || need + hp > CAP;
}

/* Routes lose HP on the first map, and gain it on the second. */
int main(void) { return fails(-30) || fails(-9); }
