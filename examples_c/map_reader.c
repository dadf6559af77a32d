/* One pass over the text, in three layers: bytes become characters, characters become tokens, and
 * tokens become rows. Only the cells are kept, so memory does not depend on the rest of the text.
 * Whatever could be read in two ways is refused. */
#include "map_reader.h"

#include <errno.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum { CHUNK = 1 << 16, LOOKAHEAD = 256, SHOWN = 32 };

/* Characters are printable ASCII, tab, newline, or one of these. */
enum { END = 0, NO_BREAK_SPACE = 0x80, LETTER, SYMBOL, CONTROL };

typedef enum {
  NUMBER,
  BAD_NUMBER, /* stands where a number should, as 2.5 or NaN */
  WORD,
  RULE, /* a line drawn with characters */
  DELIMITER,
  ASSIGN, /* : or = */
  OPEN,
  CLOSE,
  NEWLINE,
  FINISH
} token_kind;

typedef struct {
  token_kind kind;
  char text[SHOWN + 4]; /* safe to print */
  int32_t value;
  const char *fault; /* why it is no cell */
  size_t line;
  /* The blanks before it. */
  size_t tabs;
  bool spaced, no_break, like_thousands;
} token;

/* Rows of equal length at the end of the cell array, the last perhaps unfinished. */
typedef struct {
  size_t start, rows, cols, line;
  size_t margin; /* delimiters before each row's first cell */
  size_t len, delimiters;
  char separator; /* the last row's: a delimiter, or a space */
  bool spaced, like_thousands;
} grid;

typedef struct {
  FILE *file;
  text_map *map;
  jmp_buf escape;

  unsigned char bytes[CHUNK];
  size_t byte_at, byte_len;
  uint64_t bytes_read;
  enum { UTF8, UTF16_LITTLE, UTF16_BIG } encoding;
  unsigned char chars[CHUNK + LOOKAHEAD + 4];
  size_t char_at, char_len;
  bool after_return;

  token token;
  size_t line, depth;
  int previous; /* the character before the next one */
  bool comma_in_numbers;
  size_t numbers_after_hash, hash_line; /* of a line that is # and numbers alone */

  int32_t *cells;
  size_t len, capacity;

  /* What has been found in brackets. A list is a grid that has no brackets around each row. */
  grid nested, list;
  size_t lists, stray_numbers;
  token stray_word; /* the first that spoilt a list */
} reader;

static void say(reader *r, size_t line, const char *format, va_list arguments) {
  vsnprintf(r->map->message, sizeof r->map->message, format, arguments);
  r->map->line = line;
}

static void warn(reader *r, size_t line, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  say(r, line, format, arguments);
  va_end(arguments);
}

static _Noreturn void fail(reader *r, size_t line, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  say(r, line, format, arguments);
  va_end(arguments);
  longjmp(r->escape, 1);
}

static _Noreturn void no_cell(reader *r, const token *t) {
  fail(r, t->line, "\"%s\" %s", t->text, t->fault);
}

/* ---- Characters ---- */

static int peek_byte(reader *r, size_t ahead) {
  if (r->byte_at + ahead >= r->byte_len && !feof(r->file)) {
    size_t kept = r->byte_len - r->byte_at;
    memmove(r->bytes, r->bytes + r->byte_at, kept);
    size_t got = fread(r->bytes + kept, 1, CHUNK - kept, r->file);
    if (ferror(r->file)) fail(r, r->line, "cannot read: %s", strerror(errno));
    r->byte_at = 0, r->byte_len = kept + got, r->bytes_read += got;
    if (r->bytes_read > MAP_MAX_BYTES)
      fail(r, r->line, "the text is over the limit of 32 bytes for each of %d cells",
           MAP_MAX_CELLS);
  }
  return r->byte_at + ahead < r->byte_len ? r->bytes[r->byte_at + ahead] : -1;
}

static void detect_encoding(reader *r) {
  int a = peek_byte(r, 0), b = peek_byte(r, 1), c = peek_byte(r, 2), d = peek_byte(r, 3);
  if ((a == 0xFF && b == 0xFE) || (a > 0 && b == 0 && c != 0 && d <= 0)) r->encoding = UTF16_LITTLE;
  if ((a == 0xFE && b == 0xFF) || (a == 0 && b > 0)) r->encoding = UTF16_BIG;
}

/* The next code point, or -1. A byte that is not UTF-8 is taken as Windows-1252. */
static long next_code_point(reader *r) {
  long first = peek_byte(r, 0);
  if (first < 0) return -1;
  if (r->encoding != UTF8) {
    long second = peek_byte(r, 1);
    r->byte_at += second < 0 ? 1 : 2;
    if (second < 0) return 0;
    return r->encoding == UTF16_BIG ? first << 8 | second : second << 8 | first;
  }
  size_t more = first >= 0xF0 ? 3 : first >= 0xE0 ? 2 : first >= 0xC2 ? 1 : 0, seen = 0;
  long code = first & (0x3F >> more);
  while (seen < more && (peek_byte(r, seen + 1) & 0xC0) == 0x80)
    code = code << 6 | (peek_byte(r, ++seen) & 0x3F);
  bool valid = more && seen == more && code >= 0x80;
  r->byte_at += valid ? 1 + more : 1;
  return valid ? code : first == 0x96 ? 0x2013 : first == 0x85 ? 0x2026 : first;
}

