import { linkSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';

const LOCK = 'dist/prepare.lock';

/** The file appears with its content, so a waiting process never reads it empty. */
function tryLock() {
  const draft = `${LOCK}.${process.pid}`;
  writeFileSync(draft, String(process.pid));
  try {
    linkSync(draft, LOCK);
    return true;
  } catch (error) {
    if (error.code === 'EEXIST') return false;
    throw error;
  } finally {
    rmSync(draft);
  }
}

/** The process that holds the lock. One that was killed holds nothing, and its file is cleared away. */
function holder() {
  try {
    const pid = Number(readFileSync(LOCK, 'utf8'));
    if (pid !== process.pid && process.kill(pid, 0)) return pid;
  } catch (error) {
    if (error.code === 'ENOENT') return undefined;
  }
  rmSync(LOCK, { force: true });
}

/** Runs `work` while no other process prepares this checkout. It must work before any package is installed. */
export async function takeTurn(work) {
  mkdirSync('dist', { recursive: true });
  let waitingFor;
  while (!tryLock()) {
    const pid = holder();
    if (pid && pid !== waitingFor) console.error(`Waiting for process ${pid}, which holds ${LOCK}…`);
    waitingFor = pid;
    await sleep(250);
  }
  try {
    await work();
  } finally {
    rmSync(LOCK, { force: true });
  }
}
