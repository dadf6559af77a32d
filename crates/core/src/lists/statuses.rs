// Every error that C can see. `error.rs` makes `Error` of this list, and the C library's build
// script makes the header's constants, with these comments.
statuses! {
    /// The map, its cells or an output is NULL.
    NullPointer, DUNGEON_ERR_NULL_POINTER = 1, "a required pointer is null";
    /// rows or cols is 0.
    Empty, DUNGEON_ERR_EMPTY = 2, "the map has no rows or no columns";
    /// rows + cols exceeds 2^31, or the input or the output spans more than PTRDIFF_MAX bytes.
    TooLarge, DUNGEON_ERR_TOO_LARGE = 3, "the map or the output is too large to address";
    /// The answer of dungeon_min_hp, or a 64-bit cell other than a wall, does not fit in int32_t.
    Overflow, DUNGEON_ERR_OVERFLOW = 4, "the answer or a cell does not fit in 32 bits";
    /// Scratch memory could not be allocated.
    OutOfMemory, DUNGEON_ERR_OUT_OF_MEMORY = 5, "out of memory";
    /// An output array or the workspace is too small.
    BufferTooSmall, DUNGEON_ERR_BUFFER_TOO_SMALL = 6, "an output buffer or the workspace is too small";
    /// An unknown cell size, flag or back end; a stride of 0 along a dimension longer than 1; a
    /// negative max_hp; a bad struct_size; or a start_hp or an edge value out of range.
    InvalidArgument, DUNGEON_ERR_INVALID_ARGUMENT = 7, "invalid cell size, stride, option, struct_size, starting HP or edge value";
    /// The cells, a stride or an output is not aligned for its type.
    Misaligned, DUNGEON_ERR_MISALIGNED = 8, "the cells, a stride or an output are misaligned";
    /// Walls or max_hp leave no route.
    NoRoute, DUNGEON_ERR_NO_ROUTE = 9, "no route gets past the walls and the HP cap";
    /// This CPU or build lacks the requested back end.
    Unsupported, DUNGEON_ERR_UNSUPPORTED = 10, "this CPU or build lacks the requested back end";
}