/* The character that plays a code point's part, or END for an invisible one. */
static unsigned char plain_character(long c) {
  static const struct {
    long first, last;
    unsigned char plain;
  } ranges[] = {
      {'\t', '\t', '\t'},
      {'\n', '\n', '\n'},
      {'\v', '\f', ' '},
      {'\r', '\r', '\n'},
      {0x1A, 0x1A, END},
      {0, 0x7F, CONTROL},
      {0xA0, 0xA0, NO_BREAK_SPACE},
      {0x80, 0xBF, SYMBOL},
      {0x2009, 0x2009, NO_BREAK_SPACE},
      {0x202F, 0x202F, NO_BREAK_SPACE},
      {0x2000, 0x200A, ' '},
      {0x200B, 0x200F, END},
      {0x2010, 0x2013, '-'},
      {0x2018, 0x2019, '\''},
      {0x201C, 0x201E, '"'},
      {0x2028, 0x2029, '\n'},
      {0x202A, 0x202E, END},
      {0x2060, 0x2069, END},
      {0x2212, 0x2212, '-'},
      {0x2502, 0x2503, '|'},
      {0x2551, 0x2551, '|'},
      {0x2500, 0x257F, '='},
      {0x2014, 0x2BFF, SYMBOL},
      {0x3000, 0x3000, ' '},
      {0xFEFF, 0xFEFF, END},
  };
  if (c >= 0xFF01 && c <= 0xFF5E) c -= 0xFF01 - '!'; /* full-width forms */
  if (c >= ' ' && c <= '~') return (unsigned char)c;
  for (size_t i = 0; i < sizeof ranges / sizeof *ranges; i++)
    if (c >= ranges[i].first && c <= ranges[i].last) return ranges[i].plain;
  return LETTER;
}

static void refill(reader *r) {
  r->char_len -= r->char_at;
  memmove(r->chars, r->chars + r->char_at, r->char_len);
  r->char_at = 0;
  for (long c; r->char_len < CHUNK && (c = next_code_point(r)) >= 0; r->after_return = c == '\r') {
    unsigned char plain = c == '\n' && r->after_return ? END : plain_character(c);
    if (c == 0x2026) {
      memcpy(r->chars + r->char_len, "...", 3);
      r->char_len += 3;
    } else if (plain != END) {
      r->chars[r->char_len++] = plain;
    }
  }
  if (r->char_len < CHUNK) { /* the end of the file */
    memset(r->chars + r->char_len, END, CHUNK + LOOKAHEAD - r->char_len);
    r->char_len = CHUNK + LOOKAHEAD;
  }
}

/* The next LOOKAHEAD characters. */
static const unsigned char *ahead(reader *r) {
  if (r->char_at + LOOKAHEAD > r->char_len) refill(r);
  return r->chars + r->char_at;
}

static int take(reader *r) {
  int c = r->previous = *ahead(r);
  if (c == CONTROL)
    fail(r, r->line, "a control character: this is not text in the UTF-8 or UTF-16 encoding");
  r->char_at += c != END;
  r->line += c == '\n';
  return c;
}

static bool is_digit(int c) { return c >= '0' && c <= '9'; }
static bool is_letter(int c) {
  return ((c | 32) >= 'a' && (c | 32) <= 'z') || c == '_' || c == LETTER;
}
static bool is_blank(int c) { return c == ' ' || c == '\t' || c == NO_BREAK_SPACE; }
static bool ends_line(int c) { return c == '\n' || c == END; }
static bool is_one_of(int c, const char *set) { return c != END && strchr(set, c); }

/* ---- Tokens ---- */

/* Whether `word`, in lower case, is in a list that has a space around each entry. */
static bool is_listed(const char *word, const char *list) {
  char entry[16] = " ";
  size_t len = strlen(word);
  if (len == 0 || len > sizeof entry - 3) return false;
  for (size_t i = 0; i < len; i++)
    entry[i + 1] = (char)(word[i] >= 'A' && word[i] <= 'Z' ? word[i] | 32 : word[i]);
  entry[len + 1] = ' ';
  return strstr(list, entry);
}

static const char NOT_A_NUMBER[] = "is not a number";

