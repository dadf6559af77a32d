/* Every row, output and workspace ends, or starts, at an unreadable page. The map is read-only. */
#define _DEFAULT_SOURCE
#define _DARWIN_C_SOURCE
#include <sys/mman.h>
#include <unistd.h>

#include "check.h"
#include "oracle.h"

enum { MOST_LINES = 200, LONG_LINE = 160, BLOCKS = 12, BLOCK_BYTES = 1 << 18 };

static size_t page, blocks_used;
static char *blocks, *lines;
static int at_end;

/* `count` writable stretches of `bytes`, each between two unreadable pages. */
static char *fenced(size_t count, size_t bytes) {
  char *start = mmap(NULL, count * (bytes + page) + page, PROT_NONE, MAP_PRIVATE | MAP_ANON, -1, 0);
  CHECK(start != MAP_FAILED);
  for (size_t i = 0; i < count; i++)
    CHECK(mprotect(start + page + i * (bytes + page), bytes, PROT_READ | PROT_WRITE) == 0);
  return start + page;
}

void *room(size_t bytes, size_t alignment) {
  CHECK(blocks_used < BLOCKS && bytes <= BLOCK_BYTES && bytes % alignment == 0);
  return blocks + blocks_used++ * (BLOCK_BYTES + page) + (at_end ? BLOCK_BYTES - bytes : 0);
}

static void protect(char *start, size_t count, size_t bytes, int access) {
  for (size_t i = 0; i < count; i++)
    CHECK(mprotect(start + i * (bytes + page), bytes, access) == 0);
}

/* A line is a row of a row-major map, or a column of a column-major one. */
enum layout { ROWS, COLUMNS, REVERSED, SPREAD, PACKED, LAYOUTS };

static void try_shape(size_t count, size_t len, size_t cell_size, enum layout layout) {
  trial t = {.map = {NULL, count, len, 2 * (ptrdiff_t)page, (ptrdiff_t)cell_size, cell_size},
             .count = count * 9 <= MOST_LINES && len < LONG_LINE ? 9 : 1,
             .options = DUNGEON_OPTIONS_INIT};
  if (layout == SPREAD) t.map.col_stride *= 2;
  if (layout == PACKED) t.map.row_stride = (ptrdiff_t)(len * cell_size);
  t.map_stride = t.map.row_stride * (ptrdiff_t)count;
  size_t stretches = layout == PACKED ? 1 : t.count * count,
         bytes = layout == PACKED ? BLOCK_BYTES : page;
  size_t used = layout == PACKED ? t.count * (size_t)t.map_stride
                                 : (len - 1) * (size_t)t.map.col_stride + cell_size;
  CHECK(used <= bytes);
  char *start = layout == PACKED ? blocks : lines, *first = start + (at_end ? bytes - used : 0);
  t.map.cells = first;
  if (layout == REVERSED) t.map.cells = first + used - cell_size, t.map.col_stride *= -1;
  if (layout == COLUMNS)
    t.map = (dungeon_map){first, len, count, t.map.col_stride, t.map.row_stride, cell_size};

  fill_trial(&t, pseudo_random);
  protect(start, stretches, bytes, PROT_READ);
  for (uint32_t backend = DUNGEON_BACKEND_SCALAR; backend <= DUNGEON_BACKEND_NEON; backend++) {
    t.options.backend = backend, blocks_used = 1;
    const char *wrong = has_backend(backend) ? run_trial(&t) : NULL;
    if (wrong) fprintf(stderr, "%s: %zu lines of %zu, layout %d\n", wrong, count, len, (int)layout);
    CHECK(!wrong);
  }
  protect(start, stretches, bytes, PROT_READ | PROT_WRITE);
}

/* An argument makes it try only one case in so many, for slow emulators. */
int main(int argc, char **argv) {
  static const size_t wide[] = {31, 32, 33, 36, 63, 64, 65, 128, 131};
  uint32_t one_in = argc > 1 ? (uint32_t)atoi(argv[1]) : 1, cases = 0;
  page = (size_t)sysconf(_SC_PAGESIZE);
  blocks = fenced(BLOCKS, BLOCK_BYTES), lines = fenced(MOST_LINES, page);
  for (size_t i = 0; i < 27; i++)
    for (size_t j = 0; j < 27; j++)
      for (size_t cell_size = 1; cell_size <= 8; cell_size *= 2)
        for (enum layout layout = ROWS; layout < LAYOUTS; layout++)
          for (at_end = 0; at_end < 2; at_end++)
            if (pseudo_random(one_in) == 0)
              try_shape(i < 18 ? i + 1 : wide[i - 18], j < 18 ? j + 1 : wide[j - 18], cell_size,
                        layout),
                  cases++;
  CHECK(cases > 0);
  /* Rows that are 4 KiB apart have the longest ramps. */
  for (at_end = 0; at_end < 2; at_end++, cases += 7) {
    try_shape(25, 1024, 4, ROWS), try_shape(24, 1021, 4, ROWS);
    try_shape(23, 1024, 4, PACKED), try_shape(32, 1023, 4, PACKED), try_shape(28, 1024, 4, PACKED);
    try_shape(32, 1024, 8, PACKED), try_shape(25, 513, 8, PACKED);
  }
  /* On a few long rows, half of the lanes trail by a gap, and the last turn may be short. */
  for (size_t rows = 4; rows <= 16; rows++)
    for (size_t more = 0; more < 4; more++)
      for (at_end = 0; at_end < 2; at_end++)
        if (pseudo_random(one_in) == 0) {
          try_shape(rows, LONG_LINE + more, 4, PACKED), try_shape(rows, 1023 + more, 4, PACKED);
          cases += 2;
        }
  /* The least workspace holds only some bits of these routes, so they take several passes. */
  for (at_end = 0; at_end < 2; at_end++, cases += 3)
    try_shape(4000, 8, 4, PACKED), try_shape(2700, 12, 4, PACKED), try_shape(8, 4000, 4, PACKED);
  /* A route copies long rows of small cells in pieces. */
  for (at_end = 0; at_end < 2; at_end++, cases += 2)
    try_shape(49, 501, 1, PACKED), try_shape(33, 257, 2, ROWS);
  printf("guard pages passed: %u cases\n", (unsigned)cases);
  return 0;
}
