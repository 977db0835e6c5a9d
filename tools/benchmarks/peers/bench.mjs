// Runs each set-up with a new server process and a new driver process, and prints its JSON line.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import { readOptions } from './options.mjs';
import { cpuMicros, rssMiB } from './proc.mjs';

const BOARDGAMEIO = { peer: 'boardgame.io', npmName: 'boardgame.io', files: 'boardgameio' };
const COLYSEUS = { peer: 'colyseus', npmName: '@colyseus/core', files: 'colyseus' };
const JOBS = {
  'boardgameio-memory': { ...BOARDGAMEIO, store: 'memory', task: measure },
  'boardgameio-postgres': { ...BOARDGAMEIO, store: 'postgresql', task: measure },
  colyseus: { ...COLYSEUS, store: 'memory', task: measure },
  kill: { ...BOARDGAMEIO, store: 'postgresql', task: killCheck },
};
const REPLY_TIMEOUT_S = 120;

// Aborted by a signal or by a child that ends too early, so that clean-up always runs.
const failure = new AbortController();
const { signal } = failure;
for (const name of ['SIGINT', 'SIGTERM']) process.on(name, () => failure.abort(new Error(name)));

const sleep = (seconds) => delay(seconds * 1000, undefined, { signal });
const round = (value, digits = 0) => Number(value.toFixed(digits));
const sum = (values) => values.reduce((total, value) => total + value, 0);

function start(file, config, execArgv = []) {
  const env = { ...process.env, NODE_ENV: 'production', DEBUG: '', PEERS_CONFIG: JSON.stringify(config) };
  // Whatever a child prints goes to stderr; stdout is for results only.
  const child = fork(new URL(file, import.meta.url), { env, execArgv, stdio: ['ignore', 2, 2, 'ipc'] });
  child.on('exit', () => child.killed || failure.abort(new Error(`${file} ended early`)));
  return child;
}

async function kill(child) {
  if (child?.kill('SIGKILL')) await once(child, 'exit');
}

async function reply(child) {
  const late = () => failure.abort(new Error(`no reply within ${REPLY_TIMEOUT_S} s`));
  const timer = setTimeout(late, REPLY_TIMEOUT_S * 1000);
  const [message] = await once(child, 'message', { signal }).finally(() => clearTimeout(timer));
  return message;
}

function ask(child, question) {
  child.send(question);
  return reply(child);
}

// A run in which some tables broke or stood still would understate the server.
function checkHealth({ errors, idleTables }) {
  if (errors.length > 0) throw new Error(`${errors.length} tables failed, the first with: ${errors[0]}`);
  if (idleTables > 0) throw new Error(`${idleTables} tables made no move; try more --seconds`);
}

// Starts the driver, warms up, and gives what `task` makes of the window that then opens.
async function underLoad(files, server, { mode, tables, warmup }, task) {
  // The flag makes every client use `ws`, as boardgame.io's does, not Node's slower built-in.
  const config = { tableModule: `./${files}-table.mjs`, server, tables, mode };
  const driver = start('driver.mjs', config, ['--no-experimental-websocket']);
  try {
    await reply(driver);
    await sleep(warmup);
    await ask(driver, 'window');
    return await task(driver);
  } finally {
    await kill(driver);
  }
}

// `servers` and `stores` are lists of process ids by name. The CPU of both counts, and the memory of the first.
async function measure({ driver, servers, stores, seconds }) {
  const processes = { ...servers, ...stores };
  const cpuKnown = !Object.values(stores).flat().includes(undefined);
  if (!cpuKnown) console.error('run: PostgreSQL is not visible in /proc, so server CPU is null');

  const before = cpuMicros(processes);
  await sleep(seconds);
  const after = cpuMicros(processes);
  const window = await ask(driver, 'window');
  checkHealth(window);
  const cpu = Object.fromEntries(
    Object.keys(processes).map((name) => [name, round((after[name] - before[name]) / window.moves)]),
  );
  return {
    moves_per_s: round(window.moves / window.seconds),
    p50_ms: round(window.p50, 2),
    p99_ms: round(window.p99, 2),
    server_cpu_us_per_move: cpuKnown ? sum(Object.values(cpu)) : null,
    server_rss_mib: round(sum(Object.values(servers).flat().map(rssMiB))),
    driver_cpu_us_per_move: round(window.cpuMicros / window.moves),
    cpu_us_per_move_by_process: cpu,
    node: process.versions.node,
  };
}

async function killCheck({ server, driver, database, seconds }) {
  await sleep(seconds);
  checkHealth(await ask(driver, 'window'));
  await kill(server);
  await sleep(1); // Lets confirmations and commits that were already on their way arrive.

  const stored = await database.storedMoves();
  const result = { check: 'kill', confirmed_moves: 0, lost_moves: 0 };
  for (const [id, moves] of await ask(driver, 'confirmed')) {
    result.confirmed_moves += moves;
    result.lost_moves += Math.max(0, moves - (stored.get(id) ?? 0));
  }
  return result;
}

async function runPeer({ peer, npmName, files, store, task }, options) {
  const { databaseUrl, mode, tables, seconds } = options;
  const { version } = JSON.parse(readFileSync(new URL(`node_modules/${npmName}/package.json`, import.meta.url)));
  const { openDatabase } = await import('./database.mjs'); // Tapete's run has none of the peers' packages.
  const database = store === 'postgresql' ? await openDatabase(databaseUrl) : undefined;
  const server = start(`${files}-server.mjs`, database ? { databaseUrl, schema: database.schema } : {});
  try {
    const url = `http://127.0.0.1:${(await reply(server)).port}`;
    const servers = { server: [server.pid] };
    const stores = database ? { postgresql: [database.postmaster] } : {};
    const result = await underLoad(files, url, options, (driver) =>
      task({ server, driver, database, servers, stores, seconds }),
    );
    // No peer is durable: even on PostgreSQL, boardgame.io confirms first and writes afterwards.
    return { peer, version, store, durable: false, mode, tables, ...result };
  } finally {
    await kill(server);
    await database?.close();
  }
}

// Tapete is running already: `benchmarks.speed` starts it, and says where it is.
function runTapete(options) {
  const { addresses, servers, stores } = options.tapete;
  return underLoad('tapete', addresses, options, (driver) =>
    measure({ driver, servers, stores, seconds: options.seconds }),
  );
}

try {
  const options = readOptions();
  if (options.tapete) console.log(JSON.stringify(await runTapete(options)));
  else for (const job of options.jobs) console.log(JSON.stringify(await runPeer(JOBS[job], options)));
} catch (error) {
  const reason = signal.reason ?? error;
  console.error(`run: ${reason.message || reason.code}`);
  process.exit(1);
}