/* Evaluates decimal text exactly. Returns why it is no cell, or NULL. */
static const char *evaluate(const reader *r, const char *s, int32_t *value) {
  bool negative = *s == '-';
  s += *s == '-' || *s == '+';
  const char *first = s, *point = NULL;
  /* The value is digits * 10^scale. Zeroes wait in `zeroes` until a later digit needs them. */
  int64_t digits = 0, cap = (int64_t)1 << 40;
  long scale = 0, zeroes = 0, count = 0, exponent = 0;
  for (; is_digit(*s) || (!point && (*s == '.' || *s == ',')); s++) {
    if (!is_digit(*s)) {
      point = s;
      continue;
    }
    count++, zeroes++, scale -= point != NULL;
    if (*s == '0') continue;
    for (; zeroes > 0; zeroes--) digits = digits < cap ? digits * 10 : cap;
    digits += *s - '0';
  }
  if (count == 0) return NOT_A_NUMBER;
  bool three_places =
      point && s - point == 4 && point - first <= 3 && *first != '0' && point > first;
  if (three_places && !is_one_of(*s, "eE") && (*point == ',' || r->comma_in_numbers))
    return "may be a fraction or have a thousands separator: save the numbers without separators";
  if (!point && *first == '0' && digits > 0 && count > 1 && r->depth > 0)
    return "starts with 0, which may mean octal";
  if (is_one_of(*s, "eE") && is_digit(s[1 + is_one_of(s[1], "+-")])) {
    bool down = s[1] == '-';
    for (s += 1 + is_one_of(s[1], "+-"); is_digit(*s); s++)
      exponent = exponent < 9999 ? exponent * 10 + *s - '0' : exponent;
    if (down) exponent = -exponent;
  }
  if (*s && !(r->depth > 0 && is_listed(s + (*s == '_'), " l ll f i8 i16 i32 i64 ")))
    return NOT_A_NUMBER;
  scale += zeroes + exponent;
  if (digits > 0 && scale < 0) return "is a fraction, and cells are whole numbers";
  for (; digits > 0 && digits < cap && scale > 0; scale--) digits *= 10;
  if (digits > (int64_t)INT32_MAX + negative)
    return "is outside the 32-bit range, -2147483648 to 2147483647";
  *value = (int32_t)(negative ? -digits : digits);
  return NULL;
}

/* Decides what a piece of text is. `whole` is false if it was too long to keep. */
static void classify(reader *r, token *t, const char *text, size_t len, bool whole) {
  size_t shown = len < SHOWN ? len : SHOWN;
  for (size_t i = 0; i < shown; i++) t->text[i] = text[i] >= ' ' && text[i] <= '~' ? text[i] : '?';
  strcpy(t->text + shown, len > SHOWN ? "..." : "");

  t->fault = whole ? evaluate(r, text, &t->value) : "is too long to be a number";
  t->kind = NUMBER;
  if (!t->fault) return;
  const char *core = text;
  while (*core && !is_letter((unsigned char)*core) && !is_digit(*core)) core++;
  t->kind =
      is_digit(*core) ||
              is_listed(text + is_one_of(*text, "+-#"), " nan inf na n/a null none true false ") ||
              is_listed(text, " - + ? ") || (*text == '#' && is_one_of(text[len - 1], "!?"))
          ? BAD_NUMBER
          : WORD;
  if (len > 1 && strspn(text, "-=+:~*_`") == len) t->kind = RULE;
  if (strncmp(text, "..", 2) == 0)
    t->kind = BAD_NUMBER, t->fault = "shows that the print-out was shortened: save the whole map";
}

/* The length of an array type's size, such as the [3] of m[3] or of [3]int, or 0. */
static size_t dimension_length(const unsigned char *s, int previous) {
  size_t len = 1;
  if (*s != '[') return 0;
  while (len < 40 && (is_digit(s[len]) || is_letter(s[len]) || s[len] == '.')) len++;
  len += len == 1 && s[1] == ',';
  if (s[len++] != ']') return 0;
  bool attached = is_letter(previous) || is_digit(previous) || previous == ']';
  return attached || s[len] == '[' || is_letter(s[len]) ? len : 0;
}

/* A # starts a comment unless it is a cell, as in 1,#,3 or a spreadsheet's #N/A or #REF!. */
static bool starts_comment(const unsigned char *s, int previous) {
  if (s[0] == '/') return s[1] == '/' || s[1] == '*';
  if (s[0] != '#' || is_one_of(previous, ",;|")) return false;
  size_t len = 1;
  while (len < 12 && ((s[len] >= 'A' && s[len] <= 'Z') || is_one_of(s[len], "/0"))) len++;
  return !(len > 3 && is_one_of(s[len], "!?")) && memcmp(s, "#N/A", 4) != 0;
}

static void skip_comment(reader *r) {
  size_t line = r->line, numbers = 0;
  bool alone = r->token.kind == NEWLINE, hash = take(r) == '#';
  if (!hash && take(r) == '*') {
    while (memcmp(ahead(r), "*/", 2) != 0)
      if (take(r) == END) fail(r, line, "this comment is never closed");
    take(r), take(r);
    return;
  }
  for (int before = '#'; !ends_line(*ahead(r)); before = r->previous) {
    int c = take(r);
    numbers += is_digit(c) && !is_digit(before);
    alone &= !is_letter(c);
  }
  if (hash && alone) r->numbers_after_hash = numbers, r->hash_line = line;
}

