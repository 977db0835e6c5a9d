// Clients of the server that conftest.py has started. Each is closed when its test ends.
import { afterEach } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { Client } from "@tapete/sdk";

const open = [];
afterEach(() => {
  for (const each of open.splice(0)) each.close();
});

export function closedAfterTest(thing) {
  open.push(thing);
  return thing;
}

export function client({ address = process.env.SERVER, ...options } = {}) {
  return closedAfterTest(new Client(address, { storagePrefix: "", ...options }));
}

export async function guest(options) {
  const player = client(options);
  await player.signInGuest();
  return player;
}

export async function favour(path) {
  return (await fetch(`${process.env.FAVOURS}/${path}`)).text();
}

export async function staff(role) {
  return client({ token: await favour(`token/${role}/olga/3600`) });
}

export function newStorage(copied = []) {
  const items = new Map(copied);
  return {
    items,
    getItem: (key) => items.get(key) ?? null,
    setItem: (key, value) => items.set(key, value),
    removeItem: (key) => items.delete(key),
  };
}

export const firstMove = (_, legalMoves) => legalMoves[0];

/** Brisca for two, which only those who ask for two seats are given. */
export function joinDuel(player, options) {
  return player.join("brisca", { seats: 2, ...options });
}

export async function nextTurn(table) {
  for await (const turn of table.turns()) return turn;
}

export async function eventually(check, pauseMs = 10) {
  for (let tries = 0; tries < 60_000 / pauseMs; tries++) {
    const found = await check();
    if (found) return found;
    await sleep(pauseMs);
  }
  throw new Error(`It never came true: ${check}`);
}

export async function listOf(items) {
  const list = [];
  for await (const item of items) list.push(item);
  return list;
}

/** A seat's confirmed moves in Brisca, less any swap of the trump, which only some deals allow. */
export function cardsPlayed(table) {
  return [...table.confirmed.values()].filter((move) => move !== "swap").length;
}
