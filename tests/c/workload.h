/* Each call on a map with a known answer, large enough for the heap and for threads. */
#include <dungeon.h>
#include <string.h>

#include "check.h"

enum call { MIN_HP, SOLVE, GAIN, BATCH, ROUTE, TABLE, BAND, REACH, REACH_BAND, CALLS };

typedef struct {
  dungeon_map map; /* every cell is -1 */
  int64_t *needs;
  char *moves;
} workload;

static workload new_workload(size_t rows, size_t cols, size_t cell_size) {
  void *cells = malloc(rows * cols * cell_size);
  workload w = {{cells, rows, cols, (ptrdiff_t)(cols * cell_size), (ptrdiff_t)cell_size, cell_size},
                malloc(8 * rows * cols),
                malloc(rows + cols)};
  CHECK(cells && w.needs && w.moves);
  memset(cells, -1, rows * cols * cell_size);
  return w;
}

static void free_workload(workload *w) {
  free((void *)w->map.cells);
  free(w->needs);
  free(w->moves);
}

/* Checks the answer if there is one. The batch is the map's two halves. */
static dungeon_status perform(const workload *w, enum call call, const dungeon_options *options) {
  size_t rows = w->map.rows, cols = w->map.cols;
  int64_t *out = w->needs, expected = (int64_t)(rows + cols);
  dungeon_map half = w->map;
  dungeon_status status;
  int32_t hp = 0;
  out[0] = 0;
  switch (call) {
    case MIN_HP:
      if (w->map.cell_size != 4 || w->map.col_stride != 4) return DUNGEON_OK;
      status = dungeon_min_hp(w->map.cells, rows, cols, &hp), out[0] = hp;
      break;
    case SOLVE: status = dungeon_solve(&w->map, options, out); break;
    case GAIN: status = dungeon_max_gain(&w->map, options, out), expected = 1 - expected; break;
    case BATCH:
      half.rows = rows / 2, expected = (int64_t)(half.rows + cols), out[1] = 0;
      status = dungeon_solve_batch(&half, 2, (ptrdiff_t)half.rows * half.row_stride, options, out);
      CHECK(status || out[1] == expected);
      break;
    case ROUTE:
      status = dungeon_route(&w->map, options, w->moves, rows + cols, out);
      CHECK(status || (strspn(w->moves, "R") == cols - 1 && strlen(w->moves) == rows + cols - 2));
      break;
    case TABLE: status = dungeon_table(&w->map, options, out, rows * cols); break;
    case REACH: /* With the least HP he loses 1 to the first cell, and ends with 1. */
      status = dungeon_reach(&w->map, options, expected--, out, rows * cols);
      CHECK(status || out[rows * cols - 1] == 1);
      break;
    case REACH_BAND:
      for (size_t j = 0; j < cols; j++) out[j] = j > 0 ? 0 : expected;
      status = dungeon_reach_band(&w->map, options, out, cols), expected = (int64_t)cols;
      break;
    default:
      for (size_t j = 0; j < cols; j++) out[j] = j + 1 < cols ? DUNGEON_NO_WAY : 1;
      status = dungeon_solve_band(&w->map, options, out, cols);
  }
  CHECK(status ? call >= BATCH || out[0] == 0 : out[0] == expected);
  return status;
}
