/* solve: reads a map from a file, and shows the least starting HP and the way through. */
#include <dungeon.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "map_reader.h"
#include "report.h"

enum { EXIT_NO_ANSWER = 1, EXIT_USAGE = 2 };

static const char USAGE[] =
    "usage: solve [OPTION]... FILE\n"
    "\n"
    "Prints the least HP with which a knight crosses the map in FILE (- for standard input) from\n"
    "top left to bottom right, and his route. The map may be plain rows, CSV, JSON, an array in\n"
    "source code, NumPy output or a Markdown table.\n"
    "\n"
    "  --table            also print the HP needed on entering each cell\n"
    "  --gain             also print the largest sum of cells on any route\n"
    "  --max-hp N         HP never exceeds N\n"
    "  --wall VALUE       cells that hold VALUE cannot be entered\n"
    "  --threads N        use up to N threads\n"
    "  --first-line KIND  the first line of numbers is a size, a row or a title\n"
    "  --json             print one JSON object\n"
    "  --help             print this text\n"
    "\n"
    "Exit status: 0 for an answer, 1 for a bad map or no route, 2 for wrong usage.\n";

typedef struct {
  const char *path;
  int table, gain, json;
  int32_t wall;
  first_line_kind first_line;
  dungeon_options options;
} settings;

static _Noreturn void usage_error(const char *subject, const char *problem) {
  fprintf(stderr, "solve: %s %s\nTry 'solve --help'.\n", subject, problem);
  exit(EXIT_USAGE);
}

/* If argv[*i] is `flag`, returns its value: what follows an '=', or else the next argument. */
static const char *value_of(const char *flag, char **argv, int *i) {
  size_t len = strlen(flag);
  if (strncmp(argv[*i], flag, len) != 0) return NULL;
  if (argv[*i][len] == '=') return argv[*i] + len + 1;
  if (argv[*i][len] != '\0') return NULL;
  if (!argv[++*i]) usage_error(flag, "needs a value");
  return argv[*i];
}

static long long number(const char *flag, const char *text, long long low, long long high) {
  char *end, problem[96];
  errno = 0;
  long long value = strtoll(text, &end, 10);
  if (!errno && end != text && !*end && value >= low && value <= high) return value;
  snprintf(problem, sizeof problem, "takes a whole number from %lld to %lld", low, high);
  usage_error(flag, problem);
}

static settings parse_arguments(char **argv) {
  settings s = {.options = DUNGEON_OPTIONS_INIT};
  int flags_ended = 0;
  for (int i = 1; argv[i]; i++) {
    const char *argument = argv[i], *value;
    if (flags_ended || argument[0] != '-' || argument[1] == '\0') {
      if (s.path) usage_error(argument, "is a second FILE");
      s.path = argument;
    } else if (strcmp(argument, "--") == 0) {
      flags_ended = 1;
    } else if (strcmp(argument, "--help") == 0 || strcmp(argument, "-h") == 0) {
      fputs(USAGE, stdout);
      exit(EXIT_SUCCESS);
    } else if (strcmp(argument, "--table") == 0) {
      s.table = 1;
    } else if (strcmp(argument, "--gain") == 0) {
      s.gain = 1;
    } else if (strcmp(argument, "--json") == 0) {
      s.json = 1;
    } else if ((value = value_of("--max-hp", argv, &i))) {
      s.options.max_hp = number("--max-hp", value, 1, INT64_MAX);
    } else if ((value = value_of("--threads", argv, &i))) {
      s.options.threads = (uint32_t)number("--threads", value, 0, UINT32_MAX);
    } else if ((value = value_of("--wall", argv, &i))) {
      if (s.options.flags) usage_error("--wall", "can be given only once");
      s.wall = (int32_t)number("--wall", value, INT32_MIN, INT32_MAX);
      s.options.flags = DUNGEON_FLAG_WALLS;
    } else if ((value = value_of("--first-line", argv, &i))) {
      if (strcmp(value, "size") == 0)
        s.first_line = FIRST_LINE_SIZE;
      else if (strcmp(value, "row") == 0)
        s.first_line = FIRST_LINE_ROW;
      else if (strcmp(value, "title") == 0)
        s.first_line = FIRST_LINE_TITLE;
      else
        usage_error("--first-line", "takes size, row or title");
    } else {
      usage_error(argument, "is not an option");
    }
  }
  if (!s.path) usage_error("FILE", "is missing");
  return s;
}

/* A copy of the cells with walls marked. It is 64-bit, so that INT32_MIN can remain a cell. */
static int64_t *with_walls(const text_map *text, int32_t wall) {
  int64_t *cells = calloc(text->rows * text->cols, sizeof *cells);
  for (size_t i = 0; cells && i < text->rows * text->cols; i++)
    cells[i] = text->cells[i] == wall ? INT64_MIN : text->cells[i];
  return cells;
}

/* Works everything out before anything is printed. */
static dungeon_status solve(const settings *s, const text_map *text) {
  size_t rows = text->rows, cols = text->cols;
  int walls = s->options.flags != 0;
  int64_t gain, *marked = walls ? with_walls(text, s->wall) : NULL;
  int64_t *table = s->table ? calloc(rows * cols, sizeof *table) : NULL;
  char *moves = malloc(rows + cols - 1);
  dungeon_map map = DUNGEON_MAP(text->cells, rows, cols);
  if (walls) map = (dungeon_map)DUNGEON_MAP(marked, rows, cols);
  dungeon_options uncapped = s->options;
  uncapped.max_hp = 0;
  report found = {.cells = text->cells,
                  .rows = rows,
                  .cols = cols,
                  .wall = walls ? &s->wall : NULL,
                  .max_hp = s->options.max_hp,
                  .moves = moves,
                  .table = table,
                  .gain = s->gain ? &gain : NULL};

  dungeon_status status =
      moves && map.cells && (table || !s->table) ? DUNGEON_OK : DUNGEON_ERR_OUT_OF_MEMORY;
  if (!status) status = dungeon_route(&map, &s->options, moves, rows + cols - 1, &found.min_hp);
  if (!status && s->table) status = dungeon_table(&map, &s->options, table, rows * cols);
  if (!status && s->gain) status = dungeon_max_gain(&map, &uncapped, &gain);
  if (!status) (s->json ? print_json : print_text)(&found);
  free(marked);
  free(table);
  free(moves);
  return status;
}

int main(int argc, char **argv) {
  if (argc < 1) return EXIT_USAGE;
  settings s = parse_arguments(argv);
  FILE *file = strcmp(s.path, "-") == 0 ? stdin : fopen(s.path, "rb");
  if (!file) {
    fprintf(stderr, "%s: %s\n", s.path, strerror(errno));
    return EXIT_NO_ANSWER;
  }
  text_map text;
  int readable = read_map(file, s.first_line, &text);
  fclose(file);
  if (text.message[0])
    fprintf(stderr, "%s:%zu: %s%s\n", s.path, text.line, readable ? "warning: " : "", text.message);
  if (!readable) return EXIT_NO_ANSWER;

  dungeon_status status = solve(&s, &text);
  free(text.cells);
  if (status) fprintf(stderr, "%s: %s\n", s.path, dungeon_status_message(status));
  if (fflush(stdout) != 0 || ferror(stdout)) {
    perror("solve: cannot write the result");
    return EXIT_NO_ANSWER;
  }
  return status ? EXIT_NO_ANSWER : EXIT_SUCCESS;
}
