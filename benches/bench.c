/* Times the C interface against baselines measured in the same run.
 *
 * usage: bench [--csv] [WORD]     runs the cases whose name contains WORD
 *
 * The tables races, bands, shortcut, blocked and unseen come first, and alone if WORD is the name
 * of one. CSV leaves them out. The cases here are maps on which no cell can be skipped.
 *
 * Within a case the contenders take turns, and each is credited with its best turn. */
#define _POSIX_C_SOURCE 200809L
#include "bench.h"

#include <dungeon.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "baselines.h"

enum call { LOOP, READ, MIN_HP, SOLVE, ROUTE, TABLE, GAIN, BATCH, BAND, REACH, REACH_BAND };
enum terrain {
  HARSH,
  GENEROUS,
  WALLED,
  EXTREME_MIDDLE,
  EXTREME_EXIT,
  RICH,
  VAST,
  WALLED_LARGE,
  WALLED_TRAPS
};

/* One way of handling a case's map. Zeroes are the defaults. */
typedef struct {
  enum call call;
  enum terrain terrain;
  size_t cell_size;
  int column_major, reversed, spread; /* spread: a cell's width of padding follows each cell */
  uint32_t threads, backend;
  int64_t max_hp;
} contender;

typedef struct {
  const char *name;
  size_t rows, cols, count;
  contender subject;
  /* Also compare with a plain dungeon_solve, or for reach, with the call that looks back. */
  int versus_twin;
} bench_case;

