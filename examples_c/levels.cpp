// Generates levels with walls, and keeps those that a knight with at most 100 HP can cross, but
// not with fewer than 40.
#include <dungeon.h>

#include <cstdio>
#include <random>
#include <vector>

int main() {
  const size_t count = 10000, rows = 8, cols = 12, area = rows * cols;
  const int64_t easiest = 40, max_hp = 100;

  std::mt19937 random(2026);
  std::vector<int8_t> cells(count * area);
  for (int8_t &cell : cells)
    cell = random() % 8 == 0 ? INT8_MIN : static_cast<int8_t>(static_cast<int>(random() % 41) - 28);

  const dungeon_map first = DUNGEON_MAP(cells.data(), rows, cols);
  dungeon_options options = DUNGEON_OPTIONS_INIT;
  options.flags = DUNGEON_FLAG_WALLS;
  options.max_hp = max_hp;
  std::vector<int64_t> hp(count);
  dungeon_status status =
      dungeon_solve_batch(&first, count, area * sizeof cells[0], &options, hp.data());
  if (status != DUNGEON_OK) {
    std::fprintf(stderr, "%s\n", dungeon_status_message(status));
    return 1;
  }

  std::vector<size_t> kept;
  size_t impossible = 0;
  for (size_t level = 0; level < count; level++) {
    if (hp[level] == DUNGEON_NO_WAY)
      impossible++;
    else if (hp[level] >= easiest)
      kept.push_back(level);
  }
  std::printf("kept %zu of %zu levels: %zu impossible, %zu too easy\n", kept.size(), count,
              impossible, count - impossible - kept.size());
  return 0;
}
