// The least HP with which a knight can cross a grid, for browsers and Node.js. dungeon.d.mts describes
// the calls.

export const WALL = -(2 ** 31);

const NO_WAY = 2n ** 63n - 1n;
const NO_ROUTE = 9;
const PAGE = 65536;
const MAP_BYTES = 24;
const OPTIONS_BYTES = 32;

export class DungeonError extends Error {
  name = "DungeonError";

  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

export async function load(source = new URL("dungeon.wasm", import.meta.url)) {
  if (typeof source === "string" || source instanceof URL) {
    const isFile = globalThis.process?.versions?.node && !/^(https?|data):/.test(source);
    source = isFile ? (await import("node:fs/promises")).readFile(source) : fetch(source);
  }
  source = await source;
  if (source instanceof Response) {
    if (!source.ok) throw new Error(`cannot load ${source.url}: status ${source.status}`);
    source = await source.arrayBuffer();
  }
  const module = source instanceof WebAssembly.Module ? source : await WebAssembly.compile(source);
  return new Dungeon((await WebAssembly.instantiate(module)).exports);
}

function whole(name, value, least) {
  if (Number.isSafeInteger(value) && value >= least) return value;
  throw new RangeError(`${name} must be a whole number from ${least} up, not ${value}`);
}

function toNumber(value) {
  if (value === NO_WAY) return Infinity;
  if (Number.isSafeInteger(Number(value))) return Number(value);
  throw new RangeError(`${value} is too large for an exact number`);
}

function signedCells(cells) {
  if ([Int8Array, Int16Array, Int32Array, BigInt64Array].some((type) => cells instanceof type)) return cells;
  return Int32Array.from(cells, (cell) => {
    if (typeof cell === "number" && (cell | 0) === cell) return cell;
    throw new RangeError(`the cell ${cell} is not a whole number within 32 bits`);
  });
}

class Dungeon {
  #wasm;
  // Each call takes its memory from here on, beyond what the module has for itself.
  #start;
  #free;

  constructor(wasm) {
    this.#wasm = wasm;
    this.#start = wasm.memory.buffer.byteLength;
  }

  get version() {
    return this.#text(this.#wasm.dungeon_version());
  }

  minHp(map, options) {
    const [cells, out] = [this.#begin(map, options), this.#take(8)];
    return this.#isOpen(this.#wasm.dungeon_solve(...cells, out)) ? this.#numbers(out, 1)[0] : Infinity;
  }

  maxGain(map, options) {
    const [cells, out] = [this.#begin(map, options), this.#take(8)];
    return this.#isOpen(this.#wasm.dungeon_max_gain(...cells, out)) ? this.#numbers(out, 1)[0] : -Infinity;
  }

  route(map, options) {
    const cells = this.#begin(map, options, 1, this.#wasm.dungeon_route_workspace_size);
    const size = map.rows + map.cols - 1;
    const [moves, out] = [this.#take(size), this.#take(8)];
    if (!this.#isOpen(this.#wasm.dungeon_route(...cells, moves, size, out))) return null;
    return { minHp: this.#numbers(out, 1)[0], moves: this.#text(moves) };
  }

  table(map, options) {
    const cells = this.#begin(map, options);
    return this.#fill(map.rows * map.cols, (out, length) => this.#wasm.dungeon_table(...cells, out, length));
  }

  reach(map, startHp, options) {
    const [cells, start] = [this.#begin(map, options), BigInt(whole("startHp", startHp, 1))];
    return this.#fill(map.rows * map.cols, (out, length) => this.#wasm.dungeon_reach(...cells, start, out, length));
  }

  viable(map, startHp, options) {
    const [hp, needs, { cols }] = [this.reach(map, startHp, options), this.table(map, options), map];
    return Uint8Array.from(hp, (left, at) => {
      if (at === hp.length - 1) return left > 0;
      return left >= (needs[at + cols] ?? Infinity) || ((at + 1) % cols > 0 && left >= needs[at + 1]);
    });
  }

  batch(maps, options) {
    const count = whole("count", maps.count, 0);
    const [map, given] = this.#begin(maps, options, count);
    const stride = maps.rows * new Uint32Array(this.#wasm.memory.buffer, map)[3];
    return this.#fill(count, (out) => this.#wasm.dungeon_solve_batch(map, count, stride, given, out));
  }

  solveBand(band, edge, options) {
    return this.#band(this.#wasm.dungeon_solve_band, band, edge, options);
  }

  reachBand(band, edge, options) {
    return this.#band(this.#wasm.dungeon_reach_band, band, edge, options);
  }

  #band(call, band, edge, options) {
    const cells = this.#begin(band, options);
    if (edge.length !== band.cols) throw new RangeError(`the edge must have ${band.cols} values`);
    const values = Array.from(edge, (value) => (value === Infinity ? NO_WAY : BigInt(whole("an edge value", value, 0))));
    return this.#fill(edge.length, (out, length) => {
      new BigInt64Array(this.#wasm.memory.buffer, out).set(values);
      return call(...cells, out, length);
    });
  }

  // Copies the cells in, and returns the addresses of a dungeon_map and its dungeon_options.
  #begin({ cells, rows, cols }, { walls = false, maxHp = Infinity } = {}, count = 1, workspaceSize) {
    if (cells.length !== count * whole("rows", rows, 1) * whole("cols", cols, 1)) {
      throw new RangeError(`expected ${count * rows * cols} cells for ${rows} x ${cols}, not ${cells.length}`);
    }
    const cap = maxHp === Infinity ? 0 : whole("maxHp", maxHp, 1);
    const { buffer, byteOffset, byteLength, BYTES_PER_ELEMENT: size } = signedCells(cells);
    this.#free = this.#start;
    const room = (workspaceSize ?? this.#wasm.dungeon_workspace_size)(rows, cols) >>> 0;
    const [map, options, copy, workspace] = [MAP_BYTES, OPTIONS_BYTES, byteLength, room].map((bytes) => this.#take(bytes));
    const memory = this.#wasm.memory.buffer;
    new Uint8Array(memory, copy).set(new Uint8Array(buffer, byteOffset, byteLength));
    new Uint32Array(memory, map).set([copy, rows, cols, cols * size, size, size]);
    new Uint32Array(memory, options).set([OPTIONS_BYTES, walls ? 1 : 0, 0, 0, cap, cap / 2 ** 32, workspace, room]);
    return [map, options];
  }

  // Growing the memory detaches every view of it, so none is kept across this.
  #take(bytes) {
    const address = this.#free;
    this.#free += Math.ceil(bytes / 8) * 8;
    const missing = this.#free - this.#wasm.memory.buffer.byteLength;
    if (missing > 0) this.#wasm.memory.grow(Math.ceil(missing / PAGE));
    return address;
  }

  #fill(length, call) {
    const out = this.#take(8 * length);
    this.#isOpen(call(out, length));
    return this.#numbers(out, length);
  }

  // Whether there is a route. It throws for any other failure.
  #isOpen(status) {
    if (status === 0 || status === NO_ROUTE) return status === 0;
    throw new DungeonError(status, this.#text(this.#wasm.dungeon_status_message(status)));
  }

  #numbers(address, length) {
    return Float64Array.from(new BigInt64Array(this.#wasm.memory.buffer, address, length), toNumber);
  }

  #text(address) {
    const bytes = new Uint8Array(this.#wasm.memory.buffer, address >>> 0);
    return new TextDecoder().decode(bytes.subarray(0, bytes.indexOf(0)));
  }
}
