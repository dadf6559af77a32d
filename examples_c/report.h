/* Prints what solve has found, for people or as JSON. */
#ifndef REPORT_H
#define REPORT_H

#include <stddef.h>
#include <stdint.h>

/* `wall`, `table` and `gain` are NULL unless they were asked for. */
typedef struct {
  const int32_t *cells;
  size_t rows, cols;
  const int32_t *wall;
  int64_t max_hp, min_hp;
  const char *moves;
  const int64_t *table, *gain;
} report;

void print_text(const report *r);
void print_json(const report *r);

#endif
