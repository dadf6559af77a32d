/* Where good routes gain HP, the answer comes without a look at the map's far corners. Where all
 * routes are blocked, it comes without a look at what lies well before that. */
#define _DEFAULT_SOURCE
#define _DARWIN_C_SOURCE
#include <sys/mman.h>
#include <unistd.h>

#include "check.h"
#include "oracle.h"

enum { SIDE = 4096, NEAR = 100 };

/* oracle.c wants it, for trials. */
void *room(size_t bytes, size_t alignment) { return aligned_alloc(alignment, bytes); }

/* Takes away each page that has no cell near the diagonal, and returns their bytes. */
static size_t hide_far_pages(int32_t *cells, size_t per_page) {
  size_t hidden = 0;
  for (size_t first = 0; first < (size_t)SIDE * SIDE; first += per_page) {
    size_t row = first / SIDE, col = first % SIDE;
    if (col <= row + NEAR && row <= col + per_page + NEAR) continue;
    CHECK(mprotect(cells + first, 4 * per_page, PROT_NONE) == 0);
    hidden += 4 * per_page;
  }
  return hidden;
}

static void try_map(uint32_t one_wall_in, int64_t max_hp) {
  const size_t len = (size_t)SIDE * SIDE;
  int32_t *cells = mmap(NULL, 4 * len, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0), hp;
  CHECK(cells != MAP_FAILED);
  for (size_t i = 0; i < len; i++) {
    int is_wall = one_wall_in && pseudo_random(one_wall_in) == 0;
    cells[i] = is_wall ? INT32_MIN : (int32_t)pseudo_random(2001) - 1000;
  }
  cells[0] = -700, cells[len - 1] = 0;
  const dungeon_map map = DUNGEON_MAP(cells, SIDE, SIDE);
  dungeon_options options = DUNGEON_OPTIONS_INIT;
  options.flags = one_wall_in ? DUNGEON_FLAG_WALLS : 0, options.max_hp = max_hp;

  /* A band takes no shortcut. */
  static int64_t edge[SIDE];
  for (size_t j = 0; j < SIDE; j++) edge[j] = j + 1 < SIDE ? DUNGEON_NO_WAY : 1;
  CHECK(!dungeon_solve_band(&map, &options, edge, SIDE) && edge[0] != DUNGEON_NO_WAY);

  int64_t solved = 0, batched = 0;
  CHECK(hide_far_pages(cells, (size_t)sysconf(_SC_PAGESIZE) / 4) > 2 * len);
  CHECK(!dungeon_solve(&map, &options, &solved) && solved == edge[0]);
  CHECK(!dungeon_solve_batch(&map, 1, 0, &options, &batched) && batched == edge[0]);
  if (!one_wall_in && !max_hp) CHECK(!dungeon_min_hp(cells, SIDE, SIDE, &hp) && hp == edge[0]);
  CHECK(munmap(cells, 4 * len) == 0);
}

/* The last rows are blocked, and the upper half is taken away, but for the top row. With
 * `is_turned`, the library sees those rows as columns. */
static void try_dead_end(size_t rows, size_t cols, int32_t block, int64_t max_hp, int is_turned) {
  const size_t len = rows * cols, page = (size_t)sysconf(_SC_PAGESIZE);
  int32_t *cells = mmap(NULL, 4 * len, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0);
  CHECK(cells != MAP_FAILED);
  for (size_t i = 0; i < len; i++) cells[i] = i / cols == rows - 3 ? block : -1;
  const size_t first = (4 * cols / page + 1) * page, end = 2 * len / page * page;
  CHECK(first < end && mprotect((char *)cells + first, end - first, PROT_NONE) == 0);

  dungeon_map map = DUNGEON_MAP(cells, rows, cols);
  if (is_turned) map = (dungeon_map){cells, cols, rows, map.col_stride, map.row_stride, 4};
  dungeon_options options = DUNGEON_OPTIONS_INIT;
  options.flags = max_hp ? 0 : DUNGEON_FLAG_WALLS, options.max_hp = max_hp;
  int64_t answer;
  CHECK(dungeon_solve(&map, &options, &answer) == DUNGEON_ERR_NO_ROUTE);
  CHECK(max_hp || dungeon_max_gain(&map, &options, &answer) == DUNGEON_ERR_NO_ROUTE);
  CHECK(!dungeon_solve_batch(&map, 1, 0, &options, &answer) && answer == DUNGEON_NO_WAY);
  CHECK(munmap(cells, 4 * len) == 0);
}

int main(void) {
  if (sysconf(_SC_PAGESIZE) > SIDE) return puts("skipped: skips, as the pages are too large") < 0;
  try_map(0, 0), try_map(0, 5000), try_map(15, 0);
  /* The scalar kernel along its rows and across them, whole rows in lanes, one tile and many. */
  static const size_t shapes[][2] = {{9000, 1},   {9000, 4},   {9000, 5},
                                     {2000, 100}, {250, 1024}, {1100, 4200}};
  for (size_t s = 0; s < sizeof shapes / sizeof *shapes; s++) {
    for (int is_turned = 0; is_turned < 2; is_turned++) {
      try_dead_end(shapes[s][0], shapes[s][1], INT32_MIN, 0, is_turned);
      try_dead_end(shapes[s][0], shapes[s][1], -100000, 50000, is_turned);
    }
  }
  puts("skips passed");
  return 0;
}
