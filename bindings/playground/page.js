// build.sh puts this after dungeon.mjs and WASM, the module in Base64, in one script.

const MOST_SIDE = 60;
const LEGENDS = {
  cells: "Red cells are monsters, blue ones potions and dark ones walls. The best route is framed.",
  needs: "The HP that he needs on entering each cell. From a grey one there is no way out.",
  reach: "The most HP that he can have. Green: he can still finish. Amber: he is doomed. Red: he dies.",
};

const dungeon = await load(Uint8Array.from(atob(WASM), (character) => character.charCodeAt(0)));
const $ = (id) => document.getElementById(id);
const chosen = (name) => document.querySelector(`[name=${name}]:checked`).value;
const within = (input, least, most) => Math.min(most, Math.max(least, Math.round(input.valueAsNumber) || least));
let map;
let tiles = [];
let seed = 11;

function setMap(rows, cols, cellAt) {
  const cells = Int32Array.from({ length: rows * cols }, (_, at) => cellAt(Math.floor(at / cols), at % cols));
  map = { cells, rows, cols };
  $("rows").value = rows;
  $("cols").value = cols;
  $("grid").replaceChildren();
  $("grid").style.setProperty("--cols", cols);
  tiles = Array.from({ length: rows }, () => $("grid").insertRow()).flatMap((row) =>
    Array.from({ length: cols }, () => row.insertCell()),
  );
  tiles.forEach((tile, at) => (tile.tabIndex = at === 0 ? 0 : -1));
  show({ resetsStart: true });
}

function randomMap(rows, cols) {
  const random = (limit) => (seed = (seed * 48271) % 2147483647) % limit;
  const cell = () => [WALL, 0, 0, 1 + random(12), 1 + random(8)][random(12)] ?? -1 - random(12);
  do setMap(rows, cols, cell);
  while (dungeon.minHp(map, { walls: true }) === Infinity && Math.min(rows, cols) > 2);
}

function show({ resetsStart = false } = {}) {
  const { cells, cols } = map;
  const options = { walls: true, maxHp: $("cap").value ? within($("cap"), 1, 2 ** 50) : Infinity };
  const [way, needs] = [dungeon.route(map, options), dungeon.table(map, options)];
  const uncapped = dungeon.minHp(map, { walls: true });
  $("answer").textContent = way
    ? `He needs ${way.minHp} HP.`
    : uncapped === Infinity
      ? "No route: walls block every way."
      : `No route: the cap is too low. Without it he would need ${uncapped} HP.`;

  // The slider's end stays put while he paints, unless the answer outgrows it.
  const least = way?.minHp ?? 20;
  $("start").max = Math.max(2 * least, 20, resetsStart ? 0 : $("start").max);
  if (resetsStart) $("start").value = least;
  const startHp = $("start").valueAsNumber;
  const [hp, viable] = [dungeon.reach(map, startHp, options), dungeon.viable(map, startHp, options)];
  $("start-shown").textContent = startHp;
  $("fate").textContent = hp.at(-1) ? `He gets through, with up to ${hp.at(-1)} HP left.` : "He does not get through.";

  const route = new Set(way ? [0] : []);
  [...(way?.moves ?? "")].reduce((at, move) => (route.add((at += move === "D" ? cols : 1)), at), 0);
  const view = chosen("view");
  const values = { cells, needs, reach: hp }[view];
  const largest = Math.max(1, ...[...values].filter((value) => value !== WALL && value !== Infinity).map(Math.abs));
  tiles.forEach((tile, at) => {
    const canEnter = at === 0 || hp[at - cols] > 0 || (at % cols > 0 && hp[at - 1] > 0);
    const [kind, text, words] = look(view, cells[at], values[at], viable[at], canEnter);
    const isOnRoute = route.has(at) && view !== "reach";
    tile.className = isOnRoute ? `${kind} route` : kind;
    tile.textContent = text;
    tile.style.setProperty("--depth", Math.min(1, 0.15 + Math.abs(values[at]) / largest));
    tile.ariaLabel = words + (isOnRoute ? ", on the route" : "");
  });
  $("legend").textContent = LEGENDS[view];
}

