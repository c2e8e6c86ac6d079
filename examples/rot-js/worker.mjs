// Two map generators of rot.js as a pcgkit worker. Usage: node worker.mjs cellular|digger

import { createInterface } from "node:readline";
import ROT from "rot-js";

/**
 * @typedef {(x: number, y: number, solid: number) => void} Put
 * @typedef {{ params: object[], generate(params: Record<string, number>, put: Put): void }} MapGenerator
 */

const SIZE = [
  { name: "width", type: "int", min: 20, max: 200, default: 40, fixed: true, doc: "Columns." },
  { name: "height", type: "int", min: 20, max: 200, default: 40, fixed: true, doc: "Rows." },
];

/** @type {Record<string, MapGenerator>} */
const GENERATORS = {
  cellular: {
    params: [
      { name: "fill", type: "float", min: 0, max: 1, default: 0.5, doc: "Chance that a tile starts solid." },
      { name: "generations", type: "int", min: 1, max: 8, default: 4, doc: "Steps of the automaton." },
    ],
    generate({ width, height, fill, generations }, put) {
      const map = new ROT.Map.Cellular(width, height);
      map.randomize(fill);
      for (let step = 1; step < generations; step++) {
        map.create();
      }
      map.create(put);
    },
  },
  digger: {
    params: [
      { name: "dug", type: "float", min: 0.05, max: 0.4, default: 0.2, doc: "The share of tiles to dig out." },
      { name: "room", type: "int", min: 3, max: 12, default: 7, doc: "The longest side of a room." },
      { name: "corridor", type: "int", min: 3, max: 15, default: 10, doc: "The longest corridor." },
    ],
    generate({ width, height, dug, room, corridor }, put) {
      new ROT.Map.Digger(width, height, {
        dugPercentage: dug,
        roomWidth: [3, room],
        roomHeight: [3, room],
        corridorLength: [3, corridor],
        // Digger gives up after a second by default, which would make a map depend on the machine's load.
        timeLimit: Infinity,
      }).create(put);
    },
  },
};

const name = process.argv[2];
const generator = GENERATORS[name];
if (!generator) {
  throw new Error(`name one of ${Object.keys(GENERATORS).join(", ")}`);
}

console.log(JSON.stringify({ pcgkit: 1, name: `rot.js ${name}`, params: [...generator.params, ...SIZE] }));
for await (const line of createInterface({ input: process.stdin })) {
  const { id, seed, params } = JSON.parse(line);
  const tiles = Array.from({ length: params.height }, () => Array(params.width));
  ROT.RNG.setSeed(seed);
  generator.generate(params, (x, y, solid) => (tiles[y][x] = solid ? "#" : "."));
  console.log(JSON.stringify({ id, rows: tiles.map((row) => row.join("")) }));
}
