/* What the parts of the benchmark share. */
#include <stddef.h>
#include <stdint.h>

/* Exits if there is no memory. */
void *allocate(size_t bytes);

/* In seconds. */
double now(void);

/* A pseudo-random number in low..high. */
int32_t uniform(uint64_t *state, int32_t low, int32_t high);

void set_cell(void *cells, size_t cell_size, size_t index, int32_t value);

/* Prints every call's speed against its own loop, on every shape. */
void print_races(void);

/* The same for the calls with walls, where so many are walls that most maps have no route. */
void print_blocked(void);

/* The same for the band calls. */
void print_bands(void);

/* Prints how much longer each call takes on maps that the CPU has not seen. */
void print_unseen(void);

/* Prints how many maps the shortcut settles, and what it gains or costs. */
void print_shortcut(void);
