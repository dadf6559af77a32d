/* What the command is measured against: the plainest way to read a CSV of up to 4000 x 4000 cells.
 */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_CELLS = 4000 * 4000 };

int main(int argc, char **argv) {
  static char line[1 << 16];
  static int32_t cells[MOST_CELLS];
  FILE *file = argc == 2 ? fopen(argv[1], "r") : NULL;
  size_t len = 0;
  while (file && fgets(line, sizeof line, file)) {
    for (char *next = line, *end = NULL; len < MOST_CELLS && (!end || *end == ','); next = end + 1)
      cells[len++] = (int32_t)strtol(next, &end, 10);
  }
  return len == 0 || printf("%d\n", (int)cells[len / 2]) < 0;
}
