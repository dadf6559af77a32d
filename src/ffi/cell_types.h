/* Helpers for DUNGEON_MAP. The type of the cells picks a struct, whose member is fine,
 * deprecated or missing. Not for direct use. */
#define DUNGEON_UNSIGNED_ "dungeon reads cells as signed: use a signed type, or cast the pointer"
struct dungeon_signed_ { char dungeon_cell_; };
struct dungeon_cells_must_be_integers_ { char dungeon_none_; };
struct dungeon_unsigned_ {
#if defined(__clang__) || (defined(__GNUC__) && __GNUC__ >= 5)
  __attribute__((__deprecated__(DUNGEON_UNSIGNED_)))
#elif defined(_MSC_VER)
  __declspec(deprecated(DUNGEON_UNSIGNED_))
#endif
  char dungeon_cell_;
};
#define DUNGEON_KINDS_(each, u8, u16, u32)                                                      \
  each(u8, unsigned) each(u16, unsigned) each(u32, unsigned) each(unsigned long, unsigned)      \
  each(unsigned long long, unsigned) each(float, cells_must_be_integers)                        \
  each(double, cells_must_be_integers) each(long double, cells_must_be_integers)
#define DUNGEON_CASE_(type, kind) type: (struct dungeon_##kind##_ *)0,
#define DUNGEON_GENERIC_(cell, u8, u16, u32) \
  _Generic(cell, DUNGEON_KINDS_(DUNGEON_CASE_, u8, u16, u32) default: (struct dungeon_signed_ *)0)
#if defined(__cplusplus) && (__cplusplus >= 201103L || defined(_MSC_VER))
#define DUNGEON_OVERLOAD_(type, kind) dungeon_##kind##_ *dungeon_kind_(const volatile type *);
extern "C++" {
  DUNGEON_KINDS_(DUNGEON_OVERLOAD_, unsigned char, unsigned short, unsigned)
  dungeon_signed_ *dungeon_kind_(...);
}
#define DUNGEON_KIND_(cells) dungeon_kind_(cells)
#elif !defined(__cplusplus) && defined(__GNUC__) && !defined(_MSC_VER) && \
    (defined(__clang__) || __GNUC__ >= 5)
/* An enum matches its unsigned type, but no other enum. So these let cells of an enum pass. */
__extension__ enum __attribute__((__packed__)) dungeon_u8_ { DUNGEON_U8_ };
__extension__ enum __attribute__((__packed__)) dungeon_u16_ { DUNGEON_U16_ = 256 };
__extension__ enum dungeon_u32_ { DUNGEON_U32_ = 65536 };
#define DUNGEON_KIND_(cells) \
  (__extension__ DUNGEON_GENERIC_(*cells, enum dungeon_u8_, enum dungeon_u16_, enum dungeon_u32_))
#elif !defined(__cplusplus) && defined(__STDC_VERSION__) && __STDC_VERSION__ >= 201112L
#define DUNGEON_KIND_(cells) DUNGEON_GENERIC_(*cells, unsigned char, unsigned short, unsigned)
#else
#define DUNGEON_KIND_(cells) ((struct dungeon_signed_ *)0)
#endif
