#include <dungeon.h>
#include <stdio.h>

int main(void) {
  const int32_t cells[] = {-2, -3, 3, -5, -10, 1, 0, 30, -5};
  int32_t hp;
  dungeon_status status = dungeon_min_hp(cells, 3, 3, &hp);
  if (status != DUNGEON_OK) {
    fprintf(stderr, "%s\n", dungeon_status_message(status));
    return 1;
  }
  printf("minimum HP: %d\n", (int)hp);
  return 0;
}
