#include "baselines.h"

#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define AT_LEAST_1(need) ((need) > 1 ? (need) : 1)

/* Turns the values in `p->room` from those below the map into those of its top row. `enter` gives a
 * cell's value from `cell`, and from `need`, which is the better next one less it. */
#define BAND(name, cell_type, value_type, off_map, enter)              \
  static inline void name##_band(const puzzle *p) {                    \
    const size_t cols = p->cols;                                       \
    const int64_t max_hp = p->max_hp;                                  \
    value_type *restrict row = p->room;                                \
    for (size_t i = p->rows; i-- > 0;) {                               \
      const cell_type *cells = (const cell_type *)p->cells + i * cols; \
      value_type beside = off_map;                                     \
      for (size_t j = cols; j-- > 0;) {                                \
        value_type cell = cells[j], need = MIN(row[j], beside) - cell; \
        row[j] = beside = enter;                                       \
      }                                                                \
    }                                                                  \
    (void)max_hp;                                                      \
  }

#define ROLLING(name, cell_type, value_type, off_map, at_exit, enter) \
  BAND(name, cell_type, value_type, off_map, enter)                   \
  static value_type name##_row(const puzzle *p) {                     \
    const puzzle map = *p;                                            \
    value_type *row = map.room;                                       \
    for (size_t j = 0; j < map.cols; j++) row[j] = off_map;           \
    row[map.cols - 1] = at_exit;                                      \
    name##_band(&map);                                                \
    return row[0];                                                    \
  }

ROLLING(int32, int32_t, int32_t, INT32_MAX, 1, AT_LEAST_1(need))
ROLLING(int16, int16_t, int32_t, INT32_MAX, 1, AT_LEAST_1(need))
ROLLING(int64, int64_t, int64_t, BLOCKED, 1, AT_LEAST_1(need))
ROLLING(rules, int8_t, int64_t, BLOCKED, 1,
        cell == INT8_MIN || need > max_hp ? BLOCKED : AT_LEAST_1(need))
ROLLING(walls, int32_t, int64_t, BLOCKED, 1, cell == INT32_MIN ? BLOCKED : AT_LEAST_1(need))
ROLLING(loss, int32_t, int64_t, BLOCKED, 0, need)
BAND(wide, int32_t, int64_t, BLOCKED, AT_LEAST_1(need))

int64_t rolling_int32(const puzzle *p) { return int32_row(p); }
int64_t rolling_int16(const puzzle *p) { return int16_row(p); }
int64_t rolling_int64(const puzzle *p) { return int64_row(p); }
int64_t rolling_rules(const puzzle *p) { return rules_row(p); }
int64_t rolling_gain(const puzzle *p) { return -loss_row(p); }

/* A blocked value drifts with the cells, but not far. */
int64_t rolling_walls(const puzzle *p) {
  int64_t need = walls_row(p);
  return need > BLOCKED / 2 ? BLOCKED : need;
}

void band_int32(const puzzle *p) { wide_band(p); }
void band_int64(const puzzle *p) { int64_band(p); }
void band_rules(const puzzle *p) { rules_band(p); }

void band_reach(const puzzle *p) {
  const size_t rows = p->rows, cols = p->cols;
  int64_t *restrict row = p->room;
  for (size_t i = 0; i < rows; i++) {
    const int32_t *cells = (const int32_t *)p->cells + i * cols;
    int64_t beside = 0;
    for (size_t j = 0; j < cols; j++) {
      int64_t before = row[j] > beside ? row[j] : beside, hp = before + cells[j];
      row[j] = beside = before > 0 && hp > 0 ? hp : 0;
    }
  }
}

int64_t table_loop(const puzzle *p) {
  const size_t cols = p->cols;
  const int32_t *restrict cells = (const int32_t *)p->cells + (p->rows - 1) * cols;
  int64_t *restrict needs = (int64_t *)p->room + (p->rows - 1) * cols, beside = 1;
  for (size_t j = cols; j-- > 0;) needs[j] = beside = AT_LEAST_1(beside - cells[j]);
  for (size_t i = p->rows - 1; i-- > 0;) {
    cells -= cols, needs -= cols, beside = BLOCKED;
    for (size_t j = cols; j-- > 0;) {
      int64_t need = MIN(needs[cols + j], beside) - cells[j];
      needs[j] = beside = AT_LEAST_1(need);
    }
  }
  return needs[0];
}

int64_t route_loop(const puzzle *p) {
  const int64_t first = table_loop(p), *here = p->room;
  const size_t cols = p->cols;
  char *move = p->moves;
  for (size_t downs = p->rows - 1, rights = cols - 1; downs + rights > 0;) {
    int is_down = rights == 0 || (downs > 0 && here[cols] < here[1]);
    *move++ = is_down ? 'D' : 'R';
    here += is_down ? cols : 1, downs -= (size_t)is_down, rights -= (size_t)!is_down;
  }
  *move = '\0';
  return first;
}

int32_t plain_read(const int32_t *cells, size_t len) {
  int32_t all = 0;
  for (size_t i = 0; i < len; i++) all ^= cells[i];
  return all;
}
