// Four of Tapete's players at one table, through the TypeScript SDK. driver.mjs describes the interface.
//
// The lobby decides who sits together. So opening a table sends four idle players to the queue, and gives the next
// table at which four are seated, whoever they are. Closing it makes those four idle.
import { Client, viewOf } from '@tapete/sdk';
import { MOVES_PER_MATCH, SEATS } from './brisca.mjs';

const STAKE = 100;

const idle = [];
const filling = new Map(); // Table id -> the players who have reached it so far.
const waitingForTable = [];
let players = 0;

// Players take the replicas of each service in turn.
async function newPlayer(addresses) {
  const number = players++;
  const own = Object.entries(addresses).map(([service, urls]) => [service, urls[number % urls.length]]);
  const client = new Client(Object.fromEntries(own));
  await client.signInGuest();
  return client;
}

async function queue(addresses) {
  const client = idle.pop() ?? (await newPlayer(addresses));
  const table = await client.join('brisca', { stake: STAKE });
  const seated = [...(filling.get(table.id) ?? []), { client, table }];
  filling.set(table.id, seated);
  if (seated.length < SEATS.length) return;
  filling.delete(table.id);
  waitingForTable.shift()(seated.sort((one, other) => one.table.seat - other.table.seat));
}

function view(table) {
  const { tricksWon, trick, hand } = viewOf(table.latest);
  const moves = SEATS.length * tricksWon.reduce((sum, won) => sum + won) + trick.length;
  if (table.ending && moves !== MOVES_PER_MATCH) throw new Error(`a match ended after ${moves} moves`);
  return { moves, turn: table.latest.waitingFor[0], hand };
}

// Nothing catches a failed join, move or stream. It ends the driver, and with it the run.
export async function openTable(addresses, onChange) {
  const seated = await new Promise((resolve) => {
    waitingForTable.push(resolve);
    for (const _ of SEATS) queue(addresses);
  });
  const tables = seated.map(({ table }) => table);
  for (const seat of SEATS) {
    tables[seat].listen(() => onChange(seat));
    tables[seat].finished();
  }

  return {
    id: () => tables[0].id,
    view: (seat) => view(tables[seat]),
    play: (seat, card) => tables[seat].move(`play ${card}`),
    close: () => idle.push(...seated.map(({ client }) => client)),
  };
}