static const bench_case cases[] = {
    {"200 x 200", 200, 200, 1, {.call = MIN_HP}, 0},
    {"1000 x 1000", 1000, 1000, 1, {.call = MIN_HP}, 0},
    {"768 x 1366", 768, 1366, 1, {.call = MIN_HP}, 0},
    {"4096 x 4096", 4096, 4096, 1, {.call = MIN_HP}, 0},
    {"5000 x 5001", 5000, 5001, 1, {.call = MIN_HP}, 0},
    {"10000 x 10000", 10000, 10000, 1, {.call = MIN_HP}, 0},
    {"3000 x 30001", 3000, 30001, 1, {.call = MIN_HP}, 0},
    {"15 x 1000001", 15, 1000001, 1, {.call = MIN_HP}, 0},
    {"100 x 10^6", 100, 1000000, 1, {.call = MIN_HP}, 0},
    {"10^6 x 100", 1000000, 100, 1, {.call = MIN_HP}, 0},
    {"10^6 x 1", 1000000, 1, 1, {.call = MIN_HP}, 0},
    {"batch of 10000 3 x 3", 3, 3, 10000, {.call = BATCH}, 0},
    {"batch of 10000 8 x 8", 8, 8, 10000, {.call = BATCH}, 0},
    {"batch of 10000 8 x 8; 2 x 10^9", 8, 8, 10000, {.call = BATCH, .terrain = VAST}, 0},
    {"batch of 1000 64 x 4", 64, 4, 1000, {.call = BATCH}, 0},
    {"batch of 1000 65 x 4", 65, 4, 1000, {.call = BATCH}, 0},
    {"stack of 20000 50 x 50", 50, 50, 20000, {.call = BATCH}, 0},
    {"stack of 32 walled 16 x 1000", 16, 1000, 32, {.call = BATCH, .terrain = WALLED}, 0},
    {"avx2 200 x 200", 200, 200, 1, {.call = SOLVE, .backend = DUNGEON_BACKEND_AVX2}, 1},
    {"avx2 1000 x 1000", 1000, 1000, 1, {.call = SOLVE, .backend = DUNGEON_BACKEND_AVX2}, 1},
    {"avx512 200 x 200", 200, 200, 1, {.call = SOLVE, .backend = DUNGEON_BACKEND_AVX512}, 1},
    {"avx512 1000 x 1000", 1000, 1000, 1, {.call = SOLVE, .backend = DUNGEON_BACKEND_AVX512}, 1},
    {"scalar 1000 x 1000", 1000, 1000, 1, {.call = SOLVE, .backend = DUNGEON_BACKEND_SCALAR}, 1},
    {"2 threads 10000 x 10000", 10000, 10000, 1, {.call = SOLVE, .threads = 2}, 1},
    {"64 threads 10000 x 10000", 10000, 10000, 1, {.call = SOLVE, .threads = 64}, 1},
    {"column-major 1000 x 1000", 1000, 1000, 1, {.call = SOLVE, .column_major = 1}, 1},
    {"int8 10000 x 10000", 10000, 10000, 1, {.call = SOLVE, .cell_size = 1}, 1},
    {"2 threads int8 10000 x 10000",
     10000,
     10000,
     1,
     {.call = SOLVE, .cell_size = 1, .threads = 2},
     1},
    {"int16 1000 x 1000", 1000, 1000, 1, {.call = SOLVE, .cell_size = 2}, 1},
    {"int64 1000 x 1000", 1000, 1000, 1, {.call = SOLVE, .cell_size = 8}, 1},
    {"int64 300000 x 30", 300000, 30, 1, {.call = SOLVE, .cell_size = 8}, 1},
    {"reversed 1000 x 1000", 1000, 1000, 1, {.call = SOLVE, .reversed = 1}, 1},
    {"every other column 1000 x 1000", 1000, 1000, 1, {.call = SOLVE, .spread = 1}, 1},
    {"walls 1000 x 1000", 1000, 1000, 1, {.call = SOLVE, .terrain = WALLED}, 1},
    {"cap 1000 x 1000", 1000, 1000, 1, {.call = SOLVE, .max_hp = 1000000}, 1},
    {"cap 200 x 5000", 200, 5000, 1, {.call = SOLVE, .max_hp = 10000000}, 1},
    {"cap 1000 x 30000", 1000, 30000, 1, {.call = SOLVE, .max_hp = 100000000}, 1},
    {"cap; 2 threads 5000 x 10000",
     5000,
     10000,
     1,
     {.call = SOLVE, .max_hp = 10000000, .threads = 2},
     1},
    {"generous band 1000 x 1000", 1000, 1000, 1, {.call = BAND, .terrain = GENEROUS}, 1},
    {"extreme cell 1000 x 1000", 1000, 1000, 1, {.call = SOLVE, .terrain = EXTREME_MIDDLE}, 1},
    {"extreme exit 1000 x 1000", 1000, 1000, 1, {.call = SOLVE, .terrain = EXTREME_EXIT}, 1},
    {"12 x 12; 2 x 10^9", 12, 12, 1, {.call = SOLVE, .terrain = VAST}, 1},
    {"max_gain 1000 x 1000", 1000, 1000, 1, {.call = GAIN}, 1},
    {"max_gain of 0..10^7 1000 x 1000", 1000, 1000, 1, {.call = GAIN, .terrain = RICH}, 1},
    {"walls; 4 x 10^6 1000 x 1000", 1000, 1000, 1, {.call = SOLVE, .terrain = WALLED_LARGE}, 1},
    {"walls; some -10^9 1000 x 1000", 1000, 1000, 1, {.call = SOLVE, .terrain = WALLED_TRAPS}, 1},
    {"table 1000 x 1000", 1000, 1000, 1, {.call = TABLE}, 1},
    {"table 10000 x 200", 10000, 200, 1, {.call = TABLE}, 0},
    {"table; int64 50000 x 100", 50000, 100, 1, {.call = TABLE, .cell_size = 8}, 0},
    {"table; column-major 256 x 256", 256, 256, 1, {.call = TABLE, .column_major = 1}, 0},
    {"table; column-major 1024 x 1024", 1024, 1024, 1, {.call = TABLE, .column_major = 1}, 0},
    {"table; extreme exit 10^5 x 100", 100000, 100, 1, {.call = TABLE, .terrain = EXTREME_EXIT}, 0},
    {"reach 1000 x 1000", 1000, 1000, 1, {.call = REACH}, 1},
    {"reach 200 x 200", 200, 200, 1, {.call = REACH}, 1},
    {"reach 32 x 32", 32, 32, 1, {.call = REACH}, 1},
    {"reach; walls 1000 x 1000", 1000, 1000, 1, {.call = REACH, .terrain = WALLED}, 1},
    {"reach; int16 1000 x 1000", 1000, 1000, 1, {.call = REACH, .cell_size = 2}, 1},
    {"reach_band 1000 x 1000", 1000, 1000, 1, {.call = REACH_BAND}, 1},
    {"reach_band 200 x 200", 200, 200, 1, {.call = REACH_BAND}, 1},
    {"reach_band 10000 x 10000", 10000, 10000, 1, {.call = REACH_BAND}, 1},
    {"reach_band; cap 1000 x 1000", 1000, 1000, 1, {.call = REACH_BAND, .max_hp = 1000000}, 1},
    {"reach_band; int16 1000 x 1000", 1000, 1000, 1, {.call = REACH_BAND, .cell_size = 2}, 1},
    {"route 4000 x 4000", 4000, 4000, 1, {.call = ROUTE}, 1},
};

