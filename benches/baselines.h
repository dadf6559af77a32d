/* The loops that a user would write instead of linking the library. They trust their input, and are
 * compiled for the machine at hand. */
#include <stddef.h>
#include <stdint.h>

/* What the loops with walls or a cap return if there is no route. */
#define BLOCKED (INT64_MAX / 2)

/* A packed map, and room for cols + 1 values of 8 bytes, or for the table. */
typedef struct {
  const void *cells;
  size_t rows, cols;
  int64_t max_hp;
  void *room;
  char *moves;
} puzzle;

/* The textbook's rolling row, in 32 bits where the cells allow it. */
int64_t rolling_int32(const puzzle *p);
int64_t rolling_int16(const puzzle *p);
int64_t rolling_int64(const puzzle *p);
/* int8_t cells, with walls and a cap. */
int64_t rolling_rules(const puzzle *p);
/* int32_t cells with walls, in 64 bits. */
int64_t rolling_walls(const puzzle *p);
/* The largest gain of int32_t cells. */
int64_t rolling_gain(const puzzle *p);

/* These turn the 64-bit edge in `room` into the next one: the needs above int32_t cells, above
 * int64_t cells and above those of `rolling_rules`, and the HP below int32_t cells. */
void band_int32(const puzzle *p);
void band_int64(const puzzle *p);
void band_rules(const puzzle *p);
void band_reach(const puzzle *p);

/* Both fill the table of int32_t cells, and the second walks through it. */
int64_t table_loop(const puzzle *p);
int64_t route_loop(const puzzle *p);

/* Reads each cell once: the limit that memory sets. */
int32_t plain_read(const int32_t *cells, size_t len);
