// usage: node test.mjs FOLDER, where `make wasm` has put the module.
import assert from "node:assert/strict";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

const { load, DungeonError, WALL } = await import(pathToFileURL(`${process.argv[2]}/dungeon.mjs`));
const dungeon = await load();
const map = { cells: [-2, -3, 3, -5, -10, 1, 0, 30, -5], rows: 3, cols: 3 };

test("every call on the example", () => {
  assert.deepEqual([dungeon.minHp(map), dungeon.maxGain(map)], [7, 18]);
  assert.deepEqual(dungeon.route(map), { minHp: 7, moves: "RRDD" });
  assert.deepEqual([...dungeon.table(map, { maxHp: 7 })], [7, 5, 2, 6, Infinity, 5, 1, 1, 6]);
  assert.deepEqual([...dungeon.reach(map, 7)], [5, 2, 5, 0, 0, 6, 0, 0, 1]);
  assert.deepEqual([...dungeon.viable(map, 8)], [1, 1, 1, 1, 0, 1, 1, 1, 1]);
  assert.deepEqual([...dungeon.batch({ ...map, rows: 1, count: 3 })], [6, 16, 1]);
  assert.deepEqual([...dungeon.solveBand(map, [Infinity, Infinity, 1])], [7, 5, 2]);
  assert.deepEqual([...dungeon.reachBand(map, [7, 0, 0])], [0, 0, 1]);
  assert.match(dungeon.version, /^1\./);
});

test("types, walls and caps", () => {
  const bytes = Int8Array.of(99, ...map.cells.with(2, -128)).subarray(1);
  for (const cells of [bytes, map.cells.with(2, WALL), Float64Array.from(map.cells.with(2, WALL))]) {
    assert.equal(dungeon.minHp({ ...map, cells }, { walls: true }), 8);
  }
  assert.deepEqual([dungeon.minHp(map, { maxHp: 6 }), dungeon.route(map, { maxHp: 6 })], [Infinity, null]);
  const deep = { cells: [WALL, WALL], rows: 1, cols: 2 };
  assert.deepEqual([2 ** 32, 2 ** 32 + 1].map((maxHp) => dungeon.minHp(deep, { maxHp })), [Infinity, 2 ** 32 + 1]);
});

test("maps that need a workspace and more memory", () => {
  const large = { cells: new Int16Array(700 * 900).fill(-1), rows: 700, cols: 900 };
  assert.deepEqual([dungeon.minHp(large), dungeon.route(large).minHp, dungeon.table(large)[0]], [1600, 1600, 1600]);
  assert.equal(dungeon.minHp(map), 7);
});

test("bad arguments", () => {
  for (const bad of [{ rows: 2 }, { cols: 1.5 }, ...[0.5, 2 ** 31, "1"].map((cell) => ({ cells: map.cells.with(0, cell) }))]) {
    assert.throws(() => dungeon.minHp({ ...map, ...bad }), RangeError);
  }
  assert.throws(() => dungeon.reach(map, 0), /startHp/);
  assert.throws(() => dungeon.solveBand(map, [0, 0, 1]), DungeonError);
  assert.throws(() => dungeon.minHp({ cells: BigInt64Array.of(1n << 40n), rows: 1, cols: 1 }), { status: 4 });
});
