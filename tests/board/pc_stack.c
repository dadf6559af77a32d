/* The header's bound on the stack, on an emulated PC whose vectors the host lacks. */
#include "../c/deepest.h"
#include "../c/oracle.h"

/* The memory from above the stack of pc.S to the end that bochsrc gives. Nothing is freed. */
void *room(size_t bytes, size_t alignment) {
  static uintptr_t used = 16 << 20;
  uintptr_t start = (used + alignment - 1) / alignment * alignment;
  used = start + bytes;
  CHECK(used <= 512 << 20);
  return (void *)start;
}

int main(void) {
  void *(*volatile calls)(void *) = mark_and_call;
  volatile unsigned char *top, *low;
  __asm__ volatile("mov %%rsp, %0" : "=r"(top));
  low = top - 3 * PROMISED_STACK;
  for (volatile unsigned char *byte = low; byte < top; byte++) *byte = PAINT;
  chosen_backend = DUNGEON_BACKEND_AVX512;
  calls((void *)&top);
  while (*low == PAINT) low++;

  char digits[] = "00000";
  for (ptrdiff_t i = 4, rest = top - low; i >= 0; i--, rest /= 10) digits[i] += rest % 10;
  say("peak stack: "), say(digits), say(" bytes\n");
  CHECK(top - low <= PROMISED_STACK);
  say("stack passed: "), say(dungeon_backend_name()), say("\n");
  return 0;
}
