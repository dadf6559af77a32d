/* A program written against release 1.0. It is built with that release's header, which lies beside
 * it, and with today's, as C99 and as C++11. Neither this file nor that header may change. */
#include <dungeon.h>
#include <string.h>

#include "../c/check.h"

#define PIN(name, condition) typedef char pin_##name[(condition) ? 1 : -1]
#define WORD sizeof(void *)

PIN(status, sizeof(dungeon_status) == 4 && DUNGEON_OK == 0 && DUNGEON_ERR_NULL_POINTER == 1 &&
                DUNGEON_ERR_EMPTY == 2 && DUNGEON_ERR_TOO_LARGE == 3 && DUNGEON_ERR_OVERFLOW == 4 &&
                DUNGEON_ERR_OUT_OF_MEMORY == 5 && DUNGEON_ERR_BUFFER_TOO_SMALL == 6 &&
                DUNGEON_ERR_INVALID_ARGUMENT == 7 && DUNGEON_ERR_MISALIGNED == 8 &&
                DUNGEON_ERR_NO_ROUTE == 9 && DUNGEON_ERR_UNSUPPORTED == 10);
PIN(constants, DUNGEON_NO_WAY == INT64_MAX && DUNGEON_FLAG_WALLS == 1 &&
                   DUNGEON_BACKEND_AUTO == 0 && DUNGEON_BACKEND_SCALAR == 1 &&
                   DUNGEON_BACKEND_AVX2 == 2 && DUNGEON_BACKEND_AVX512 == 3 &&
                   DUNGEON_BACKEND_NEON == 4 && DUNGEON_VERSION_MAJOR == 1);
PIN(map, offsetof(dungeon_map, cells) == 0 && offsetof(dungeon_map, rows) == WORD &&
             offsetof(dungeon_map, cols) == 2 * WORD &&
             offsetof(dungeon_map, row_stride) == 3 * WORD &&
             offsetof(dungeon_map, col_stride) == 4 * WORD &&
             offsetof(dungeon_map, cell_size) == 5 * WORD && sizeof(dungeon_map) == 6 * WORD);
PIN(options,
    offsetof(dungeon_options, struct_size) == 0 && offsetof(dungeon_options, flags) == 4 &&
        offsetof(dungeon_options, threads) == 8 && offsetof(dungeon_options, backend) == 12 &&
        offsetof(dungeon_options, max_hp) == 16 && offsetof(dungeon_options, workspace) == 24 &&
        offsetof(dungeon_options, workspace_size) == 24 + WORD &&
        sizeof(dungeon_options) >= 24 + 2 * WORD);

static const int32_t cells[9] = {-2, -3, 3, -5, -10, 1, 0, 30, -5};
static const dungeon_map map = DUNGEON_MAP(cells, 3, 3);
static char workspace[DUNGEON_ROUTE_WORKSPACE_SIZE(3, 3)];
static char small_workspace[DUNGEON_WORKSPACE_SIZE(3, 3)];

static void every_call(void) {
  const int64_t needs[9] = {7, 5, 2, 6, 11, 5, 1, 1, 6};
  dungeon_options options = DUNGEON_OPTIONS_INIT;
  int64_t value = 0, table[9], edge[3] = {DUNGEON_NO_WAY, DUNGEON_NO_WAY, 1};
  int32_t hp = 0;
  char moves[5];

  CHECK(dungeon_min_hp(cells, 3, 3, &hp) == DUNGEON_OK && hp == 7);
  CHECK(dungeon_min_hp(NULL, 0, 0, &hp) == DUNGEON_ERR_EMPTY && hp == 7);
  CHECK(dungeon_table(&map, NULL, table, 9) == DUNGEON_OK && !memcmp(table, needs, sizeof needs));
  CHECK(dungeon_solve_band(&map, &options, edge, 3) == DUNGEON_OK &&
        !memcmp(edge, needs, sizeof edge));
  CHECK(dungeon_solve_batch(&map, 1, 0, &options, &value) == DUNGEON_OK && value == 7);
  options.workspace = small_workspace, options.workspace_size = sizeof small_workspace;
  CHECK(dungeon_max_gain(&map, &options, &value) == DUNGEON_OK && value == 18);
  options.workspace = workspace, options.workspace_size = sizeof workspace;
  CHECK(dungeon_route(&map, &options, moves, 5, &value) == DUNGEON_OK && value == 7 &&
        !strcmp(moves, "RRDD"));
  options.max_hp = 6;
  CHECK(dungeon_solve(&map, &options, &value) == DUNGEON_ERR_NO_ROUTE);
  CHECK(*dungeon_status_message(-1) && *dungeon_backend_name() &&
        !strncmp(dungeon_version(), "1.", 2));
}

/* Large enough for the heap, the SIMD kernel and threads. Every route takes 1 at each step. */
static void a_large_map(void) {
  const size_t side = 1600;
  int8_t *large = (int8_t *)malloc(side * side);
  dungeon_options options = DUNGEON_OPTIONS_INIT;
  int64_t hp = 0;
  CHECK(large);
  const dungeon_map view = DUNGEON_MAP((int8_t *)memset(large, -1, side * side), side, side);
  options.threads = 2;
  CHECK(dungeon_solve(&view, &options, &hp) == DUNGEON_OK && hp == 3200);
  free(large);
}

static void size_macros_cover_the_functions(void) {
  const size_t sides[] = {
      0, 1, 2, 63, 64, 257, 10000, (size_t)1 << 30, SIZE_MAX / 9, SIZE_MAX / 2 + 1, SIZE_MAX};
  for (size_t i = 0; i < sizeof sides / sizeof *sides; i++) {
    for (size_t j = 0; j < sizeof sides / sizeof *sides; j++) {
      CHECK(DUNGEON_WORKSPACE_SIZE(sides[i], sides[j]) >=
            dungeon_workspace_size(sides[i], sides[j]));
      CHECK(DUNGEON_ROUTE_WORKSPACE_SIZE(sides[i], sides[j]) >=
            dungeon_route_workspace_size(sides[i], sides[j]));
    }
  }
}

int main(void) {
  every_call();
  a_large_map();
  size_macros_cover_the_functions();
  printf("release 1.0 program passed on %s\n", dungeon_backend_name());
  return 0;
}
