#define _POSIX_C_SOURCE 200809L
#define _DARWIN_C_SOURCE
#include "report.h"

#include <dungeon.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#ifndef _WIN32
#include <sys/ioctl.h>
#endif

enum { MOST_ROWS_DRAWN = 60 };

typedef struct {
  size_t index;
  int64_t hp;
} low_point;

static size_t step(const report *r, char move) { return move == 'D' ? r->cols : 1; }

/* The first cell on the route after which HP is lowest. */
static low_point lowest(const report *r) {
  low_point low = {0, INT64_MAX};
  int64_t hp = r->min_hp;
  size_t index = 0;
  for (const char *move = r->moves;; index += step(r, *move++)) {
    hp += r->cells[index];
    if (r->max_hp && hp > r->max_hp) hp = r->max_hp;
    if (hp < low.hp) low = (low_point){index, hp};
    if (!*move) return low;
  }
}

static size_t terminal_width(void) {
#ifdef TIOCGWINSZ
  struct winsize size;
  if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0) return size.ws_col;
#endif
  return 80;
}

static int wants_colour(void) {
  const char *no_colour = getenv("NO_COLOR"), *terminal = getenv("TERM");
  return isatty(STDOUT_FILENO) && !(no_colour && *no_colour) && terminal &&
         strcmp(terminal, "dumb") != 0;
}

/* Each formats one value into `text`, and returns its length. */
typedef int formatter(const report *r, size_t index, char text[24]);

static int format_cell(const report *r, size_t index, char text[24]) {
  if (r->wall && r->cells[index] == *r->wall) return snprintf(text, 24, "#");
  return snprintf(text, 24, "%" PRId32, r->cells[index]);
}

static int format_need(const report *r, size_t index, char text[24]) {
  if (r->table[index] == DUNGEON_NO_WAY) return snprintf(text, 24, "-");
  return snprintf(text, 24, "%" PRId64, r->table[index]);
}

static int widest(const report *r, formatter *format) {
  char text[24];
  int width = 0;
  for (size_t i = 0; i < r->rows * r->cols; i++) {
    int len = format(r, i, text);
    if (len > width) width = len;
  }
  return width;
}

static void draw(const report *r, int width, low_point low) {
  int colour = wants_colour();
  const char *move = r->moves;
  char text[24];
  for (size_t i = 0, on_route = 0; i < r->rows * r->cols; i++) {
    int last = (i + 1) % r->cols == 0;
    format_cell(r, i, text);
    if (i == on_route) {
      if (colour) fputs(i == low.index ? "\033[1;31m" : "\033[1;32m", stdout);
      printf(i == low.index ? "<%*s>" : "[%*s]", width, text);
      if (colour) fputs("\033[0m", stdout);
      if (*move) on_route += step(r, *move++);
    } else {
      printf(last ? " %*s" : " %*s ", width, text);
    }
    if (last) putchar('\n');
  }
}

void print_text(const report *r) {
  printf("minimum HP: %" PRId64 "\nroute: %s\n", r->min_hp, r->moves);
  if (r->gain) printf("largest gain: %" PRId64 "\n", *r->gain);
  if (r->rows <= MOST_ROWS_DRAWN) {
    int width = widest(r, format_cell);
    if (r->cols <= terminal_width() / (size_t)(width + 2)) {
      low_point low = lowest(r);
      putchar('\n');
      draw(r, width, low);
      printf("\n[ ] the route    < > lowest HP: %" PRId64 ", at row %zu, column %zu\n", low.hp,
             low.index / r->cols + 1, low.index % r->cols + 1);
    }
  }
  if (r->table) {
    char text[24];
    int width = widest(r, format_need);
    printf("\nHP needed on entering each cell:\n");
    for (size_t i = 0; i < r->rows * r->cols; i++) {
      format_need(r, i, text);
      printf("%*s%c", width, text, (i + 1) % r->cols ? ' ' : '\n');
    }
  }
}

void print_json(const report *r) {
  low_point low = lowest(r);
  printf("{\"min_hp\": %" PRId64 ", \"route\": \"%s\", \"rows\": %zu, \"cols\": %zu", r->min_hp,
         r->moves, r->rows, r->cols);
  printf(", \"lowest\": {\"hp\": %" PRId64 ", \"row\": %zu, \"col\": %zu}", low.hp,
         low.index / r->cols, low.index % r->cols);
  if (r->gain) printf(", \"gain\": %" PRId64, *r->gain);
  for (size_t i = 0; r->table && i < r->rows * r->cols; i++) {
    char text[24];
    format_need(r, i, text);
    printf("%s%s",
           i == 0        ? ", \"table\": [["
           : i % r->cols ? ", "
                         : "], [",
           r->table[i] == DUNGEON_NO_WAY ? "null" : text);
  }
  puts(r->table ? "]]}" : "}");
}