static void skip_to_token(reader *r, token *t) {
  t->tabs = 0, t->no_break = t->like_thousands = false;
  t->spaced = t->kind == NEWLINE && r->depth > 0; /* a row in brackets may wrap */
  for (;;) {
    const unsigned char *s = ahead(r);
    size_t dimension = dimension_length(s, r->previous);
    if (is_blank(*s)) {
      t->tabs += *s == '\t', t->spaced |= *s == ' ', t->no_break |= *s == NO_BREAK_SPACE;
      t->like_thousands = *s == NO_BREAK_SPACE && is_digit(r->previous) && is_digit(s[1]) &&
                          is_digit(s[2]) && is_digit(s[3]) && !is_digit(s[4]);
      take(r);
    } else if (starts_comment(s, r->previous)) {
      skip_comment(r);
    } else if (dimension > 0 && r->token.kind != NUMBER &&
               (r->depth == 0 || !is_digit(s[1]) || r->token.kind == WORD ||
                is_letter(s[dimension]))) {
      r->stray_numbers += dimension > 2;
      while (dimension--) take(r);
    } else {
      return;
    }
  }
}

static bool ends_word(reader *r, size_t len) {
  const unsigned char *s = ahead(r);
  if (is_digit(*s)) return false;
  if (*s == ',' && r->comma_in_numbers && is_digit(r->previous) && is_digit(s[1])) return false;
  if (is_one_of(*s, ":="))
    return !is_one_of(s[1], ":=") && (len == 0 ? s[1] != '-' || s[2] == '.' || is_digit(s[2])
                                               : !is_one_of(r->previous, ":=-"));
  return is_blank(*s) || ends_line(*s) || is_one_of(*s, ",;|()[]{}\"") ||
         (len > 0 && *s != '#' && starts_comment(s, 0));
}

/* Reads a word or a quoted string. Returns false for a string with nothing in it. */
static bool read_text(reader *r, token *t) {
  char text[LOOKAHEAD];
  size_t len = 0;
  bool whole = true;
  const unsigned char *s = ahead(r);
  int quote = is_one_of(*s, "\"'") ? take(r) : END;
  /* A number alone in parentheses is negative to an accountant. */
  bool accounting = !quote && *s == '(';
  for (;;) {
    int c = *ahead(r);
    if (quote        ? c == quote || ends_line(c)
        : accounting ? len > 0 && r->previous == ')'
                     : ends_word(r, len))
      break;
    take(r);
    if (quote && c == '\\' && is_one_of(*ahead(r), "\"\\") && r->depth > 0) c = take(r);
    if (len == 0 && is_blank(c)) continue;
    if (len + 1 < sizeof text)
      text[len++] = (char)c;
    else
      whole = false;
  }
  bool closed = !quote || *ahead(r) == quote;
  if (quote && closed) take(r);
  while (len > 0 && is_blank((unsigned char)text[len - 1])) len--;
  text[len] = '\0';
  if (len == 0) return false;
  classify(r, t, text, len, whole);
  if (accounting)
    t->fault = "may be a negative number in accounting style: write it with a minus sign";
  if (!closed && t->kind == NUMBER) t->kind = BAD_NUMBER, t->fault = "has no closing quote";
  if (!quote && strcmp(text, "/") == 0) t->kind = NEWLINE;
  return true;
}

static bool is_parenthesised_number(const unsigned char *s, int previous) {
  size_t len = 1;
  if (*s != '(' || is_letter(previous) || is_digit(previous)) return false;
  while (len < 40 && (is_digit(s[len]) || s[len] == '.')) len++;
  return len > 1 && s[len] == ')';
}

static const token *next(reader *r) {
  token *t = &r->token;
  for (;;) {
    skip_to_token(r, t);
    const unsigned char *s = ahead(r);
    t->line = r->line;
    if (!ends_word(r, 0) || *s == '"' || is_parenthesised_number(s, r->previous)) {
      if (read_text(r, t)) return t;
      continue;
    }
    int c = take(r);
    t->text[0] = (char)c, t->text[1] = '\0', t->fault = NOT_A_NUMBER;
    t->kind = c == END              ? FINISH
              : c == '\n'           ? NEWLINE
              : is_one_of(c, ",;|") ? DELIMITER
              : is_one_of(c, "([{") ? OPEN
              : is_one_of(c, ")]}") ? CLOSE
                                    : ASSIGN;
    return t;
  }
}

/* ---- Rows ---- */

static grid new_grid(const reader *r) { return (grid){.start = r->len}; }

static void store(reader *r, const token *t) {
  if (r->len == MAP_MAX_CELLS)
    fail(r, t->line, "the map is over the limit of %d cells", MAP_MAX_CELLS);
  if (r->len == r->capacity) {
    r->capacity = r->len < MAP_MAX_CELLS / 2 ? r->len + r->len / 2 + 1024 : MAP_MAX_CELLS;
    int32_t *grown = r->capacity <= SIZE_MAX / 4 ? realloc(r->cells, 4 * r->capacity) : NULL;
    if (!grown) fail(r, t->line, "out of memory");
    r->cells = grown;
  }
  r->cells[r->len++] = t->value;
}

/* Adds a cell that follows `delimiter`, if any did. A row must keep to one separator, because a
 * second kind is most likely part of a number. */
