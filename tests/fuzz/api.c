/* libFuzzer target: the input picks a shape, a layout, options and cells, and every call must match
 * the oracle. Then it spoils one argument, and the calls must refuse or stay in bounds. */
#include <stdio.h>
#include <stdlib.h>

#include "../c/oracle.h"

static const uint8_t *input, *input_end;
static void *blocks[32];
static size_t block_count;

void *room(size_t bytes, size_t alignment) {
  size_t skew = alignment == 1 ? bytes % 5 : 0;
  return (char *)(blocks[block_count++] = calloc(skew + bytes, 1)) + skew;
}

static uint32_t from_input(uint32_t limit) {
  uint32_t value = 0;
  for (uint32_t rest = limit - 1; rest && input < input_end; rest >>= 8)
    value = value << 8 | *input++;
  return value % limit;
}

static void spoil(trial t) {
  size_t cols = t.map.cols, len = from_input((uint32_t)cols + 2);
  int64_t *edge = room(8 * len, 8), hp;
  for (size_t j = 0; j < len; j++)
    edge[j] = from_input(4) == 3 ? DUNGEON_NO_WAY
                                 : (int64_t)((uint64_t)(1 + from_input(255)) << from_input(57));
  switch (from_input(8)) {
    case 1: t.map.rows = from_input(2) ? 0 : SIZE_MAX >> from_input(32); break;
    case 2: t.map.cell_size = from_input((uint32_t)t.map.cell_size + 1); break;
    case 3: t.map.row_stride = from_input(2) ? 0 : PTRDIFF_MIN; break;
    case 4: t.options.flags = from_input(4), t.options.backend = from_input(7); break;
    case 5: t.options.struct_size = from_input(sizeof t.options + 1); break;
    case 6: t.options.max_hp = (int64_t)((uint64_t)from_input(255) << from_input(57)); break;
    case 7:
      t.options.workspace_size = from_input(2000);
      t.options.workspace = room(t.options.workspace_size, 1);
  }
  dungeon_solve_band(&t.map, &t.options, edge, len);
  for (size_t j = 0; j < len; j++) edge[j] = edge[j] == DUNGEON_NO_WAY ? 0 : edge[j];
  dungeon_reach_band(&t.map, &t.options, edge, len);
  dungeon_reach(&t.map, &t.options, len ? edge[0] : -1, edge, len);
  dungeon_route(&t.map, &t.options, room(2 * len, 1), 2 * len, &hp);
  dungeon_solve(&t.map, &t.options, &hp);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  static const size_t limits[][2] = {{12, 12}, {40, 40}, {70, 150}, {20, 1100}, {600, 24}};
  input = data, input_end = data + size;
  const size_t *most = limits[from_input(5)];
  trial t = any_trial(from_input, most[0], most[1], 20);
  t.options.backend = from_input(5), t.options.threads = from_input(4);
  const char *wrong = has_backend(t.options.backend) ? run_trial(&t) : NULL;
  if (wrong) {
    fprintf(stderr, "%s disagrees with the oracle\n", wrong);
    abort();
  }
  spoil(t);
  while (block_count > 0) free(blocks[--block_count]);
  return 0;
}
