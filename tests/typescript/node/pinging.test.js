import assert from "node:assert/strict";
import { once } from "node:events";
import net from "node:net";
import test from "node:test";
import { Pings } from "../../../libs/typescript/dist/play/pings.js";
import { Sockets } from "../../../libs/typescript/dist/transport/sockets.js";
import { closedAfterTest, guest, nextTurn } from "./players.js";

/** A way to the server whose open connections can go silent, with nothing closed. */
async function relay() {
  const { hostname, port } = new URL(process.env.SERVER);
  const ends = [];
  const server = net.createServer((near) => {
    const far = net.connect(Number(port), hostname);
    near.pipe(far).pipe(near);
    for (const end of [near, far]) ends.push(end.on("error", () => {}));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return closedAfterTest({
    address: `ws://127.0.0.1:${server.address().port}`,
    ends,
    silence: () => ends.map((end) => end.unpipe()).length,
    close: () => server.close() && ends.map((end) => end.destroy()),
  });
}

test("a seat leaves a socket that has gone silent, for the other address", async (t) => {
  const shouldLeave = t.mock.method(Pings.prototype, "shouldLeave");
  const ways = [await relay(), await relay()];
  const table = await (await guest({ address: ways.map(({ address }) => address).join() })).join("brisca", {
    bots: true,
  });
  const [move] = (await nextTurn(table)).legalMoves;
  const before = ways.map((way) => way.silence());
  await table.move(move);

  assert.deepEqual([...table.confirmed.values()], [move]);
  assert.equal(shouldLeave.mock.calls[0].arguments[0].reason, "SILENCE");
  assert.deepEqual(ways.map(({ ends }, way) => ends.length > before[way]).sort(), [false, true]);
});

test("an address that never answers is passed over, the next with more patience, and an only one never", async (t) => {
  const taken = [];
  const server = net.createServer((end) => taken.push(end.on("error", () => {})));
  await once(server.listen(0, "127.0.0.1"), "listening");
  closedAfterTest({ close: () => server.close() && taken.map((end) => end.destroy()) });
  t.mock.timers.enable({ apis: ["setInterval"] });
  const secondsKept = (sockets) => {
    const socket = sockets.to("table");
    let seconds = 0;
    for (; !socket.isClosed && seconds < 60; seconds++) t.mock.timers.tick(1000);
    return seconds;
  };
  const address = `ws://127.0.0.1:${server.address().port}`;
  const [two, one] = [`${address},${address}`, address].map((each) => closedAfterTest(new Sockets(each)));
  assert.deepEqual([two, two, two, two, two, one].map(secondsKept), [1, 2, 4, 5, 5, 60]);
});

/** `run` moves the clock, and fires the timers that are due only every `tickMs`. */
function watched(t, pings = new Pings()) {
  const seen = { pings: [], silences: [] };
  pings.watch(
    () => seen.pings.push(performance.now()),
    (error) => seen.silences.push([performance.now(), pings.shouldLeave(error)]),
  );
  const run = (ms, tickMs = 50) => {
    for (let passed = 0; passed < ms; passed += tickMs) t.mock.timers.tick(tickMs);
  };
  return { pings, seen, run };
}

function driveTheClock(t) {
  t.mock.timers.enable({ apis: ["setTimeout", "Date"] });
  t.mock.method(performance, "now", () => Date.now());
  t.mock.method(Math, "random", () => 0.25);
}

test("only silence is pinged, and each connection that is left doubles the wait until ten seconds have passed", (t) => {
  driveTheClock(t);
  const { pings, seen, run } = watched(t);
  for (let second = 0; second < 4; second++) {
    run(1000);
    pings.hear();
  }
  run(3000);
  assert.deepEqual(seen, { pings: [5500], silences: [[5500 + 1400 + 100, true]] });

  const second = watched(t, pings);
  run(5000);
  assert.deepEqual(second.seen.silences, [[7000 + 1500 + 2800 + 100, true]]);

  const third = watched(t, pings);
  for (let second = 0; second < 12; second++) {
    run(1000);
    pings.hear();
  }
  run(3000);
  assert.deepEqual(third.seen.silences, [[24_000 + 3000, true]]);
});

test("a tab whose timers fire once a minute keeps a connection that answers, even after the timer", (t) => {
  driveTheClock(t);
  const { pings, seen, run } = watched(t);
  for (let round = 0; round < 5; round++) {
    while (seen.pings.length === round) run(60_000, 60_000);
    run(60_000, 60_000);
    pings.hear();
  }
  assert.deepEqual(seen.silences, []);
  pings.stop();
});
