#include "oracle.h"

#define NO_WAY DUNGEON_NO_WAY

uint32_t pseudo_random(uint32_t limit) {
  static uint64_t state;
  state = state * 6364136223846793005u + 1442695040888963407u;
  return (uint32_t)((state >> 32) * limit >> 32);
}

int has_backend(uint32_t backend) {
  static const int8_t cell = 0;
  static const dungeon_map map = DUNGEON_MAP(&cell, 1, 1);
  dungeon_options options = DUNGEON_OPTIONS_INIT;
  int64_t hp;
  options.backend = backend;
  return dungeon_solve(&map, &options, &hp) != DUNGEON_ERR_UNSUPPORTED;
}

static char *address(const trial *t, size_t m, size_t i, size_t j) {
  return (char *)t->map.cells + (ptrdiff_t)m * t->map_stride + (ptrdiff_t)i * t->map.row_stride +
         (ptrdiff_t)j * t->map.col_stride;
}

static int64_t cell_at(const trial *t, size_t m, size_t i, size_t j) {
  const void *cell = address(t, m, i, j);
  switch (t->map.cell_size) {
    case 1: return *(const int8_t *)cell;
    case 2: return *(const int16_t *)cell;
    case 4: return *(const int32_t *)cell;
    default: return *(const int64_t *)cell;
  }
}

static void set_cell(const trial *t, size_t index, int64_t value) {
  size_t cols = t->map.cols, area = t->map.rows * cols;
  void *cell = address(t, index / area, index % area / cols, index % cols);
  switch (t->map.cell_size) {
    case 1: *(int8_t *)cell = (int8_t)value; break;
    case 2: *(int16_t *)cell = (int16_t)value; break;
    case 4: *(int32_t *)cell = (int32_t)value; break;
    default: *(int64_t *)cell = value;
  }
}

static int64_t lowest(const trial *t) { return INT64_MIN >> (64 - 8 * t->map.cell_size); }

void fill_trial(trial *t, chooser *choose) {
  size_t len = t->count * t->map.rows * t->map.cols;
  uint32_t bits = choose(t->map.cell_size < 4 ? 8 * (uint32_t)t->map.cell_size - 1 : 31);
  int64_t low = -(int64_t)choose((2u << bits) - 1);
  uint32_t range = 1 + (uint32_t)-low + choose(1u << bits), walls = choose(3) ? 0 : 3 + choose(40);
  uint64_t state = choose(1u << 16);
  for (size_t index = 0; index < len; index++) {
    state = state * 6364136223846793005u + 1442695040888963407u;
    int is_wall = walls && (uint16_t)(state >> 16) % walls == 0;
    set_cell(t, index, is_wall ? lowest(t) : low + (int64_t)((state >> 32) * range >> 32));
  }
  for (uint32_t odd = choose(2) ? choose(6) : 0; odd > 0; odd--) {
    int64_t value = (int64_t)choose(UINT32_MAX) + INT32_MIN;
    set_cell(t, choose((uint32_t)len), choose(2) ? value : choose(2) ? INT32_MIN : INT32_MAX);
  }
  t->options.flags = walls ? DUNGEON_FLAG_WALLS : 0;
  t->options.max_hp = choose(3) ? 0 : (int64_t)(1 + choose(255)) << choose(bits + 8);
  t->use_workspace = (int)choose(2);
}

trial any_trial(chooser *choose, size_t most_rows, size_t most_cols, size_t most_maps) {
  trial t = {.options = DUNGEON_OPTIONS_INIT};
  t.map.cell_size = choose(2) ? 4 : (size_t)1 << choose(4);
  t.map.rows = 1 + choose((uint32_t)most_rows), t.map.cols = 1 + choose((uint32_t)most_cols);
  t.count = t.map.rows * t.map.cols < 500 ? 1 + choose((uint32_t)most_maps) : 1;

  int by_rows = choose(3) != 0;
  size_t lens[3] = {by_rows ? t.map.cols : t.map.rows, by_rows ? t.map.rows : t.map.cols, t.count};
  ptrdiff_t *strides[3] = {by_rows ? &t.map.col_stride : &t.map.row_stride,
                           by_rows ? &t.map.row_stride : &t.map.col_stride, &t.map_stride};
  size_t span = t.map.cell_size, first = 0;
  for (int axis = 0; axis < 3; axis++) {
    size_t stride = span + (choose(4) == 3 ? t.map.cell_size : 0),
           reach = (lens[axis] - 1) * stride;
    int reversed = choose(6) == 5;
    *strides[axis] = reversed ? -(ptrdiff_t)stride : (ptrdiff_t)stride;
    first += reversed ? reach : 0, span += reach;
  }
  t.map.cells = (char *)room(span, t.map.cell_size) + first;
  fill_trial(&t, choose);
  return t;
}