/* It takes 4 GB, so it runs only when asked for by name. */
static const bench_case huge = {"huge 31623 x 31623", 31623, 31623, 1, {.call = MIN_HP}, 0};

void *allocate(size_t bytes) {
  void *block = malloc(bytes);
  if (!block) {
    fprintf(stderr, "bench: out of memory\n");
    exit(1);
  }
  return block;
}

double now(void) {
  struct timespec t;
  clock_gettime(CLOCK_MONOTONIC, &t);
  return (double)t.tv_sec + (double)t.tv_nsec * 1e-9;
}

int32_t uniform(uint64_t *state, int32_t low, int32_t high) {
  *state = *state * 6364136223846793005u + 1442695040888963407u;
  return low + (int32_t)((*state >> 32) * (uint64_t)(high - low + 1) >> 32);
}

void set_cell(void *cells, size_t cell_size, size_t index, int32_t value) {
  if (cell_size == 1) ((int8_t *)cells)[index] = (int8_t)value;
  if (cell_size == 2) ((int16_t *)cells)[index] = (int16_t)value;
  if (cell_size == 4) ((int32_t *)cells)[index] = value;
  if (cell_size == 8) ((int64_t *)cells)[index] = value;
}

static int has_walls(enum terrain terrain) { return terrain == WALLED || terrain >= WALLED_LARGE; }

/* Cells are uniform in -1000..200, a tenth of that for int8_t. */
static void *make_cells(const bench_case *c, const contender *who, size_t size) {
  size_t len = c->rows * c->cols * c->count << who->spread;
  void *cells = allocate(len * size);
  uint64_t state = 1;
  for (size_t i = 0; i < len; i++) {
    int32_t cell = uniform(&state, -1000, 200);
    if (who->terrain == GENEROUS) cell = -cell;
    if (who->terrain == RICH) cell = uniform(&state, 0, 10000000);
    if (who->terrain == VAST) cell *= 2000000;
    if (who->terrain == WALLED_LARGE) cell *= 4000;
    if (who->terrain == WALLED_TRAPS && (state >> 12) % 1000 == 0) cell = -1000000000;
    /* Walls spare the ends of each map, as a blocked one would not be read whole. */
    size_t row = i / c->cols % c->rows, margin = c->rows < 100 ? 1 : 8;
    int is_spared = row < margin || row + margin >= c->rows;
    if (has_walls(who->terrain) && (state >> 20) % 20 == 0 && !is_spared) cell = INT32_MIN;
    if (who->terrain == EXTREME_MIDDLE && i == len / 2 + c->cols / 2) cell = INT32_MIN;
    if (who->terrain == EXTREME_EXIT && i == len - 1) cell = INT32_MIN;
    set_cell(cells, size, i, size == 1 ? cell / 10 : cell);
  }
  return cells;
}

typedef struct {
  const int32_t *cells;
  size_t len;
  int32_t result;
} reading;

static void *read_part(void *argument) {
  reading *part = argument;
  part->result = plain_read(part->cells, part->len);
  return NULL;
}

