/* Loads and unloads the shared library by its soname, twice. */
#include <dlfcn.h>
#include <dungeon.h>

#include "../c/check.h"

int main(void) {
  for (int round = 0; round < 2; round++) {
    const int32_t cell = -6;
    int32_t hp = 0;
    dungeon_status (*min_hp)(const int32_t *, size_t, size_t, int32_t *);
    void *library = dlopen("libdungeon.so.1", RTLD_NOW);
    CHECK(library && (*(void **)&min_hp = dlsym(library, "dungeon_min_hp")));
    CHECK(min_hp(&cell, 1, 1, &hp) == DUNGEON_OK && hp == 7 && dlclose(library) == 0);
  }
  return 0;
}