static void add_cell(reader *r, grid *g, const token *t, char delimiter) {
  char separator = g->delimiters ? delimiter : ' ';
  if (t->kind != NUMBER) no_cell(r, t);
  if (g->len == 0) {
    if (g->rows == 0) g->margin = g->delimiters, g->line = t->line;
    if (g->delimiters != g->margin)
      fail(r, g->delimiters > g->margin ? t->line : g->line, "an empty cell starts this row");
    g->spaced = g->like_thousands = false;
  } else {
    if (g->delimiters > 1) fail(r, t->line, "an empty cell follows cell %zu", g->len);
    if (g->delimiters == 0 && !t->spaced && !t->tabs && !t->no_break)
      fail(r, t->line, "nothing separates \"%s\" from the cell before it", t->text);
    g->spaced |= g->delimiters == 0 && (t->spaced || t->tabs),
        g->like_thousands |= t->like_thousands;
    if (g->spaced && g->like_thousands)
      fail(r, t->line, "a no-break space in this row may be a thousands separator");
  }
  store(r, t);
  g->len++, g->delimiters = 0;
  if (g->len > 2 && separator != g->separator)
    fail(r, t->line,
         "both '%c' and '%c' separate cells here: one may mark a fraction or thousands, or a cell "
         "may be missing",
         g->separator, separator);
  if (g->len > 1) g->separator = separator;
}

static void add_row(reader *r, grid *g, size_t len, size_t line) {
  if (g->rows > 0 && len != g->cols)
    fail(r, line, "this row has %zu cell%s, but %zu expected as in the first row", len,
         len == 1 ? "" : "s", g->cols);
  if (g->rows == 0) g->line = line;
  g->rows++, g->cols = len;
}

static void end_row(reader *r, grid *g, size_t line) {
  if (g->len > 0) add_row(r, g, g->len, line);
  g->len = g->delimiters = 0;
}

/* ---- Maps in brackets ---- */

typedef struct {
  enum { OTHER, LIST, NESTED } kind;
  grid grid;
  token spoiler;  /* of OTHER: the first thing in it that is no cell */
  bool numeric;   /* it began with a number */
  size_t numbers; /* in it, at any depth, apart from those under a key */
} group;

/* Notes a group that is no part of a larger one. */
static void offer(reader *r, const group *g) {
  if (g->kind == NESTED && r->nested.rows > 0)
    fail(r, g->grid.line, "a second map starts here, after the one on line %zu", r->nested.line);
  if (g->kind == NESTED) r->nested = g->grid;
  if (g->kind == LIST && r->lists++ == 0) r->list = g->grid;
  if (g->kind == OTHER && g->numbers > 0 && g->spoiler.fault && !r->stray_word.fault)
    r->stray_word = g->spoiler;
}

static void spoil(group *g, const token *t) {
  if (!g->spoiler.fault) g->spoiler = *t;
}

/* Reads from an opening bracket to its match. In a `flat` list, lines and semicolons end rows. */
static group read_group(reader *r, bool flat) {
  const token open = r->token;
  if (++r->depth > MAP_MAX_NESTING)
    fail(r, open.line, "brackets are nested over the limit of %d deep", MAP_MAX_NESTING);
  group self = {.grid = new_grid(r)}, child = {0};
  grid rows = new_grid(r);
  size_t children = 0, numbers = 0, line = open.line;
  token word = {0}; /* harmless if it turns out to name a constructor or a key */
  bool keyed = false, begun = false;
  char delimiter = 0;

  const token *t;
  for (t = next(r); t->kind != CLOSE; t = next(r)) {
    if (t->kind == FINISH) fail(r, open.line, "this '%s' is never closed", open.text);
    if (t->kind == ASSIGN) {
      if (numbers > 1 || (numbers && word.fault))
        spoil(&self, t);
      else if (numbers)
        r->len = self.grid.start, self.grid = new_grid(r), self.numeric = false, numbers = 0;
      keyed = true, word.fault = NULL;
    } else if (t->kind == OPEN && keyed) {
      group value = read_group(r, true);
      offer(r, &value);
    } else if (keyed) {
      r->stray_numbers += t->kind == NUMBER;
    } else if (t->kind == OPEN) {
      bool after_nested = child.kind == NESTED;
      child = read_group(r, false);
      if (word.fault && child.kind == LIST && child.grid.cols == 1 && t->text[0] == ')')
        fail(r, t->line, "a call around one number may be a cell or a row: write bare numbers");
      word.fault = NULL, children++, self.numbers += child.numbers, self.grid.delimiters = 0;
      if (after_nested || (child.kind == NESTED && children > 1))
        fail(r, t->line, "the brackets nest unevenly or three deep, and a map has two dimensions");
      if (child.kind == LIST) add_row(r, &rows, child.grid.cols, child.grid.line);
      if (child.kind == OTHER && child.numeric && child.spoiler.fault) no_cell(r, &child.spoiler);
      if (child.kind == OTHER && child.spoiler.fault) spoil(&self, &child.spoiler);
      if (child.kind == OTHER && rows.rows > 0 && !child.spoiler.fault)
        add_row(r, &rows, 0, t->line);
    } else if (t->kind == NEWLINE || (t->kind == DELIMITER && flat && t->text[0] == ';')) {
      if (flat && !self.spoiler.fault) end_row(r, &self.grid, line);
    } else if (t->kind == DELIMITER) {
      if (word.fault) spoil(&self, &word);
      delimiter = t->text[0], self.grid.delimiters++;
    } else if (t->kind == WORD || t->kind == RULE) {
      if (!word.fault) word = *t;
    } else {
      if (word.fault) spoil(&self, &word);
      self.numeric |= !begun;
      numbers++, self.numbers++, line = t->line;
      if (t->kind == BAD_NUMBER) spoil(&self, t);
      if (self.spoiler.fault || children > 0) continue;
      if (self.grid.len == 0 && self.grid.delimiters > 0)
        fail(r, line, "an empty cell starts this row");
      add_cell(r, &self.grid, t, delimiter);
    }
    begun |= t->kind != NEWLINE;
  }
  r->depth--;
  /* After the map, a word in a call is a further argument, as in array(map, int32). */
  if (word.fault && !(child.kind == NESTED && open.text[0] == '(')) spoil(&self, &word);

  if (rows.rows > 0 || child.kind == NESTED) {
    if (self.spoiler.fault) no_cell(r, &self.spoiler);
    if (numbers > 0) fail(r, line, "rows in brackets are mixed with bare numbers");
    if (child.kind != NESTED && rows.rows != children)
      fail(r, open.line, "a row in these brackets is empty");
    /* A call such as array(...) is whatever its one argument is. */
    self = child.kind == NESTED || (children == 1 && open.text[0] == '(')
               ? child
               : (group){.kind = NESTED, .grid = rows};
  } else if (numbers > 0 && children == 0 && !self.spoiler.fault) {
    if (self.grid.delimiters > 1) fail(r, line, "an empty cell ends this row");
    end_row(r, &self.grid, line);
    /* A JSON list printed with one number to a line is still one row. */
    if (self.grid.cols == 1 && delimiter == ',')
      self.grid.cols = self.grid.rows, self.grid.rows = 1;
    self.kind = LIST;
  }
  if (self.kind != OTHER && strchr("()[]{}", open.text[0])[1] != t->text[0])
    fail(r, t->line, "this '%s' does not match the '%s' on line %zu", t->text, open.text,
         open.line);
  return self;
}

