/* What is particular to bare metal: the limits without a heap, 32-bit sizes, and the stack. */
#include <dungeon.h>

#include "board.h"

enum { PAINT = 0xA5 };
extern char _bss_end[];

static const int32_t zeroes[64 * 70];
static const int32_t example[] = {-2, -3, 3, -5, -10, 1, 0, 30, -5},
                     extremes[] = {INT32_MAX, INT32_MIN, -5};
static const dungeon_map large = DUNGEON_MAP(zeroes, 64, 64),
                         too_large = DUNGEON_MAP(zeroes, 65, 65);
static char workspace[DUNGEON_ROUTE_WORKSPACE_SIZE(65, 65)], moves[129];
static dungeon_options lent = DUNGEON_OPTIONS_INIT;
static int64_t wide;
static int32_t hp;
static int failures;

#define EXPECT(condition) \
  ((condition) ? (void)0 : (say("FAILED: " #condition "\n"), (void)failures++))

static void call_min_hp(void) {
  EXPECT(dungeon_min_hp(zeroes, 64, 70, &hp) == DUNGEON_OK && hp == 1);
}
static void call_solve(void) {
  EXPECT(dungeon_solve(&large, NULL, &wide) == DUNGEON_OK && wide == 1);
}
static void call_route(void) {
  EXPECT(dungeon_route(&large, &lent, moves, sizeof moves, &wide) == DUNGEON_OK && wide == 1);
}
static void call_reach_band(void) {
  static int64_t edge[65] = {3};
  EXPECT(dungeon_reach_band(&too_large, NULL, edge, 65) == DUNGEON_OK && edge[64] == 3);
}

static __attribute__((noinline)) uint32_t peak_stack(const char *name,
                                                     void (*volatile call)(void)) {
  volatile char *top, *low = _bss_end;
#ifdef __arm__
  __asm__ volatile("mov %0, sp" : "=r"(top));
#else
  __asm__ volatile("mv %0, sp" : "=r"(top));
#endif
  for (volatile char *byte = low; byte < top; byte++) *byte = (char)PAINT;
  call();
  while (*low == (char)PAINT) low++;
  say("stack of "), say(name), say(": "), say_number((uint32_t)(top - low)), say("\n");
  return (uint32_t)(top - low);
}

int main(void) {
  lent.workspace = workspace, lent.workspace_size = sizeof workspace, lent.threads = 4;
  EXPECT(dungeon_min_hp(example, 3, 3, &hp) == DUNGEON_OK && hp == 7);
  EXPECT(dungeon_min_hp(extremes, 1, 3, &hp) == DUNGEON_OK && hp == 7);
  EXPECT(dungeon_min_hp(extremes + 1, 2, 1, &hp) == DUNGEON_ERR_OVERFLOW);
  EXPECT(dungeon_min_hp(NULL, 3, 3, &hp) == DUNGEON_ERR_NULL_POINTER);
  EXPECT(dungeon_min_hp(example, 0, 3, &hp) == DUNGEON_ERR_EMPTY);
  EXPECT(dungeon_min_hp(example, 1 << 16, 1 << 16, &hp) == DUNGEON_ERR_TOO_LARGE);
  EXPECT(dungeon_min_hp((const void *)((uintptr_t)example + 2), 1, 1, &hp) ==
         DUNGEON_ERR_MISALIGNED);
  EXPECT(dungeon_min_hp(zeroes, 65, 65, &hp) == DUNGEON_ERR_OUT_OF_MEMORY && hp == 7);
  EXPECT(dungeon_solve(&too_large, NULL, &wide) == DUNGEON_ERR_OUT_OF_MEMORY);
  EXPECT(dungeon_solve(&too_large, &lent, &wide) == DUNGEON_OK && wide == 1);
  EXPECT(dungeon_route(&large, &lent, moves, 5, &wide) == DUNGEON_ERR_BUFFER_TOO_SMALL);
  const dungeon_map fits = DUNGEON_MAP(zeroes, 16, 16), outgrows = DUNGEON_MAP(zeroes, 17, 17);
  EXPECT(dungeon_route(&fits, NULL, moves, sizeof moves, &wide) == DUNGEON_OK);
  EXPECT(dungeon_route(&outgrows, NULL, moves, sizeof moves, &wide) == DUNGEON_ERR_OUT_OF_MEMORY);
  EXPECT(peak_stack("dungeon_min_hp", call_min_hp) <= 1024);
  EXPECT(peak_stack("dungeon_solve", call_solve) <= 2048);
  EXPECT(peak_stack("dungeon_route", call_route) <= 4096);
  EXPECT(peak_stack("dungeon_reach_band", call_reach_band) <= 2048);
  return failures;
}
