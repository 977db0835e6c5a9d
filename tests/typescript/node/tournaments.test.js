import assert from "node:assert/strict";
import test from "node:test";
import * as sdk from "@tapete/sdk";
import { verify } from "@tapete/sdk/checking";
import { loadWords } from "@tapete/sdk/words";
import { eventually, firstMove, guest, joinDuel, listOf, newStorage, staff } from "./players.js";

const DUELS = { kind: "knockout", game: "brisca", seats: 2, entry: 100, callSeconds: 600 };
const idsOf = async (found) => (await listOf(found)).map(({ id }) => id);

/** A page that asks for its seat, and is reloaded as soon as it has a ticket. */
async function reloadedWhileWaiting(id) {
  const storage = newStorage();
  const player = await guest({ storage });
  await sdk.enterTournament(player, id);
  const waiting = sdk.nextTable(player, id, { onTicket: () => player.close() });
  await assert.rejects(waiting, { reason: "CLIENT_CLOSED" });
  return guest({ storage });
}

test("a knockout is played through a reload, and pays its prizes", async () => {
  const terms = { ...DUELS, rake: 1000, prizes: [7500, 2500], added: 20n, mostEntrants: 2 };
  await sdk.createTournament(await staff("operator"), "ts_cup_1", terms, "a test");
  const [ana, bea] = [await reloadedWhileWaiting("ts_cup_1"), await guest()];
  assert.equal(await eventually(async () => (await sdk.balance(ana)).entered), 100n);
  assert.deepEqual(await idsOf(sdk.tournaments(ana, { entered: true })), ["ts_cup_1"]);
  await assert.rejects(sdk.nextTable(bea, "ts_cup_1"), { reason: "NOT_ENTERED" });

  const result = sdk.tournamentResult(bea, "ts_cup_1");
  await sdk.enterTournament(bea, "ts_cup_1");
  const [table, rivals] = await Promise.all([ana.resume(), sdk.nextTable(bea, "ts_cup_1")]);
  assert.deepEqual([sdk.tournamentOf(table.id), sdk.tournamentOf("abc")], ["ts_cup_1", undefined]);
  await Promise.all([table.play(firstMove), rivals.play(firstMove)]);
  assert.equal((await verify(ana, table)).usedOwnSeed, true);
  assert.equal(await sdk.nextTable(ana, "ts_cup_1"), undefined);

  // 200 of entries, less 20 of rake, and 20 from the house.
  assert.equal((await result).tournament.state, sdk.TournamentState.FINISHED);
  const standings = await sdk.standings(ana, "ts_cup_1");
  assert.deepEqual(
    standings.map(({ prize }) => prize),
    [150n, 50n],
  );
  const [final, ...others] = await sdk.bracket(ana, "ts_cup_1");
  assert.deepEqual([final.tableId, others], [table.id, []]);

  const champion = standings[0].playerIds[0] === ana.playerId ? ana : bea;
  await eventually(async () => (await sdk.balance(champion)).available === 10_050n);
  const [words, lines] = [await loadWords("es"), await listOf(sdk.statement(champion))];
  assert.deepEqual(
    lines.slice(0, 2).map((line) => words.statementLine(line)),
    ["Premio de torneo", "Inscripción de torneo"],
  );
  assert.equal(
    words.notification(
      (await listOf(sdk.notifications(champion))).find(({ kind }) => kind.case === "tournamentOver"),
    ),
    "Has quedado en primer lugar en el torneo de Brisca. Tu premio es de 150 monedas.",
  );
  assert.equal((await sdk.statistics(champion))[0].matchesUntilRated, 9);
  // One win puts them on the board of wins, but settles no rating.
  const isOn = async (period) => {
    const { leaderboard } = await sdk.rank(champion, "brisca", { period, around: 0 });
    return leaderboard.standings.some(({ playerId }) => playerId === champion.playerId);
  };
  assert.deepEqual([await isOn("all"), await isOn("rating")], [true, false]);
});

test("a scheduled tournament is left, and called off while a page reloads", async () => {
  const [operator, bea, words] = [await staff("operator"), await guest(), await loadWords("en")];
  const terms = { ...DUELS, mostEntrants: 4 };
  const { latestTournamentId: id } = await sdk.scheduleTournament(operator, "often", terms, "a test");
  assert.deepEqual([id, await idsOf(await sdk.schedules(operator))], ["often-1", ["often"]]);
  await sdk.stopSchedule(operator, "often", "a test");
  assert.deepEqual(await sdk.schedules(operator), []);

  await sdk.enterTournament(bea, id);
  const withdraw = () => void sdk.withdrawFromTournament(bea, id);
  assert.equal(await sdk.nextTable(bea, id, { onTicket: withdraw }), undefined);

  const ana = await reloadedWhileWaiting(id);
  assert.equal((await sdk.tournament(ana, id)).tournament.entrants, 1);
  const { calledOffReason } = await sdk.cancelTournament(operator, id, "a test");
  assert.equal(words.calledOff(calledOffReason), "The operator called it off.");
  assert.equal(await ana.resume(), undefined);
  assert.deepEqual(await idsOf(sdk.tournaments(ana, { over: true, entered: true })), [id]);
  for (const player of [ana, bea]) {
    await eventually(async () => (await sdk.balance(player)).available === 10_000n);
  }
  await assert.rejects(
    sdk.createTournament(operator, "x", { ...terms, kind: "league" }, "a test"),
    TypeError,
  );
});

test("a page that comes back after its ticket has expired asks for the seat again", async () => {
  await sdk.createTournament(await staff("operator"), "slow", { ...DUELS, mostEntrants: 2 }, "a test");
  const [ana, bea] = [await reloadedWhileWaiting("slow"), await guest()];
  await eventually(async () => (await ana.tickets()).length === 0, 250);
  await sdk.enterTournament(bea, "slow");
  const [table, rivals] = await Promise.all([ana.resume(), sdk.nextTable(bea, "slow")]);
  assert.equal(table.id, rivals.id);
});

test("a queue shows who waits, and only a player who is broke is topped up", async () => {
  const [ana, leaving] = [await guest(), new AbortController()];
  const waiting = joinDuel(ana, { stake: 2000, signal: leaving.signal });
  const queue = await eventually(async () => (await sdk.queues(ana)).find(({ stake }) => stake === 2000n));
  assert.deepEqual([queue.game, queue.seats, queue.players], ["brisca", 2, 1]);
  leaving.abort();
  const closed = await waiting.catch((error) => error);
  assert.equal((await loadWords("en")).ticketClosed(closed), "You are no longer waiting for a table.");

  const bea = await guest();
  assert.equal((await sdk.grants(bea)).topUp, 1000n);
  await assert.rejects(sdk.claimTopUp(bea), { reason: "NOT_BROKE" });
  await sdk.adjust(await staff("operator"), bea.playerId, -9960, "a test");
  assert.equal((await sdk.claimTopUp(bea)).granted, 960n);
});
