/* What the library is measured against. They are compiled apart from the benchmark, with
 * -O3 -march=native, so that like the library they are called and cannot be hoisted or folded. */
#include <stddef.h>
#include <stdint.h>

/* The textbook solution. `row` has room for cols + 1 values. It does not detect overflow. */
int32_t rolling_row(const int32_t *cells, size_t rows, size_t cols, int32_t *row);

/* Reads every cell once, in order. */
int32_t plain_read(const int32_t *cells, size_t len);
