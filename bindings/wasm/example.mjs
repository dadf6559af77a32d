// node example.mjs dungeon.wasm
import { readFile } from "node:fs/promises";

const { instance } = await WebAssembly.instantiate(await readFile(process.argv[2]));
const { memory, dungeon_min_hp, dungeon_status_message } = instance.exports;

// The module has no heap, so all memory beyond its first size is ours.
const base = memory.buffer.byteLength;

function cString(address) {
  const bytes = new Uint8Array(memory.buffer, address);
  return new TextDecoder().decode(bytes.subarray(0, bytes.indexOf(0)));
}

/** @param {Int32Array} cells @param {number} rows @param {number} cols @returns {number} */
function minHp(cells, rows, cols) {
  if (cells.length !== rows * cols) throw new RangeError("expected rows * cols cells");
  const missing = base + 4 + cells.byteLength - memory.buffer.byteLength;
  if (missing > 0) memory.grow(Math.ceil(missing / 65536));
  const words = new Int32Array(memory.buffer, base); // the answer, then the cells
  words.set(cells, 1);
  const status = dungeon_min_hp(base + 4, rows, cols, base);
  if (status !== 0) throw new Error(cString(dungeon_status_message(status)));
  return words[0];
}

console.log(`minimum HP: ${minHp(Int32Array.of(-2, -3, 3, -5, -10, 1, 0, 30, -5), 3, 3)}`);
try {
  minHp(Int32Array.of(-(2 ** 31)), 1, 1);
} catch (error) {
  console.log(`error: ${error.message}`);
}