void reference(const trial *t, size_t m, int gain, int64_t *need) {
  size_t rows = t->map.rows, cols = t->map.cols;
  for (size_t i = rows; i-- > 0;) {
    for (size_t j = cols; j-- > 0;) {
      int64_t *here = need + i * cols + j, cell = cell_at(t, m, i, j);
      int64_t below = i + 1 < rows ? here[cols] : j + 1 < cols ? NO_WAY : 1;
      int64_t next = j + 1 < cols && here[1] < below ? here[1] : below;
      *here = NO_WAY;
      if (next == NO_WAY || (t->options.flags && cell == lowest(t))) continue;
      int64_t hp = gain || next - cell > 1 ? next - cell : 1;
      if (gain || !t->options.max_hp || hp <= t->options.max_hp) *here = hp;
    }
  }
}

/* The most HP after each cell of the first map. */
static void reference_reach(const trial *t, int64_t start_hp, int64_t *hp) {
  int64_t cap = t->options.max_hp ? t->options.max_hp : INT64_MAX;
  for (size_t i = 0, cols = t->map.cols; i < t->map.rows; i++) {
    for (size_t j = 0; j < cols; j++, hp++) {
      int64_t cell = cell_at(t, 0, i, j), before = i > 0 ? *(hp - cols) : j > 0 ? 0 : start_hp;
      if (j > 0 && hp[-1] > before) before = hp[-1];
      if (before > cap) before = cap;
      int is_dead = before == 0 || (t->options.flags && cell == lowest(t)) || before + cell < 1;
      *hp = is_dead ? 0 : before + cell < cap ? before + cell : cap;
    }
  }
}

static dungeon_options with_workspace(const trial *t, size_t size) {
  dungeon_options options = t->options;
  if (t->use_workspace) options.workspace = room(size, 1), options.workspace_size = size;
  return options;
}

static int gave(dungeon_status status, const int64_t *out, int64_t need, int64_t expected) {
  return need == NO_WAY ? status == DUNGEON_ERR_NO_ROUTE : status == DUNGEON_OK && *out == expected;
}

static int same(const int64_t *a, const int64_t *b, size_t len) {
  while (len > 0 && a[len - 1] == b[len - 1]) len--;
  return len == 0;
}

const char *run_trial(const trial *t) {
  const dungeon_map *map = &t->map;
  size_t rows = map->rows, cols = map->cols, area = rows * cols;
  int64_t *need = room(8 * area, 8), *table = room(8 * area, 8), *edge = room(8 * cols, 8);
  int64_t *out = room(8, 8), *batch = room(8 * t->count, 8);
  char *moves = room(rows + cols - 1, 1);
  dungeon_options options = with_workspace(t, dungeon_workspace_size(rows, cols)),
                  uncapped = options;
  dungeon_options for_route = with_workspace(t, dungeon_route_workspace_size(rows, cols));

  reference(t, 0, 1, need);
  uncapped.max_hp = 0;
  if (!gave(dungeon_max_gain(map, &uncapped, out), out, *need, 1 - *need)) return "max_gain";

  if (dungeon_solve_batch(map, t->count, t->map_stride, &options, batch)) return "solve_batch";
  for (size_t m = t->count; m-- > 0;) {
    reference(t, m, 0, need);
    if (batch[m] != *need) return "solve_batch";
  }
  if (!gave(dungeon_solve(map, &options, out), out, *need, *need)) return "solve";
  if (dungeon_table(map, &options, table, area) || !same(table, need, area)) return "table";

  size_t cut = (rows + 1) / 2;
  dungeon_map band = *map;
  band.rows = cut;
  for (size_t j = 0; j < cols; j++)
    edge[j] = cut < rows ? need[cut * cols + j] : j + 1 < cols ? NO_WAY : 1;
  if (dungeon_solve_band(&band, &options, edge, cols) || !same(edge, need, cols))
    return "solve_band";

  if (!gave(dungeon_route(map, &for_route, moves, rows + cols - 1, out), out, *need, *need))
    return "route";
  for (size_t at = 0; *need != NO_WAY; moves++) {
    int right = (at + 1) % cols != 0 && (at + cols >= area || need[at + 1] <= need[at + cols]);
    if (*moves != (at + 1 == area ? '\0' : right ? 'R' : 'D')) return "route's moves";
    if (!*moves) break;
    at += right ? 1 : cols;
  }

  if (map->cell_size == 4 && map->col_stride == 4 && map->row_stride == 4 * (ptrdiff_t)cols &&
      !options.flags && !options.max_hp) {
    int32_t *hp = room(4, 4);
    dungeon_status status = dungeon_min_hp(map->cells, rows, cols, hp);
    if (*need > INT32_MAX ? status != DUNGEON_ERR_OVERFLOW : status || *hp != *need)
      return "min_hp";
  }

  int64_t start_hp = *need != NO_WAY ? *need : (int64_t)1 << 33, *hp = need;
  reference_reach(t, start_hp, hp);
  if (dungeon_reach(map, &options, start_hp, table, area) || !same(table, hp, area)) return "reach";
  band.cells = address(t, 0, rows - cut, 0);
  for (size_t j = 0; j < cols; j++)
    edge[j] = cut < rows ? hp[(rows - cut - 1) * cols + j] : j > 0 ? 0 : start_hp;
  if (dungeon_reach_band(&band, &options, edge, cols) || !same(edge, hp + area - cols, cols))
    return "reach_band";
  return NULL;
}
