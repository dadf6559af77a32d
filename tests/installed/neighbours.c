/* Uses this library beside another that is written in Rust. */
#include <dungeon.h>

#include "../c/check.h"

size_t neighbour_digits(int32_t number);

int main(void) {
  const int32_t cell = -999;
  int32_t hp = 0;
  CHECK(dungeon_min_hp(&cell, 1, 1, &hp) == DUNGEON_OK && neighbour_digits(hp) == 4);
  return 0;
}
