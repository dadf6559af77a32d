/* A rover's least starting charge. The map stays in flash, and no heap is used. */
#include <dungeon.h>

#include "board.h"

enum { ROWS = 4, COLS = 6, ROCK = INT8_MIN };

static const int8_t terrain[ROWS][COLS] = {
    {-2, -3, -9, ROCK, -1, -1},
    {-5, ROCK, 12, -4, -20, -1},
    {-1, -8, -6, ROCK, -3, -2},
    {-1, -30, -2, -7, 4, -5},
};
static const dungeon_map map = DUNGEON_MAP(&terrain[0][0], ROWS, COLS);
static char workspace[DUNGEON_ROUTE_WORKSPACE_SIZE(ROWS, COLS)];

int main(void) {
  dungeon_options options = DUNGEON_OPTIONS_INIT;
  options.flags = DUNGEON_FLAG_WALLS;
  options.max_hp = 100;
  options.workspace = workspace;
  options.workspace_size = sizeof workspace;

  char moves[ROWS + COLS - 1];
  int64_t charge;
  dungeon_status status = dungeon_route(&map, &options, moves, sizeof moves, &charge);
  if (status != DUNGEON_OK) {
    say(dungeon_status_message(status));
    return 1;
  }
  say("minimum HP: ");
  say_number((uint32_t)charge);
  say("\nroute: ");
  say(moves);
  say("\n");
  return 0;
}
