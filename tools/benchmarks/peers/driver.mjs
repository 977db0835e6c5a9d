// The load: plays every table in a closed loop and times each move. Started by bench.mjs.
//
// A server's table module exports openTable(server, onChange), which creates a match,
// joins four players, calls onChange(seat) whenever one hears from the server, and returns:
//   id()              the current match's id
//   view(seat)        { moves, turn, hand } as the server last sent it; undefined at first
//   play(seat, card)  sends a move
//   rematch()         asks for a new deal on the same connections
//   close()           disconnects
import { MOVES_PER_MATCH, SEATS } from './brisca.mjs';

process.on('disconnect', () => process.exit());

const { tableModule, server, tables, mode } = JSON.parse(process.env.PEERS_CONFIG);
const { openTable } = await import(tableModule);

const confirmed = new Map(); // Match id -> how many of its moves were confirmed to their movers.
const errors = [];
let window = newWindow();
let started = 0;

function newWindow() {
  return { since: performance.now(), cpu: process.cpuUsage(), latencies: [], tables: new Set() };
}

class Table {
  onChange = () => {};

  async run() {
    await this.open();
    if (++started === tables) process.send('ready');
    for (;;) {
      await this.untilDealt();
      await this.playMatch();
      if (mode === 'rematch') {
        await this.peer.rematch();
      } else {
        this.peer.close();
        await this.open();
      }
    }
  }

  async open() {
    this.peer = await openTable(server, (seat) => this.onChange(seat));
  }

  untilDealt() {
    return this.untilEverySeat((seat) => this.peer.view(seat)?.moves === 0);
  }

  playMatch() {
    const sent = SEATS.map(() => null);
    return this.untilEverySeat((seat) => {
      const { moves, turn, hand } = this.peer.view(seat);
      if (sent[seat] && moves >= sent[seat].number) {
        window.latencies.push(performance.now() - sent[seat].at);
        window.tables.add(this);
        const id = this.peer.id();
        confirmed.set(id, Math.max(confirmed.get(id) ?? 0, sent[seat].number));
        sent[seat] = null;
      }
      if (moves === MOVES_PER_MATCH) return true;
      if (turn === seat && !sent[seat]) {
        const card = hand[Math.floor(Math.random() * hand.length)];
        sent[seat] = { number: moves + 1, at: performance.now() };
        this.peer.play(seat, card);
      }
      return false;
    });
  }

  // Calls step(seat) now and on each change, until it has returned true for all four.
  untilEverySeat(step) {
    return new Promise((resolve) => {
      const waiting = new Set(SEATS);
      this.onChange = (seat) => {
        if (waiting.has(seat) && step(seat)) waiting.delete(seat);
        if (waiting.size === 0) resolve();
      };
      SEATS.forEach(this.onChange);
    });
  }
}

// Reports on the time since the last call, and starts a new window.
function closeWindow() {
  const last = window;
  window = newWindow();
  const cpu = process.cpuUsage(last.cpu);
  const sorted = Float64Array.from(last.latencies).sort();
  const percentile = (p) => sorted[Math.ceil(p * sorted.length) - 1];
  return {
    moves: sorted.length,
    seconds: (window.since - last.since) / 1000,
    p50: percentile(0.5),
    p99: percentile(0.99),
    cpuMicros: cpu.user + cpu.system,
    idleTables: tables - last.tables.size,
    errors,
  };
}

process.on('message', (question) => {
  process.send(question === 'window' ? closeWindow() : [...confirmed]);
});

for (let i = 0; i < tables; i++) {
  new Table().run().catch((error) => {
    if (started < tables) throw error;
    errors.push(String(error)); // Expected once the kill check has killed the server.
  });
}
