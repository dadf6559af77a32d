/* Calls the library from a program whose own functions have another calling convention. */
#include <dungeon.h>

int __cdecl main(void) {
  static const int32_t cells[] = {-2, -3, 3, -5, -10, 1, 0, 30, -5};
  const dungeon_map map = DUNGEON_MAP(cells, 3, 3);
  int64_t table[9], edge[3] = {DUNGEON_NO_WAY, DUNGEON_NO_WAY, 1}, start[3] = {7, 0, 0}, value;
  int32_t hp;
  char moves[5];
  return dungeon_min_hp(cells, 3, 3, &hp) || hp != 7 || dungeon_solve(&map, NULL, &value) ||
         dungeon_table(&map, NULL, table, 9) || dungeon_route(&map, NULL, moves, 5, &value) ||
         dungeon_max_gain(&map, NULL, &value) || dungeon_solve_band(&map, NULL, edge, 3) ||
         dungeon_reach(&map, NULL, 7, table, 9) || dungeon_reach_band(&map, NULL, start, 3) ||
         dungeon_solve_batch(&map, 1, 0, NULL, &value) || value != 7 ||
         !dungeon_workspace_size(3, 3) || !dungeon_route_workspace_size(3, 3) ||
         !dungeon_status_message(0) || !dungeon_version() || !dungeon_backend_name();
}
