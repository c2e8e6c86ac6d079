// A rot.js dungeon with a start, an exit, locked doors, keys and monsters, as a pcgkit worker.
// With `careless=true` a key may land in any room, which is a bug for `hunt` to find.

import { createInterface } from "node:readline";
import ROT from "rot-js";

/**
 * @typedef {{ x: number, y: number }} Place
 * @typedef {Place & { tags: string[] }} Entity
 * @typedef {{ locks: number, monsters: number, careless: boolean }} Params
 */

const WIDTH = 48;
const HEIGHT = 32;

/**
 * The floor tiles that can be walked to from `start` without passing a lock.
 * @param {string[][]} tiles
 * @param {Place} start
 * @param {Place[]} locks
 * @returns {Place[]}
 */
function tilesBefore(tiles, start, locks) {
  const seen = new Set([start, ...locks].map(({ x, y }) => y * WIDTH + x));
  const found = [start];
  for (const place of found) {
    for (const [dx, dy] of ROT.DIRS[4]) {
      const x = place.x + dx;
      const y = place.y + dy;
      if (tiles[y][x] === "." && !seen.has(y * WIDTH + x)) {
        seen.add(y * WIDTH + x);
        found.push({ x, y });
      }
    }
  }
  return found;
}

/**
 * @param {Params} params
 * @returns {{ rows: string[], entities: Entity[] }}
 */
function generate({ locks, monsters, careless }) {
  const tiles = Array.from({ length: HEIGHT }, () => Array(WIDTH));
  const digger = new ROT.Map.Digger(WIDTH, HEIGHT, { dugPercentage: 0.3, timeLimit: Infinity });
  digger.create((x, y, solid) => (tiles[y][x] = solid ? "#" : "."));
  const rooms = digger.getRooms();
  const centres = rooms.map((room) => room.getCenter()).map(([x, y]) => ({ x, y }));
  const start = centres[0];
  const exit = centres[centres.length - 1];

  /** @type {Map<number, Place>} */
  const doors = new Map();
  for (const room of rooms.slice(1)) {
    room.getDoors((x, y) => doors.set(y * WIDTH + x, { x, y }));
  }
  const locked = ROT.RNG.shuffle([...doors.values()]).slice(0, locks);
  const anywhere = tilesBefore(tiles, start, []);
  const forKeys = careless ? anywhere : tilesBefore(tiles, start, locked);

  /** @type {(places: Place[], count: number, tag: string) => Entity[]} */
  const scatter = (places, count, tag) =>
    ROT.RNG.shuffle(places.slice(1))
      .slice(0, count)
      .map((place) => ({ ...place, tags: [tag] }));
  return {
    rows: tiles.map((row) => row.join("")),
    entities: [
      { ...start, tags: ["start"] },
      { ...exit, tags: ["exit"] },
      ...locked.map((place) => ({ ...place, tags: ["lock"] })),
      ...scatter(forKeys, locked.length, "key"),
      ...scatter(anywhere, monsters, "enemy"),
    ],
  };
}

const params = [
  { name: "locks", type: "int", min: 0, max: 6, default: 3, doc: "Doors that are locked." },
  { name: "monsters", type: "int", min: 0, max: 20, default: 6, doc: "Monsters." },
  { name: "careless", type: "bool", default: false, doc: "Whether a key may lie behind a lock." },
];
console.log(JSON.stringify({ pcgkit: 1, name: "rot.js dungeon", game: "dungeon", params }));
for await (const line of createInterface({ input: process.stdin })) {
  const request = JSON.parse(line);
  ROT.RNG.setSeed(request.seed);
  console.log(JSON.stringify({ id: request.id, ...generate(request.params) }));
}