/* What memory allows two threads. */
static int32_t read_in_halves(const int32_t *cells, size_t len) {
  reading first = {cells, len / 2, 0}, second = {cells + len / 2, len - len / 2, 0};
  pthread_t other;
  if (pthread_create(&other, NULL, read_part, &second) != 0) abort();
  read_part(&first);
  pthread_join(other, NULL);
  return first.result ^ second.result;
}

/* The loop that does what `call` does. The route's moves follow its table. */
static int64_t loop_for(enum call call, const int32_t *cells, const bench_case *c, int64_t *room) {
  puzzle p = {cells, c->rows, c->cols, 0, room, NULL};
  if (call == ROUTE) p.moves = (char *)(room + c->rows * c->cols);
  return (call == TABLE || call == REACH ? table_loop
          : call == ROUTE                ? route_loop
                                         : rolling_int32)(&p);
}

static int has_backend(uint32_t backend) {
  static const int8_t cell = 0;
  const dungeon_map map = DUNGEON_MAP(&cell, 1, 1);
  dungeon_options options = DUNGEON_OPTIONS_INIT;
  int64_t hp;
  options.backend = backend;
  return dungeon_solve(&map, &options, &hp) == DUNGEON_OK;
}

/* Calls `repeats` times, and returns the last map's answer. */
static int64_t run(const bench_case *c, const contender *who, const void *cells, void *out,
                   size_t repeats) {
  size_t rows = c->rows, cols = c->cols, len = rows * cols;
  ptrdiff_t size = who->cell_size ? (ptrdiff_t)who->cell_size : 4;
  dungeon_map map = {cells, rows, cols, size * (ptrdiff_t)cols, size, (size_t)size};
  if (who->spread) map.row_stride *= 2, map.col_stride *= 2;
  if (who->column_major) map.row_stride = size, map.col_stride = size * (ptrdiff_t)rows;
  if (who->reversed) {
    map.cells = (const char *)cells + (ptrdiff_t)(len - 1) * size;
    map.row_stride *= -1, map.col_stride *= -1;
  }
  dungeon_options options = DUNGEON_OPTIONS_INIT;
  options.flags = has_walls(who->terrain) ? DUNGEON_FLAG_WALLS : 0;
  options.threads = who->threads;
  options.backend = who->backend;
  options.max_hp = who->max_hp;

  const int32_t *packed = cells;
  int64_t *needs = out, answer = 0;
  /* That is about the least HP, so he dies in much of the map and lives in much. */
  const int64_t start_hp = 120 * (int64_t)(rows + cols);
  int32_t narrow = 0;
  dungeon_status status = DUNGEON_OK;
#define REPEAT for (size_t i = 0; i < repeats; i++)
  switch (who->call) {
    case LOOP:
      REPEAT for (size_t m = 0; m < c->count; m++) answer =
          loop_for(c->subject.call, packed + m * len, c, out);
      break;
    case READ:
      REPEAT narrow = (who->threads ? read_in_halves : plain_read)(packed, len * c->count);
      break;
    case MIN_HP: REPEAT status = dungeon_min_hp(packed, rows, cols, &narrow); break;
    case SOLVE: REPEAT status = dungeon_solve(&map, &options, &answer); break;
    case ROUTE: REPEAT status = dungeon_route(&map, &options, out, rows + cols, &answer); break;
    case GAIN: REPEAT status = dungeon_max_gain(&map, &options, &answer); break;
    case TABLE:
      REPEAT status = dungeon_table(&map, &options, needs, len);
      answer = needs[0];
      break;
    case REACH: REPEAT status = dungeon_reach(&map, &options, start_hp, needs, len); break;
    case BAND:
      REPEAT {
        for (size_t j = 0; j < cols; j++) needs[j] = j + 1 < cols ? DUNGEON_NO_WAY : 1;
        status = dungeon_solve_band(&map, &options, needs, cols);
      }
      break;
    case REACH_BAND:
      REPEAT {
        for (size_t j = 0; j < cols; j++) needs[j] = j > 0 ? 0 : start_hp;
        status = dungeon_reach_band(&map, &options, needs, cols);
      }
      break;
    case BATCH:
      REPEAT status = dungeon_solve_batch(&map, c->count, (ptrdiff_t)len * size, &options, needs);
      answer = needs[c->count - 1];
      break;
  }
  if (status != DUNGEON_OK) {
    fprintf(stderr, "bench: %s: %s\n", c->name, dungeon_status_message(status));
    exit(1);
  }
  return answer + narrow;
}

