import assert from "node:assert/strict";
import test from "node:test";
import { balance } from "@tapete/sdk";
import { verify } from "@tapete/sdk/checking";
import { cardsPlayed, client, favour, firstMove, guest, nextTurn } from "./players.js";

const many = (call) => Promise.all(Array.from({ length: 30 }, call));

test("many calls that meet an expired token share one sign-in", async () => {
  const player = await guest();
  const [open, sent] = [player.open.bind(player), []];
  player.open = (method, ...rest) => {
    sent.push(method.name);
    return open(method, ...rest);
  };
  const expired = await favour(`token/player/${player.playerId}/-1`);
  await assert.rejects(balance(client({ token: expired })), { reason: "TOKEN_EXPIRED" });

  player.token = expired;
  const [balances, games] = await Promise.all([many(() => balance(player)), many(() => player.games())]);
  assert.deepEqual(new Set(balances.map(({ available }) => available)), new Set([10_000n]));
  assert.deepEqual(new Set(games.map(({ length }) => length)), new Set([25]));
  assert.equal(sent.filter((name) => name === "SignInGuest").length, 1);
});

test("a move and many calls outlast a restart, during which the token expires", async () => {
  const player = await guest({ patienceMs: 300_000 });
  const table = await player.join("brisca", { bots: true });
  const [move] = (await nextTurn(table)).legalMoves;
  const connections = [];
  const lost = new Promise((resolve) => {
    table.onConnection = (isConnected) => resolve(connections.push(isConnected));
  });
  player.token = await favour(`token/player/${player.playerId}/-1`);

  const restarted = favour("restart");
  await lost;
  const [balances] = await Promise.all([many(() => balance(player)), table.move(move), restarted]);
  await table.play(firstMove);

  assert.deepEqual(new Set(balances.map(({ available }) => available)), new Set([10_000n]));
  assert.deepEqual(connections.slice(0, 2), [false, true]);
  assert.deepEqual([(await verify(player, table)).unconfirmed, cardsPlayed(table)], [[], 10]);
});

test("an address may be typed in capitals, and with slashes after it", async () => {
  const player = await guest({ address: ` ${process.env.SERVER.replace("ws", "HTTP")}// ` });
  assert.ok(player.playerId);
});
