/* The parts of a C library that the hosted libdungeon.a and its tests reach. */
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

void *memmove(void *to, const void *from, size_t len) {
  if ((uintptr_t)to <= (uintptr_t)from) return memcpy(to, from, len);
  while (len--) ((volatile char *)to)[len] = ((const char *)from)[len];
  return to;
}

size_t strlen(const char *text) {
  size_t len = 0;
  while (text[len]) len++;
  return len;
}

/* For a set of one character. */
size_t strspn(const char *text, const char *set) {
  size_t len = 0;
  while (text[len] == set[0]) len++;
  return len;
}

/* There are two CPUs and no files, and no thread starts. So the caller takes the threads' path, and
 * does their work itself. */
int open(void) { return -1; }
int sched_getaffinity(void) { return -1; }
long sysconf(void) { return 2; }
int sigfillset(void) { return 0; }
int sigdelset(void) { return 0; }
int pthread_sigmask(void) { return 0; }
int pthread_create(void) { return 1; }

/* So nothing should reach these. */
void abort(void) { __builtin_trap(); }
void read(void) { abort(); }
void close(void) { abort(); }
void pthread_join(void) { abort(); }
void sched_yield(void) { abort(); }
void usleep(void) { abort(); }
void clock_gettime(void) { abort(); }
