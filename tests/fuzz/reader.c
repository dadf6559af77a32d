/* libFuzzer target: any text gives a map or a printable message, within the limits. */
#define _POSIX_C_SOURCE 200809L
#include <stdlib.h>
#include <string.h>

#include "../../examples_c/map_reader.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  FILE *file = size > 0 ? fmemopen((void *)data, size, "rb") : NULL;
  if (!file) return 0;
  text_map map;
  int readable =
      read_map(file, size % 8 < 4 ? (first_line_kind)(size % 8) : FIRST_LINE_GUESS, &map);
  size_t cells = map.rows * map.cols;
  if (readable ? cells == 0 || cells > size || cells > MAP_MAX_CELLS : map.cells || !map.message[0])
    abort();
  if (map.line < 1 || map.line > size + 1) abort();
  for (const char *c = map.message; *c; c++)
    if (*c < ' ' || *c > '~') abort();
  free(map.cells);
  fclose(file);
  return 0;
}
