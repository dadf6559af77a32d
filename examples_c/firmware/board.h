/* The little that the firmware needs from its board. The status that main returns ends the run. */
#include <stdint.h>

void say(const char *text);
void say_number(uint32_t number);
