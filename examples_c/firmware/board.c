/* Start-up and semihosting for Cortex-M and RV32, with no C library. The FPU is left off. */
#include "board.h"

#include <stddef.h>

enum { WRITE_TEXT = 0x04, EXIT_WITH_STATUS = 0x20, APPLICATION_EXIT = 0x20026, FAULT_STATUS = 99 };

extern char _data_load[], _data[], _bss[], _bss_end[], _stack[];
int main(void);

static void semihost(long operation, const void *argument) {
#ifdef __arm__
  register long first __asm__("r0") = operation;
  register const void *second __asm__("r1") = argument;
  __asm__ volatile("bkpt 0xab" : "+r"(first) : "r"(second) : "memory");
#else
  register long first __asm__("a0") = operation;
  register const void *second __asm__("a1") = argument;
  __asm__ volatile(
      ".balign 16\n.option push\n.option norvc\nslli x0, x0, 31\nebreak\nsrai x0, x0, 7\n.option "
      "pop"
      : "+r"(first)
      : "r"(second)
      : "memory");
#endif
}

void say(const char *text) { semihost(WRITE_TEXT, text); }

void say_number(uint32_t number) {
  char text[11], *digit = text + 10;
  *digit = '\0';
  do *--digit = (char)('0' + number % 10);
  while (number /= 10);
  say(digit);
}

static _Noreturn void stop(long status) {
  const long block[2] = {APPLICATION_EXIT, status};
  for (;;) semihost(EXIT_WITH_STATUS, block);
}

void reset(void) {
  for (volatile char *byte = _data; byte < _bss_end; byte++)
    *byte = byte < _bss ? _data_load[byte - _data] : 0;
  stop(main());
}

#ifdef __arm__
static void fault(void) { stop(FAULT_STATUS); }
__attribute__((section(".boot"), used)) static const uintptr_t vectors[] = {
    (uintptr_t)_stack, (uintptr_t)reset, (uintptr_t)fault, (uintptr_t)fault};
#else
__asm__(".pushsection .boot, \"ax\"\nla sp, _stack\nj reset\n.popsection");
#endif

/* The C compiler may call these for the firmware's own structs. The library has its own. */
void *memset(void *to, int byte, size_t len) {
  while (len--) ((volatile char *)to)[len] = (char)byte;
  return to;
}

void *memcpy(void *to, const void *from, size_t len) {
  while (len--) ((volatile char *)to)[len] = ((const char *)from)[len];
  return to;
}