static void measure(const bench_case *c, int csv) {
  if (!has_backend(c->subject.backend)) {
    fprintf(stderr, "skipped: %s, as this CPU lacks it\n", c->name);
    return;
  }
  const contender plain = {.call = SOLVE}, *subject = &c->subject;
  const int is_reach = subject->call == REACH || subject->call == REACH_BAND;
  contender who[4] = {*subject, {.call = LOOP}, {.call = READ, .threads = subject->threads}, plain};
  if (is_reach) who[3] = *subject, who[3].call = subject->call == REACH ? TABLE : BAND;
  size_t len = c->rows * c->cols * c->count;
  int same_cells = subject->terrain == HARSH && !subject->cell_size && !subject->spread;
  void *cells = make_cells(c, &plain, 4);
  void *own =
      same_cells ? cells : make_cells(c, subject, subject->cell_size ? subject->cell_size : 4);
  int has_table = subject->call == TABLE || subject->call == ROUTE || subject->call == REACH;
  void *out = allocate(8 * ((has_table ? len : 0) + c->rows + c->cols + c->count));

  size_t repeats = 1 + 4000000 / (len + 20);
  double best[4] = {1e9, 1e9, 1e9, 1e9}, start = now();
  int64_t answers[4];
  for (int turn = 0; turn < 12 || now() - start < 1; turn++) {
    for (int i = 0; i < 3 + c->versus_twin; i++) {
      double before = now();
      answers[i] = run(c, &who[i], i == 0 || (i == 3 && is_reach) ? own : cells, out, repeats);
      double took = (now() - before) / (double)repeats;
      if (took < best[i]) best[i] = took;
    }
  }
  if (same_cells && subject->call != GAIN && !is_reach && !subject->reversed &&
      answers[0] != answers[1]) {
    fprintf(stderr, "bench: %s: the library and the loop disagree\n", c->name);
    exit(1);
  }
  printf(csv ? "%s,%.2f,%.2f,%.2f," : "%-31s %9.2f %14.2f %13.2f", c->name,
         (double)len / best[0] / 1e9, best[1] / best[0], best[2] / best[0]);
  if (c->versus_twin) printf(csv ? "%.2f" : " %14.2f", best[3] / best[0]);
  printf("\n");
  fflush(stdout);
  if (own != cells) free(own);
  free(cells);
  free(out);
}

int main(int argc, char **argv) {
  int csv = argc > 1 && strcmp(argv[1], "--csv") == 0;
  const char *word = argc > 1 + csv ? argv[1 + csv] : "";
  printf("# dungeon %s, back end %s\n", dungeon_version(), dungeon_backend_name());
  static const struct {
    const char *name;
    void (*print)(void);
  } tables[] = {{"races", print_races},
                {"bands", print_bands},
                {"shortcut", print_shortcut},
                {"blocked", print_blocked},
                {"unseen", print_unseen}};
  for (size_t i = 0; i < sizeof tables / sizeof *tables; i++) {
    int is_alone = strcmp(word, tables[i].name) == 0;
    if (!csv && (!*word || is_alone)) tables[i].print();
    if (is_alone) return 0;
  }
  printf(csv ? "%s,%s,%s,%s,%s\n" : "%-31s %9s %14s %13s %14s\n", "case", "Gcells/s",
         "x rolling row", "x plain read", "x its twin");
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
    if (strstr(cases[i].name, word)) measure(&cases[i], csv);
  if (strcmp(word, "huge") == 0) measure(&huge, csv);
  return 0;
}
