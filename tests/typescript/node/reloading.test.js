// A reload is a client that is closed without warning, and a new one on what its storage then held.
import assert from "node:assert/strict";
import test from "node:test";
import { balance } from "@tapete/sdk";
import { verify } from "@tapete/sdk/checking";
import { cardsPlayed, eventually, firstMove, guest, joinDuel, newStorage, nextTurn } from "./players.js";

async function page() {
  const storage = newStorage();
  return { storage, player: await guest({ storage }) };
}

/** The check passes only with the first page's seed, and with every move that any of the pages made. */
async function finishAndCheck(player, table, moves) {
  await table.play(firstMove);
  const { usedOwnSeed, unconfirmed } = await verify(player, table);
  assert.deepEqual([usedOwnSeed, unconfirmed, cardsPlayed(table)], [true, [], moves]);
}

test("before Join has been answered", async () => {
  const { storage, player } = await page();
  const joining = player.join("brisca", { bots: true });
  player.close();
  await assert.rejects(joining, { reason: "CLIENT_CLOSED" });

  const again = await guest({ storage });
  assert.equal(again.playerId, player.playerId);
  await finishAndCheck(again, await again.resume(), 10);
});

test("in a queue, whose stake is held only once", async () => {
  const { storage, player } = await page();
  let ticketId;
  const onTicket = (ticket) => {
    ticketId = ticket.id;
    player.close();
  };
  await assert.rejects(joinDuel(player, { stake: 100, onTicket }), { reason: "CLIENT_CLOSED" });

  const again = await guest({ storage });
  await assert.rejects(joinDuel(again), { reason: "ALREADY_SEATED" });
  const [table, rivals] = await Promise.all([again.resume(), joinDuel(await guest(), { stake: 100 })]);
  assert.deepEqual([(await again.tickets())[0].id, (await balance(again)).held], [ticketId, 100n]);
  await Promise.all([finishAndCheck(again, table, 20), rivals.play(firstMove)]);
});

test("seated, and not yet ready", async () => {
  const { storage, player } = await page();
  let tableId;
  const onTicket = (ticket) => {
    tableId = ticket.tableId;
    if (tableId) player.close();
  };
  await assert.rejects(player.join("brisca", { bots: true, onTicket }), { reason: "CLIENT_CLOSED" });

  const again = await guest({ storage });
  const table = await again.resume();
  assert.deepEqual([table.id, table.info.seats[table.seat].ready], [tableId, false]);
  await finishAndCheck(again, table, 10);
});

for (const hasArrived of [false, true]) {
  test(`with a move in flight that has ${hasArrived ? "" : "not "}reached the server`, async () => {
    const { storage, player } = await page();
    const first = await player.join("brisca", { bots: true });
    const [move] = (await nextTurn(first)).legalMoves;
    if (!hasArrived) player.close();
    const moving = first.move(move);
    const unanswered = newStorage(storage.items);
    await (hasArrived ? moving : assert.rejects(moving));
    player.close();

    const again = await guest({ storage: unanswered });
    const table = await again.resume();
    assert.deepEqual(table.repeated, [{ move, refused: undefined }]);
    assert.deepEqual([...table.confirmed.values()], [move]);
    await eventually(() => !table.view.hand.includes(move.replace("play ", "")));
    await finishAndCheck(again, table, 10);
  });
}

test("at the result, which is shown until the app forgets it", async () => {
  const { storage, player } = await page();
  const ending = await (await player.join("brisca", { bots: true })).play(firstMove);
  player.close();

  const again = await guest({ storage });
  const table = await again.resume();
  assert.deepEqual(table.ending, ending);
  await finishAndCheck(again, table, 10);
  table.forget();
  assert.deepEqual([await again.resume(), [...storage.items.keys()]], [undefined, ["secret"]]);
});

test("with records that are damaged, the seat is still taken up", async () => {
  const { storage, player } = await page();
  const { id } = await player.join("brisca", { bots: true });
  player.close();
  const damages = {
    seat: [{ request: "!" }, { seed: 5 }, { tableId: "no such id" }, { request: undefined }],
    table: [{ info: "!" }, { heard: "x" }, { receipts: 5 }, { confirmed: [5] }, { pending: ["!"] }],
  };
  for (const [name, each] of Object.entries(damages)) {
    for (const damage of each) {
      const key = `${name}:${player.playerId}`;
      const { format, value } = JSON.parse(storage.getItem(key));
      const damaged = newStorage(storage.items);
      damaged.setItem(key, JSON.stringify({ format, value: { ...value, ...damage } }));
      const again = await guest({ storage: damaged });
      assert.equal((await again.resume()).id, id);
      again.close();
    }
  }
});

test("a storage that fails in every way in mid-match does not stop it", async () => {
  const storage = newStorage();
  const errors = new Set();
  const player = await guest({ storage, onStorageError: (error) => errors.add(error.message) });
  const table = await player.join("brisca", { bots: true });
  for (const name of ["getItem", "setItem", "removeItem"]) storage[name] = () => assert.fail("shut");
  await finishAndCheck(player, table, 10);
  table.forget();
  assert.deepEqual([...errors], ["shut"]);
});

test("a secret that is junk is replaced, and a storage that keeps nothing is refused", async () => {
  const storage = newStorage([["secret", "undefined"]]);
  assert.equal((await guest({ storage })).playerId, (await guest({ storage })).playerId);
  for (const getItem of [() => null, async () => null]) {
    await assert.rejects(guest({ storage: { ...newStorage(), getItem } }), /must give back at once/);
  }
});
