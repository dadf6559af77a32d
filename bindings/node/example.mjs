// npm install && node example.mjs
import koffi from "koffi";

const names = { darwin: "libdungeon.1.dylib", win32: "dungeon.dll" };
const library = koffi.load(names[process.platform] ?? "libdungeon.so.1");
const solve = library.func(
  "int32_t dungeon_min_hp(const int32_t *cells, size_t rows, size_t cols, _Out_ int32_t *out)",
);
const message = library.func("const char *dungeon_status_message(int32_t status)");

/** @param {Int32Array} cells @param {number} rows @param {number} cols @returns {number} */
function minHp(cells, rows, cols) {
  if (cells.length !== rows * cols) throw new RangeError("expected rows * cols cells");
  const out = [0];
  const status = solve(cells, rows, cols, out);
  if (status !== 0) throw new Error(message(status));
  return out[0];
}

console.log(`minimum HP: ${minHp(Int32Array.of(-2, -3, 3, -5, -10, 1, 0, 30, -5), 3, 3)}`);
try {
  minHp(Int32Array.of(-(2 ** 31)), 1, 1);
} catch (error) {
  console.log(`error: ${error.message}`);
}
