// CPU time and memory of processes, read from Linux's /proc.
import { readFileSync, readdirSync } from 'node:fs';

const MICROS_PER_TICK = 10_000; // /proc counts in hundredths of a second.

// Returns undefined when there is no such process.
export function stat(pid) {
  let line;
  try {
    line = readFileSync(`/proc/${pid}/stat`, 'utf8');
  } catch (error) {
    if (error.code === 'ENOENT' || error.code === 'ESRCH') return undefined;
    throw error;
  }
  const nameEnd = line.lastIndexOf(')');
  const fields = line.slice(nameEnd + 2).split(' ').map(Number);
  // User and system time, of the process and of its children that have ended.
  const ticks = fields[11] + fields[12] + fields[13] + fields[14];
  return {
    pid: Number(pid),
    name: line.slice(line.indexOf('(') + 1, nameEnd),
    parent: fields[1],
    cpuMicros: ticks * MICROS_PER_TICK,
  };
}

// Takes lists of process ids by name. Gives the CPU time so far of each list's processes and their direct children.
export function cpuMicros(processes) {
  const all = readdirSync('/proc')
    .filter((entry) => /^\d+$/.test(entry))
    .map(stat);
  const spentBy = (pids) =>
    all
      .filter((found) => found && (pids.includes(found.pid) || pids.includes(found.parent)))
      .reduce((sum, found) => sum + found.cpuMicros, 0);
  return Object.fromEntries(Object.entries(processes).map(([name, pids]) => [name, spentBy(pids)]));
}

export function rssMiB(pid) {
  return Number(/^VmRSS:\s+(\d+)/m.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1]) / 1024;
}
