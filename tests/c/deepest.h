/* The calls that reach the deepest frames, for the tests of the header's bound on the stack. */
#include "workload.h"

enum { PROMISED_STACK = 26 << 10, PAINT = 0xA5 };

/* The measurement includes these functions' own frames. Inlined, they would add up. */
#define APART static __attribute__((noinline))

/* The back end for the calls below. On some CPUs, AUTO leaves the widest vectors out of some. */
static uint32_t chosen_backend = DUNGEON_BACKEND_AUTO;

static dungeon_options options_with(uint32_t flags, uint32_t threads) {
  dungeon_options options = DUNGEON_OPTIONS_INIT;
  options.backend = chosen_backend, options.flags = flags, options.threads = threads;
  return options;
}

/* Threads share only so many plain cells: in panels, or in tiles once 32 bits are not enough. The
 * low map has its scratch on the stack. */
APART void shared_plain_calls(void) {
  enum { LEN = 2900 * 2900 };
  int32_t *cells = malloc(LEN * sizeof *cells);
  dungeon_options options = options_with(0, 2);
  CHECK(cells);
  for (int kind = 0; kind < 4; kind++) {
    size_t rows = kind % 2 ? 2900 : 256, cols = LEN / rows;
    int64_t damage = kind / 2 ? 16843010 : 1, need = 0;
    if (kind % 2 == 0) memset(cells, kind / 2 ? 0xFE : 0xFF, LEN * sizeof *cells);
    const dungeon_map map = DUNGEON_MAP(cells, rows, cols);
    CHECK(!dungeon_solve_batch(&map, 1, 0, &options, &need));
    CHECK(need == 1 + damage * (int64_t)(rows + cols - 1));
  }
  free(cells);
}

/* Column-major tiles, staged and strided cells, the table, batches, threads, panels and routes. */
APART void *every_call(void *unused) {
  static const size_t shapes[][3] = {{2100, 2100, 4}, {60, 60, 8},    {3, 300000, 1}, {600, 300, 2},
                                     {100, 4000, 4},  {300, 1000, 4}, {200, 800, 4},  {45, 45, 2},
                                     {400, 128, 1},   {400, 256, 8},  {60, 60, 4}};
  for (size_t i = 0; i < sizeof shapes / sizeof *shapes; i++) {
    workload w = new_workload(shapes[i][0], shapes[i][1], shapes[i][2]);
    dungeon_options options = options_with(0, 2);
    for (int layout = 0; layout < 3; layout++) {
      if (layout == 1)
        w.map.row_stride = w.map.col_stride, w.map.col_stride *= (ptrdiff_t)w.map.rows;
      if (layout == 2)
        w.map.rows = (w.map.rows + 1) / 2, w.map.row_stride *= 2,
        options.flags = DUNGEON_FLAG_WALLS;
      for (enum call call = MIN_HP; call < CALLS; call++)
        CHECK(perform(&w, call, &options) == DUNGEON_OK);
    }
    free_workload(&w);
  }
  shared_plain_calls();
  return unused;
}

/* Cells of -16843010 among walls take 64-bit lanes, whose frames are the largest. */
APART void wide_calls(size_t rows, size_t cols, size_t count) {
  workload w = new_workload(count * rows, cols, 4);
  memset((void *)w.map.cells, 0xFE, 4 * count * rows * cols);
  w.map.rows = rows;
  dungeon_options options = options_with(DUNGEON_FLAG_WALLS, 2);
  CHECK(!dungeon_solve_batch(&w.map, count, (ptrdiff_t)(4 * rows * cols), &options, w.needs));
  CHECK(!dungeon_route(&w.map, &options, w.moves, rows + cols, w.needs));
  CHECK(!dungeon_reach(&w.map, &options, (int64_t)1 << 50, w.needs, rows * cols));
  CHECK(!dungeon_table(&w.map, &options, w.needs, rows * cols));
  CHECK(w.needs[0] == 1 + 16843010 * (int64_t)(rows + cols - 1));
  free_workload(&w);
}

