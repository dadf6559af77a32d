/* The parts of a C library that the hosted libdungeon.a reaches in single-threaded trials. */
#include "../c/oracle.h"

void *malloc(size_t bytes) { return room(bytes, 8); }
void free(void *block) { (void)block; }

void *memset(void *to, int byte, size_t len) {
  void *at = to;
  __asm__ volatile("rep stosb" : "+D"(at), "+c"(len) : "a"(byte) : "memory");
  return to;
}

void *memcpy(void *to, const void *from, size_t len) {
  void *at = to;
  __asm__ volatile("rep movsb" : "+D"(at), "+S"(from), "+c"(len) : : "memory");
  return to;
}
