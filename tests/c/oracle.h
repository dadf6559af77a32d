/* Compares every call with the recurrence as the header states it. It needs no C library, so the
 * same code runs on microcontrollers, under emulators, between guard pages and in the fuzzer. */
#ifndef ORACLE_H
#define ORACLE_H

#include <dungeon.h>

/* Each program supplies this, and takes the blocks back itself after a trial. */
void *room(size_t bytes, size_t alignment);

typedef struct {
  dungeon_map map;
  size_t count; /* for the batch */
  ptrdiff_t map_stride;
  dungeon_options options;
  int use_workspace;
} trial;

/* A number below `limit`. */
typedef uint32_t chooser(uint32_t limit);
uint32_t pseudo_random(uint32_t limit);

/* Writes random cells through the trial's view, and picks its rules. */
void fill_trial(trial *t, chooser *choose);

/* A trial of any layout, with its cells from room(). */
trial any_trial(chooser *choose, size_t most_rows, size_t most_cols, size_t most_maps);

/* The table of map m. For the gain there is no floor or cap, and a need is 1 - gain. */
void reference(const trial *t, size_t m, int gain, int64_t *need);

/* The name of the first call that disagrees, or NULL. */
const char *run_trial(const trial *t);

int has_backend(uint32_t backend);

#endif
