/* An assert that NDEBUG cannot turn off. */
#include <stdio.h>
#include <stdlib.h>

#if __STDC_HOSTED__
#define CHECK(condition) \
  ((condition)           \
       ? (void)0         \
       : (fprintf(stderr, "%s:%d: FAILED: %s\n", __FILE__, __LINE__, #condition), exit(1)))
#else
#include "board.h"
#define CHECK(condition) \
  ((condition) ? (void)0 : (say("FAILED: " #condition "\n"), __builtin_trap()))
#endif
