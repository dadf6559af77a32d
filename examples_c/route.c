/* Prints a map's route, and the HP needed on entering each cell. */
#include <dungeon.h>
#include <inttypes.h>
#include <stdio.h>

enum { ROWS = 3, COLS = 3 };

int main(void) {
  static const int32_t cells[ROWS * COLS] = {-2, -3, 3, -5, -10, 1, 0, 30, -5};
  const dungeon_map map = DUNGEON_MAP(cells, ROWS, COLS);
  char moves[ROWS + COLS - 1];
  int64_t hp, needs[ROWS * COLS];

  dungeon_status status = dungeon_route(&map, NULL, moves, sizeof moves, &hp);
  if (status == DUNGEON_OK) status = dungeon_table(&map, NULL, needs, ROWS * COLS);
  if (status != DUNGEON_OK) {
    fprintf(stderr, "%s\n", dungeon_status_message(status));
    return 1;
  }
  printf("minimum HP: %" PRId64 "\nroute: %s\n", hp, moves);
  for (int i = 0; i < ROWS * COLS; i++)
    printf("%3" PRId64 "%s", needs[i], (i + 1) % COLS ? "" : "\n");
  return 0;
}
