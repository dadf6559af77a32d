/** The need of a cell from which the exit cannot be reached. */
#define DUNGEON_NO_WAY INT64_MAX

/**
 * Initialises a dungeon_map for packed row-major cells. The cell size is that of *(cells).
 *
 * Cells are read as signed integers. In C++, C11 and GNU C, floating-point cells are an error and
 * unsigned ones a warning. If they all fit the signed type of their size, cast the pointer.
 */
#define DUNGEON_MAP(cells, rows, cols)                                                      \
  { (cells), (size_t)(rows), (size_t)(cols), (ptrdiff_t)((size_t)(cols) * sizeof *(cells)), \
    (ptrdiff_t)sizeof *(cells),                                                             \
    sizeof *(cells) + 0 * sizeof(DUNGEON_KIND_((cells))->dungeon_cell_) }

/** Initialises a dungeon_options to the defaults. */
#define DUNGEON_OPTIONS_INIT { (uint32_t)sizeof(dungeon_options), 0, 0, 0, 0, NULL, 0 }

/** A constant expression no less than dungeon_workspace_size(rows, cols). */
#define DUNGEON_WORKSPACE_SIZE(rows, cols) DUNGEON_BYTES_(DUNGEON_MIN_(rows, cols))

/** A constant expression no less than dungeon_route_workspace_size(rows, cols). */
#define DUNGEON_ROUTE_WORKSPACE_SIZE(rows, cols)                            \
  DUNGEON_BYTES_(DUNGEON_CLAMP_(rows) + DUNGEON_CLAMP_(cols) +              \
                 2 * DUNGEON_CLAMP_(DUNGEON_MIN_(rows, cols)))

/* Helpers for the two above, which give SIZE_MAX rather than wrap. Not for direct use. */
#define DUNGEON_MIN_(a, b) ((size_t)(a) < (size_t)(b) ? (size_t)(a) : (size_t)(b))
#define DUNGEON_CLAMP_(n) DUNGEON_MIN_(n, SIZE_MAX / 8)
#define DUNGEON_BYTES_(values) (8 * DUNGEON_CLAMP_(values) + 7)

/* Keeps the functions' calling convention under /Gv, /Gz and /Gr. */
#if defined(_MSC_VER) || (defined(_WIN32) && defined(__GNUC__))
#define DUNGEON_CALL __cdecl
#else
#define DUNGEON_CALL
#endif
