/* Reads a grid of integers from text, as people save it. docs/solve.md gives the rules. */
#ifndef MAP_READER_H
#define MAP_READER_H

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#ifndef MAP_MAX_CELLS
#define MAP_MAX_CELLS 1000000000
#endif
#define MAP_MAX_NESTING 32
#define MAP_MAX_BYTES (32 * (uint64_t)MAP_MAX_CELLS)

/* What the first line of numbers is. */
typedef enum {
  FIRST_LINE_GUESS,
  FIRST_LINE_SIZE,
  FIRST_LINE_ROW,
  FIRST_LINE_TITLE
} first_line_kind;

typedef struct {
  int32_t *cells; /* packed row-major, for the caller to free; NULL after a failure */
  size_t rows, cols;
  /* The cause of a failure. After a success it is empty, or a warning. Printable ASCII only. */
  char message[256];
  size_t line; /* of the message, from 1 */
} text_map;

/* Returns 1 if `file` holds exactly one map, else 0. */
int read_map(FILE *file, first_line_kind first_line, text_map *map);

#endif