/* ---- Maps in lines ---- */

/* A line above the map that does not start with a number. */
typedef struct {
  size_t line, words, numbers, delimiters;
  bool number_is_cell; /* a number is negative, or is a field of its own */
  token first;
  int32_t values[2];
} title;

typedef struct {
  first_line_kind first_line;
  grid grid;
  grid size; /* the first line, once it is known to be no row */
  title title;
  size_t names;                    /* the fields of the last title that could be column names */
  size_t stated_rows, stated_cols; /* by an ESRI grid's header */
  /* Tabs are blanks, unless every row has as many, in different places: then cells are empty. */
  size_t tabs, odd_tabs_line;
  uint64_t tab_places;
  bool tabs_are_blanks;
} lines;

/* Beside semicolons, pipes or tabs, a comma between two digits is part of a number. */
static bool has_stronger_separator(const unsigned char *s) {
  for (size_t i = 0; i + 2 < LOOKAHEAD && !ends_line(s[i]) && !is_one_of(s[i], "#/[{("); i++) {
    bool before_number = is_digit(s[i + 1]) || is_one_of(s[i + 1], "+-\"") ||
                         (s[i + 1] == ' ' && !ends_line(s[i + 2]) && s[i + 2] != '#');
    if (before_number && (is_one_of(s[i], ";|") || (s[i] == '\t' && i > 0 && is_digit(s[i - 1]))))
      return true;
  }
  return false;
}

static bool could_be_size(const reader *r, const grid *g) {
  return g->cols <= 2 && r->cells[g->start] > 0 && r->cells[g->start + g->cols - 1] > 0;
}

/* Sets the first row aside, and makes the cells after it the grid. */
static void drop_first_row(reader *r, lines *l, bool as_size) {
  grid *g = &l->grid;
  if (as_size && !could_be_size(r, g))
    fail(r, g->line, "this is no size: expected one or two positive numbers");
  if (as_size &&
      (uint64_t)r->cells[g->start] * (uint64_t)r->cells[g->start + g->cols - 1] > MAP_MAX_CELLS)
    fail(r, g->line,
         "as a size this is over the limit of %d cells, and as a row it has %zu cells, unlike the "
         "next",
         MAP_MAX_CELLS, g->cols);
  if (as_size) l->size = *g;
  g->start += g->cols, g->rows = 0;
  l->first_line = FIRST_LINE_ROW, l->tabs_are_blanks = false;
}

/* Reads the rest of a line whose first number, after `margin` delimiters, is the current token. */
static void read_row(reader *r, lines *l, size_t margin) {
  grid *g = &l->grid;
  const token *t = &r->token;
  size_t line = t->line, tabs = 0;
  uint64_t places = 0;
  char delimiter = 0;
  bool maybe_after_size = g->rows == 1 && l->first_line == FIRST_LINE_GUESS && could_be_size(r, g);
  if (maybe_after_size && g->margin == 0 && g->separator == ' ') g->margin = margin;
  for (g->delimiters = margin;; t = next(r)) {
    tabs += t->tabs;
    if (t->kind == NEWLINE || t->kind == FINISH) break;
    places = places * 1000003 + tabs;
    l->tabs_are_blanks |= t->spaced || t->kind == DELIMITER;
    if (t->kind == DELIMITER)
      delimiter = t->text[0], g->delimiters++;
    else
      add_cell(r, g, t, delimiter);
  }
  if (maybe_after_size && g->len != g->cols) drop_first_row(r, l, true);
  if (g->rows == 0) l->tabs = tabs, l->tab_places = places;
  l->tabs_are_blanks |= tabs != l->tabs;
  if (places != l->tab_places && !l->odd_tabs_line) l->odd_tabs_line = line;
  end_row(r, g, line);
  if (l->first_line == FIRST_LINE_SIZE || l->first_line == FIRST_LINE_TITLE)
    drop_first_row(r, l, l->first_line == FIRST_LINE_SIZE);
}

