// A generator for pcgkit. Put your own in PARAMS and generate(), and leave the rest as it is.

import { createHash } from "node:crypto";
import { createInterface } from "node:readline";

// A parameter may also have the type "bool", or "choice" with a list of `values`.
const PARAMS = [
  { name: "fill", type: "float", min: 0, max: 1, default: 0.45, doc: "Chance that a tile starts solid." },
  { name: "steps", type: "int", min: 0, max: 6, default: 2, doc: "Rounds of smoothing." },
  { name: "size", type: "int", min: 4, max: 200, default: 24, fixed: true, doc: "Tiles on a side." },
];

/**
 * A cave as rows of `#` for solid and `.` for open. All chance must come from `random`.
 * @param {() => number} random
 * @param {{ fill: number, steps: number, size: number }} params
 * @returns {string[]}
 */
function generate(random, { fill, steps, size }) {
  let solid = Array.from({ length: size }, () => Array.from({ length: size }, () => Number(random() < fill)));
  for (let step = 0; step < steps; step++) {
    // A tile joins the majority of the nine around it. The edges wrap.
    const across = solid.map((row) => row.map((tile, x) => row[(x + size - 1) % size] + tile + row[(x + 1) % size]));
    solid = across.map((row, y) =>
      row.map((sum, x) => Number(across[(y + size - 1) % size][x] + sum + across[(y + 1) % size][x] >= 5)),
    );
  }
  return solid.map((row) => row.map((tile) => (tile ? "#" : ".")).join(""));
}

/**
 * Numbers from 0 to 1 that depend on the seed alone, since `Math.random` takes none.
 * @param {number} seed
 * @returns {() => number}
 */
function seeded(seed) {
  let block = Buffer.from(String(seed));
  let used = block.length;
  return () => {
    if (used === block.length) {
      block = createHash("shake128", { outputLength: 1024 }).update(block).digest();
      used = 0;
    }
    used += 4;
    return block.readUInt32LE(used - 4) / 2 ** 32;
  };
}

console.log(JSON.stringify({ pcgkit: 1, name: "caves in JavaScript", params: PARAMS }));
for await (const line of createInterface({ input: process.stdin })) {
  const { id, seed, params } = JSON.parse(line);
  console.log(JSON.stringify({ id, rows: generate(seeded(seed), params) }));
}