/* Frames add up where scratch is on the stack, threads share a batch or its one map, and cells are
 * read in place, staged, or too large for 32 bits. These are all such combinations. */
APART void stacked_calls(size_t rows, size_t cols, size_t count) {
  workload w = new_workload(count * rows, cols, 8);
  dungeon_options options = options_with(0, 2);
  size_t len = count * rows * cols;
  for (int kind = 0; kind < 4; kind++) {
    int32_t *cells = (int32_t *)w.map.cells, damage = kind / 2 ? 1 << 24 : 1;
    int64_t need = 1 + damage * (int64_t)(rows + cols - 1);
    for (size_t i = 0; i < 2 * len; i++) cells[i] = -damage;
    dungeon_map map = DUNGEON_MAP(cells, rows, cols);
    if (kind % 2) map.row_stride *= 2, map.col_stride *= 2;
    CHECK(!dungeon_solve_batch(&map, count, (ptrdiff_t)rows * map.row_stride, &options, w.needs));
    CHECK(w.needs[count - 1] == need);
    if (count > 1) continue;
    CHECK(!dungeon_table(&map, &options, w.needs, len) && w.needs[0] == need);
    CHECK(!dungeon_reach(&map, &options, need, w.needs, len) && w.needs[len - 1] == 1);
  }
  free_workload(&w);
}

/* Potions and walls take the shortcut, by its corridor. */
APART void settled_call(size_t side) {
  workload w = new_workload(side, side, 2);
  int16_t *cells = (int16_t *)w.map.cells;
  for (size_t i = 1; i < side * side; i++) cells[i] = i % 29 == 7 ? INT16_MIN : 5;
  dungeon_options options = options_with(DUNGEON_FLAG_WALLS, 1);
  CHECK(!dungeon_solve_batch(&w.map, 1, 0, &options, w.needs) && w.needs[0] == 2);
  free_workload(&w);
}

/* Under rules, the whole rows of these maps have their edge on the stack, or if they are long, in
 * scratch. Low ones go in panels. They are read in place, and then cropped, so that they must be
 * repacked. */
APART void broad_calls(size_t rows, size_t cols, size_t count, uint32_t threads) {
  int8_t *cells = malloc(count * rows * cols);
  int64_t needs[8], *edge = malloc(cols * sizeof *edge);
  CHECK(cells && edge && count <= 8);
  memset(cells, -1, count * rows * cols);
  dungeon_options options = options_with(DUNGEON_FLAG_WALLS, threads);
  for (dungeon_map map = DUNGEON_MAP(cells, rows, cols); map.cols >= cols - 1; map.cols--) {
    CHECK(!dungeon_solve_batch(&map, count, (ptrdiff_t)(rows * cols), &options, needs));
    CHECK(needs[count - 1] == (int64_t)(rows + map.cols));
    for (size_t j = 0; j < map.cols; j++) edge[j] = 1;
    CHECK(!dungeon_solve_band(&map, &options, edge, cols) && edge[0] == 1 + (int64_t)rows);
  }
  free(cells), free(edge);
}

/* Stores the top of its stack in `mark`, and makes them all. */
static void *mark_and_call(void *mark) {
  *(char **)mark = __builtin_frame_address(0);
  wide_calls(2100, 2100, 1), wide_calls(250, 1100, 8), wide_calls(1100, 250, 8);
  wide_calls(100, 32, 1), wide_calls(30, 30, 3000), settled_call(1600);
  stacked_calls(256, 16400, 1), stacked_calls(175, 6000, 2), stacked_calls(175, 3000, 4);
  /* Any CPU with AVX-512 gives maps that its L2 cache holds to sixteen lanes in panels, and these
   * have a top strip for eight. */
  stacked_calls(80, 3000, 9), stacked_calls(48, 5400, 9);
  broad_calls(2200, 4200, 1, 1), broad_calls(2200, 4200, 2, 2), broad_calls(250, 1100, 8, 2);
  broad_calls(128, 8400, 2, 2), broad_calls(256, 32800, 1, 2), broad_calls(258, 32800, 1, 2);
  broad_calls(258, 4200, 2, 2);
  return every_call(NULL);
}