/* Reads the rest of a line that starts with no number: a title, or code around a map. */
static void read_prose(reader *r, lines *l, grid *bracket_rows) {
  const token *t = &r->token;
  title line = {.line = t->line, .first = *t};
  for (bool after_delimiter = false; t->kind != NEWLINE && t->kind != FINISH;
       after_delimiter = t->kind == DELIMITER, t = next(r)) {
    bool after_rows = bracket_rows->rows > 0 && line.words == 0;
    if (t->kind == OPEN) {
      group g = read_group(r, line.words > 0 || bracket_rows->rows == 0);
      if (line.words == 0 && g.kind == LIST && g.grid.rows == 1) {
        if (bracket_rows->rows == 0) *bracket_rows = (grid){.start = g.grid.start};
        if (g.grid.start != bracket_rows->start + bracket_rows->rows * bracket_rows->cols)
          fail(r, g.grid.line, "a second map starts here");
        add_row(r, bracket_rows, g.grid.cols, g.grid.line);
      } else if (after_rows && g.kind == OTHER) {
        if (g.spoiler.fault) no_cell(r, &g.spoiler);
        add_row(r, bracket_rows, 0, t->line);
      } else {
        offer(r, &g);
      }
    } else if (t->kind == DELIMITER) {
      line.delimiters++;
    } else if (after_rows && t->kind != RULE) {
      fail(r, t->line, "\"%s\" stands outside the brackets of the rows", t->text);
    } else if (t->kind == NUMBER || t->kind == BAD_NUMBER) {
      if (line.numbers < 2) line.values[line.numbers] = t->kind == NUMBER ? t->value : 0;
      line.number_is_cell |= t->text[0] == '-' || after_delimiter;
      line.numbers++, r->stray_numbers++;
    } else {
      line.words += t->kind != ASSIGN || line.words == 0;
    }
  }
  if (line.numbers == 1 && is_listed(line.first.text, " nrows "))
    l->stated_rows = (size_t)line.values[0];
  if (line.numbers == 1 && is_listed(line.first.text, " ncols "))
    l->stated_cols = (size_t)line.values[0];
  if (line.numbers > 0 && (line.numbers >= line.words || !l->title.line)) l->title = line;
  if (line.words > 1 && line.numbers == 0)
    l->names = line.words <= line.delimiters + 1 ? line.words : 1;
}

static bool is_size_of(int32_t a, int32_t b, size_t rows, size_t cols) {
  return ((size_t)a == rows && (size_t)b == cols) || ((size_t)b == rows && (size_t)a == cols);
}

static bool counts_up(const int32_t *cells, size_t len, size_t step, int32_t from) {
  for (size_t i = 0; i < len; i++)
    if (cells[i * step] != from + (int64_t)i) return false;
  return len > 2;
}

/* Settles the size line, and checks that nothing taken for a title or a row was something else. */
static grid finish_lines(reader *r, lines *l) {
  grid g = l->grid;
  if (l->size.rows > 0) {
    int32_t a = r->cells[l->size.start], b = r->cells[l->size.start + l->size.cols - 1];
    bool in_one_line = l->size.cols == 2 && (g.rows == 1 || g.cols == 1) &&
                       (size_t)a * (size_t)b == g.rows * g.cols;
    if (!is_size_of(a, b, g.rows, g.cols)) {
      if (!in_one_line)
        fail(r, g.line,
             "this row has %zu cells, but %zu expected as in the first row; if that is a size, %d "
             "x %d, then the %zu x %zu cells below do not fit it",
             g.cols, l->size.cols, (int)a, (int)b, g.rows, g.cols);
      g.rows = (size_t)a, g.cols = (size_t)b;
    }
  }
  const int32_t *cells = r->cells + g.start;
  if (l->first_line == FIRST_LINE_GUESS && could_be_size(r, &g) &&
      is_size_of(cells[0], cells[g.cols - 1], g.rows - 1, g.cols) &&
      (g.rows > 2 || g.separator == ' ' || g.cols == 1))
    fail(r, g.line,
         "the first line may be a size or a row: say which with --first-line size or --first-line "
         "row");
  if (!l->tabs_are_blanks && l->odd_tabs_line)
    fail(r, l->odd_tabs_line, "an empty cell lies between tabs, here or in the first row");
  if (l->stated_rows && l->stated_cols && (l->stated_rows != g.rows || l->stated_cols != g.cols))
    fail(r, g.line, "the header says %zu x %zu, but the map is %zu x %zu", l->stated_rows,
         l->stated_cols, g.rows, g.cols);

  const title *t = &l->title;
  bool mostly_numbers =
      t->numbers > t->words && t->numbers <= g.cols && t->numbers + t->words >= g.cols;
  bool same_fields = t->numbers >= t->words && t->numbers + t->words == g.cols && t->number_is_cell;
  if (t->line && (mostly_numbers || same_fields) &&
      !(t->numbers == 2 && !same_fields && is_size_of(t->values[0], t->values[1], g.rows, g.cols)))
    fail(
        r, t->line,
        "\"%s\" is not a number, and this line looks like a row: if it is a title, start it with #",
        t->first.text);

  if (l->first_line == FIRST_LINE_GUESS && g.rows > 1 && g.separator != ' ' &&
      counts_up(cells, g.cols, 1, 0))
    warn(r, g.line,
         "the first row counts 0, 1, 2: if those are column labels, pass --first-line title");
  if (l->names && g.cols > 1 &&
      (counts_up(cells, g.rows, g.cols, 0) || counts_up(cells, g.rows, g.cols, 1)))
    warn(r, g.line, "the first column counts up: if those are row labels, remove them");
  if (l->names > g.cols)
    warn(r, g.line, "there are %zu column names, but rows of %zu", l->names, g.cols);
  return g;
}

