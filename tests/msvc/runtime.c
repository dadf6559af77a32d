/* Stands in for the start-up code of Microsoft's C runtime, which may not be passed on. The rest
 * comes from Wine's ucrtbase.dll. */
#include <stddef.h>

#ifdef PROGRAM
int __cdecl main(void);
void __cdecl exit(int status);
int __cdecl _write(int file, const void *bytes, unsigned len);
size_t __cdecl strlen(const char *text);

void say(const char *text) { _write(1, text, (unsigned)strlen(text)); }
void mainCRTStartup(void) { exit(main()); }
#else
int _fltused;
int __stdcall _DllMainCRTStartup(void *module, unsigned long reason, void *reserved) {
  (void)module, (void)reason, (void)reserved;
  return 1;
}
#endif
