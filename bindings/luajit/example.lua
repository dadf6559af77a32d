-- luajit example.lua
local ffi = require("ffi")
ffi.cdef([[
  int32_t dungeon_min_hp(const int32_t *cells, size_t rows, size_t cols, int32_t *out);
  const char *dungeon_status_message(int32_t status);
]])
local dungeon = ffi.load("dungeon")

--- Returns the least starting HP, or nil and a message.
local function min_hp(cells, rows, cols)
  assert(#cells == rows * cols, "expected rows * cols cells")
  local out = ffi.new("int32_t[1]")
  local status = dungeon.dungeon_min_hp(ffi.new("int32_t[?]", #cells, cells), rows, cols, out)
  if status ~= 0 then
    return nil, ffi.string(dungeon.dungeon_status_message(status))
  end
  return out[0]
end

print("minimum HP: " .. assert(min_hp({ -2, -3, 3, -5, -10, 1, 0, 30, -5 }, 3, 3)))
local _, message = min_hp({ -2 ^ 31 }, 1, 1)
print("error: " .. message)