static grid finish_brackets(reader *r, const grid *bracket_rows) {
  if (r->nested.rows > 0 && bracket_rows->rows == 0) return r->nested;
  if (r->stray_word.fault) no_cell(r, &r->stray_word);
  if (bracket_rows->rows == 0 && r->lists == 0)
    fail(r, r->line - (r->line > 1 && r->token.kind == FINISH),
         "there is no map: no line starts with a number (remove any row labels), and no brackets "
         "hold rows of numbers");
  grid g = bracket_rows->rows > 0 ? *bracket_rows : r->list;
  if (r->nested.rows > 0 || r->lists + (bracket_rows->rows > 0) > 1)
    fail(r, g.line,
         "there is more than one list of numbers, and no one map that holds them as rows");
  if ((g.rows == 1 || g.cols == 1) && r->stray_numbers > 0 && bracket_rows->rows < 2)
    fail(r, g.line,
         "this flat list may be a row, or a map whose size is given elsewhere: put each row in "
         "brackets");
  return g;
}

static grid read_text_map(reader *r, first_line_kind first_line) {
  lines l = {.first_line = first_line};
  grid bracket_rows = {0};
  bool started = false;
  detect_encoding(r);
  while (r->token.kind != FINISH) {
    if (l.grid.rows == 0 || !r->comma_in_numbers)
      r->comma_in_numbers = has_stronger_separator(ahead(r));
    /* Pass over empty cells and drawn lines, to see how the line starts. */
    size_t margin = 0;
    token rule = {0};
    const token *t;
    bool piped = false;
    for (t = next(r);
         t->kind == DELIMITER || t->kind == RULE || (piped && strcmp(t->text, "-") == 0);
         t = next(r)) {
      if (t->kind == DELIMITER)
        margin++, piped = t->text[0] == '|';
      else
        rule = *t;
    }
    if (l.grid.rows > 0 && r->numbers_after_hash > 1 && r->numbers_after_hash + 1 == l.grid.cols &&
        r->hash_line > l.grid.line)
      fail(r, r->hash_line,
           "this may be a comment, or a row that starts with \"#\", which is not a number");
    if (t->kind == NEWLINE || t->kind == FINISH) continue;
    if (!started && t->kind != NUMBER && (t->kind != BAD_NUMBER || r->nested.rows > 0)) {
      r->comma_in_numbers = false;
      read_prose(r, &l, &bracket_rows);
      continue;
    }
    if (rule.fault) no_cell(r, &rule);
    if (r->nested.rows > 0 || bracket_rows.rows > 0)
      fail(r, t->line, "\"%s\" stands outside the brackets of the map", t->text);
    if (!started) l.grid = new_grid(r);
    started = true;
    read_row(r, &l, margin);
  }
  if (!started) return finish_brackets(r, &bracket_rows);
  if (l.grid.rows == 0) fail(r, l.grid.line, "there is no map below the first line");
  if (r->lists > 0 && r->list.rows * r->list.cols >= l.grid.cols && r->list.rows * r->list.cols > 2)
    fail(r, r->list.line, "this list may be a map, or a row of the one on line %zu", l.grid.line);
  return finish_lines(r, &l);
}

int read_map(FILE *file, first_line_kind first_line, text_map *map) {
  *map = (text_map){.message = "out of memory", .line = 1};
  reader *const volatile r = calloc(1, sizeof *r);
  if (!r) return 0;
  r->file = file, r->map = map, r->line = 1, r->token.kind = NEWLINE;
  map->message[0] = '\0';
  if (setjmp(r->escape) == 0) {
    grid g = read_text_map(r, first_line);
    map->cells = memmove(r->cells, r->cells + g.start, sizeof *r->cells * g.rows * g.cols);
    map->rows = g.rows, map->cols = g.cols;
  } else {
    free(r->cells);
  }
  free(r);
  return map->cells != NULL;
}
