// The command line.
import { parseArgs } from 'node:util';

const SETUPS = ['boardgameio-memory', 'boardgameio-postgres', 'colyseus'];
const JOBS = [...SETUPS, 'kill'];
const NEED_DATABASE = ['boardgameio-postgres', 'kill'];

const USAGE = `usage: run [--database-url URL] [--mode fresh|rematch] [--tables 50] [--warmup 3] [--seconds 10]
           ${JOBS.map((job) => `[${job}]`).join(' ')}`;

export function readOptions() {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      'database-url': { type: 'string' },
      mode: { type: 'string', default: 'fresh' },
      tables: { type: 'string', default: '50' },
      warmup: { type: 'string', default: '3' },
      seconds: { type: 'string', default: '10' },
      tapete: { type: 'string' },
      help: { type: 'boolean', short: 'h' },
    },
  });
  if (values.help) {
    console.log(USAGE);
    process.exit();
  }

  const check = (ok, problem) => {
    if (!ok) throw new Error(`${problem}\n${USAGE}`);
  };
  const whole = (name, min, max) => {
    const value = /^\d+$/.test(values[name]) ? Number(values[name]) : NaN;
    check(value >= min && value <= max, `--${name} must be a whole number from ${min} to ${max}`);
    return value;
  };

  const { mode, 'database-url': databaseUrl } = values;
  check(['fresh', 'rematch'].includes(mode), '--mode must be fresh or rematch');
  const tables = whole('tables', 1, 5000);
  const warmup = whole('warmup', 0, 600);
  const seconds = whole('seconds', 1, 600);
  if (values.tapete) return { tapete: JSON.parse(values.tapete), mode, tables, warmup, seconds };

  const possible = (job) => databaseUrl || !NEED_DATABASE.includes(job);
  for (const job of positionals) {
    check(JOBS.includes(job), `unknown set-up: ${job}`);
    check(possible(job), `${job} needs --database-url`);
  }
  if (positionals.length === 0 && !databaseUrl) {
    console.error('run: no --database-url, so boardgameio-postgres is left out');
  }
  const jobs = positionals.length > 0 ? positionals : SETUPS.filter(possible);
  return { jobs, databaseUrl, mode, tables, warmup, seconds };
}
