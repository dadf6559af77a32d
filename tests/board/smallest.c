/* The smallest useful firmware, whose flash is measured. */
#include <dungeon.h>

int main(void) {
  static const int32_t cells[] = {-2, -3, 3, -5, -10, 1, 0, 30, -5};
  int32_t hp;
  return dungeon_min_hp(cells, 3, 3, &hp) != DUNGEON_OK || hp != 7;
}
