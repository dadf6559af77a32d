/* Solves a map that is never in memory as a whole: bands [SIDE]
 *
 * The default map is 50000 x 50000, which would take 10 GB. Here each band is generated. A real
 * program would read it from a file. */
#include <dungeon.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { BAND_ROWS = 256 };

static void load_rows(int32_t *band, size_t first_row, size_t rows, size_t cols) {
  for (size_t i = 0; i < rows * cols; i++) {
    uint64_t hash = ((uint64_t)first_row * cols + i + 1) * 0x9E3779B97F4A7C15u;
    band[i] = (int32_t)((hash ^ hash >> 32) * 0x9E3779B97F4A7C15u >> 56) - 220;
  }
}

int main(int argc, char **argv) {
  long wanted = argc > 1 ? strtol(argv[1], NULL, 10) : 50000;
  if (wanted < 1 || wanted > 1000000) {
    fprintf(stderr, "usage: bands [SIDE], with SIDE from 1 to 1000000\n");
    return 2;
  }
  size_t side = (size_t)wanted;
  int32_t *band = calloc(side, BAND_ROWS * sizeof *band);
  int64_t *edge = calloc(side, sizeof *edge);
  dungeon_status status = band && edge ? DUNGEON_OK : DUNGEON_ERR_OUT_OF_MEMORY;

  /* Below the map, the only way out is under the last column. */
  for (size_t j = 0; !status && j < side; j++) edge[j] = j + 1 < side ? DUNGEON_NO_WAY : 1;
  for (size_t end = side; !status && end > 0;) {
    size_t rows = end < BAND_ROWS ? end : BAND_ROWS;
    end -= rows;
    load_rows(band, end, rows, side);
    dungeon_map map = DUNGEON_MAP(band, rows, side);
    status = dungeon_solve_band(&map, NULL, edge, side);
    fprintf(stderr, "\r%3zu%% solved%s", 100 * (side - end) / side, end ? "" : "\n");
  }
  if (status)
    fprintf(stderr, "%s\n", dungeon_status_message(status));
  else
    printf("minimum HP: %" PRId64 "\n", edge[0]);
  free(band);
  free(edge);
  return status != DUNGEON_OK;
}