// A tile's class, its text, and what a screen reader says of it.
function look(view, cell, value, isViable, canEnter) {
  if (cell === WALL) return ["wall", "", "wall"];
  if (view === "cells") {
    if (cell === 0) return ["floor", "", "floor"];
    return cell < 0 ? ["monster", `−${-cell}`, `monster, ${-cell}`] : ["potion", `+${cell}`, `potion, ${cell}`];
  }
  if (view === "needs") return value === Infinity ? ["unused", "", "no way out"] : ["need", value, `needs ${value}`];
  if (value === 0) return canEnter ? ["dies", "×", "he dies"] : ["unused", "", "out of reach"];
  return isViable ? ["viable", value, `${value} HP, can finish`] : ["doomed", value, `${value} HP, doomed`];
}

function paint(tile, brush = chosen("brush")) {
  const [at, strength] = [tiles.indexOf(tile), within($("strength"), 1, 999)];
  if (at < 0) return;
  map.cells[at] = { m: -strength, p: strength, w: WALL, f: 0 }[brush];
  show();
}

// Rows are lines, or lists in brackets.
function parse(text) {
  const lines = /[[{]/.test(text) ? (text.match(/(?<=[[{])[^[\]{}]*(?=[\]}])/g) ?? []) : text.split("\n");
  const rows = lines
    .map((line) => line.replaceAll("−", "-").trim().replace(/,$/, ""))
    .filter((line) => line)
    .map((line) => line.split(/\s*[,;]\s*|\s+/));
  if (rows.length === 0) throw new Error("There are no rows.");
  if (Math.max(rows.length, rows[0].length) > MOST_SIDE) throw new Error(`This page takes up to ${MOST_SIDE} rows and columns.`);
  return rows.map((row, index) => {
    if (row.length !== rows[0].length) throw new Error(`Row ${index + 1} has ${row.length} cells, and row 1 has ${rows[0].length}.`);
    return row.map((word) => {
      if (word === "#") return WALL;
      if (/^[-+]?\d+$/.test(word) && Math.abs(word) < -WALL) return Number(word);
      throw new Error(`"${word.slice(0, 30)}" in row ${index + 1} is neither # nor a whole number within 32 bits.`);
    });
  });
}

$("text").addEventListener("input", () => {
  $("problem").textContent = "";
  if (!$("text").value.trim()) return;
  try {
    const rows = parse($("text").value);
    setMap(rows.length, rows[0].length, (row, col) => rows[row][col]);
  } catch (error) {
    $("problem").textContent = error.message;
  }
});

// A finger paints by tapping, so that it can still scroll.
$("grid").addEventListener("click", (event) => paint(event.target));
for (const type of ["pointerdown", "pointerover"]) {
  $("grid").addEventListener(type, (event) => event.pointerType !== "touch" && event.buttons === 1 && paint(event.target));
}
$("grid").addEventListener("focusin", (event) => tiles.forEach((tile) => (tile.tabIndex = tile === event.target ? 0 : -1)));
$("grid").addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const [at, key] = [tiles.indexOf(event.target), event.key.toLowerCase()];
  const across = { arrowleft: at % map.cols > 0 ? -1 : 0, arrowright: (at + 1) % map.cols > 0 ? 1 : 0 };
  const step = { arrowup: -map.cols, arrowdown: map.cols, ...across }[key];
  if (step !== undefined) tiles[at + step]?.focus();
  else if (key === " " || key === "enter") paint(event.target);
  else if (["m", "p", "w", "f"].includes(key)) paint(event.target, key);
  else return;
  event.preventDefault();
});

$("start").addEventListener("input", () => {
  document.querySelector("[name=view][value=reach]").checked = true;
  show();
});
$("view").addEventListener("change", () => show());
$("cap").addEventListener("input", () => show());
for (const id of ["rows", "cols"]) {
  $(id).addEventListener("change", () => {
    const { cells, rows, cols } = map;
    const kept = (row, col) => (row < rows && col < cols ? cells[row * cols + col] : 0);
    setMap(within($("rows"), 1, MOST_SIDE), within($("cols"), 1, MOST_SIDE), kept);
  });
}
$("random").addEventListener("click", () => randomMap(map.rows, map.cols));
$("clear").addEventListener("click", () => setMap(map.rows, map.cols, () => 0));
randomMap(8, 11);
