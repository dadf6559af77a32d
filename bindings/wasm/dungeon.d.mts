/** A wall in an `Int32Array` or a plain array. In the other signed types it is their lowest value. */
export const WALL: -2147483648;

/** Whole numbers within 32 bits, row after row. */
export interface Grid {
  cells: ArrayLike<number> | BigInt64Array;
  rows: number;
  cols: number;
}

export interface Options {
  /** Whether a cell that holds its type's lowest value cannot be entered. */
  walls?: boolean;
  /** HP never exceeds this. */
  maxHp?: number;
}

/** A call that the library has refused. Other bad arguments throw a `RangeError`. */
export class DungeonError extends Error {
  /** A `DUNGEON_ERR_` code of dungeon.h. */
  status: number;
}

/** Every number is exact. One beyond 2^53 throws a `RangeError`. */
export interface Dungeon {
  readonly version: string;
  /** The least starting HP, or `Infinity` if there is no route. */
  minHp(map: Grid, options?: Options): number;
  /** The largest sum of cells on any route, with no rule about dying, or `-Infinity`. */
  maxGain(map: Grid, options?: Omit<Options, "maxHp">): number;
  /** The least starting HP and an "R" or a "D" for each step, or `null` if there is no route. */
  route(map: Grid, options?: Options): { minHp: number; moves: string } | null;
  /** The HP needed on entering each cell, or `Infinity`. */
  table(map: Grid, options?: Options): Float64Array;
  /** The most HP that he can have after each cell, or 0 where he cannot stand alive. */
  reach(map: Grid, startHp: number, options?: Options): Float64Array;
  /** 1 for each cell on a route that he survives, and 0 for the others. */
  viable(map: Grid, startHp: number, options?: Options): Uint8Array;
  /** `minHp` of `count` maps, whose cells follow one another. */
  batch(maps: Grid & { count: number }, options?: Options): Float64Array;
  /** The needs of a band's top row, from those below it. The first edge is `Infinity`, with 1 at exits. */
  solveBand(band: Grid, edge: ArrayLike<number>, options?: Options): Float64Array;
  /** The HP after a band's bottom row, from that above it. The first edge is 0, with HP at entrances. */
  reachBand(band: Grid, edge: ArrayLike<number>, options?: Options): Float64Array;
}

/** Loads the module, by default from `dungeon.wasm` beside this file. */
export function load(
  source?: string | URL | Response | PromiseLike<Response> | BufferSource | WebAssembly.Module,
): Promise<Dungeon>;
