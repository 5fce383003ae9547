import { mutateBytes } from "./mutate-bytes.mjs";

const NUMBERS = [0, 1, 2, 3, -1, 0.5, 255, 5120, 5123, 5125, 65_536, 1e6, 1e8, 2 ** 31, 2 ** 32, 2 ** 53, 1e-320, 1e39];
const TEXTS = [
  "",
  "__proto__",
  "constructor",
  "toString",
  "\ud800",
  "\u001b[2J",
  "../x",
  "%",
  "data:",
  "x".repeat(300),
];
const OTHERS = [null, true, [], {}, [null], [[]], { length: 1e9 }, { toString: null }];
/** Texts that `JSON.stringify` cannot write. */
const RAW = ["1e999", "-1e999", `${"[".repeat(20_000)}${"]".repeat(20_000)}`, '{"__proto__":{"polluted":1}}'];

/** Every `[parent, key]` inside a value. */
function placesIn(value, places = []) {
  if (typeof value !== "object" || value === null) return places;
  for (const key of Object.keys(value)) {
    places.push([value, key]);
    placesIn(value[key], places);
  }
  return places;
}

function change(draw, places) {
  const [parent, key] = draw.pick(places);
  const old = parent[key];
  const [donor, donorKey] = draw.pick(places);
  const roll = draw.unit();
  if (roll < 0.12) {
    if (Array.isArray(parent)) parent.splice(Number(key), 1);
    else delete parent[key];
  } else if (roll < 0.2) {
    if (Array.isArray(parent)) parent.push(structuredClone(old));
    else Object.defineProperty(parent, draw.pick([donorKey, ...TEXTS]), { value: structuredClone(old), ...PLAIN });
  } else if (roll < 0.3) parent[key] = structuredClone(donor[donorKey]);
  else if (roll < 0.4) parent[key] = structuredClone(draw.pick([...NUMBERS, ...TEXTS, ...OTHERS]));
  else if (roll < 0.41) parent[key] = `raw ${draw.whole(0, RAW.length - 1)}`;
  else if (typeof old === "number") parent[key] = draw.chance(0.4) ? old + draw.pick([-1, 1, 4]) : draw.pick(NUMBERS);
  else if (typeof old === "string") {
    const texts = places.map(([holder, name]) => holder[name]).filter((value) => typeof value === "string");
    parent[key] = draw.pick(draw.chance(0.6) ? texts : TEXTS);
  } else parent[key] = structuredClone(draw.pick(OTHERS));
}

/** Repeats an item in a few lists, up to 30 KB each. What grows with the product of two lengths then shows. */
function swell(draw, places) {
  const items = places.filter(([parent]) => Array.isArray(parent));
  for (let left = items.length > 0 ? draw.whole(1, 3) : 0; left > 0; left--) {
    const [list, index] = draw.pick(items);
    const length = JSON.stringify(list[index]).length + 1;
    if (JSON.stringify(list).length < 5000) list.push(...Array(Math.floor(30_000 / length)).fill(list[index]));
  }
}

const PLAIN = { enumerable: true, writable: true, configurable: true };

/** The bytes of a JSON text with some values changed, or at times with its syntax broken. */
export function mutateJson(draw, text) {
  if (draw.chance(0.15)) return mutateBytes(draw, Buffer.from(text));
  const value = JSON.parse(text);
  const places = placesIn(value);
  if (draw.chance(0.02)) {
    swell(draw, places);
    const swollen = JSON.stringify(value);
    // A list that is repeated may hold another that is, and the text then has the product of their lengths.
    return Buffer.from(swollen.length < 200_000 ? swollen : text);
  }
  do change(draw, places);
  while (draw.chance(0.3));
  return Buffer.from(JSON.stringify(value).replace(/"raw (\d)"/g, (_, index) => RAW[index]));
}
