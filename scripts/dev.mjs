// Runs `tallygate start`, or the command given, for development. Next reloads the pages by itself; the process is
// restarted when the server's own code changes.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { rmSync, watch } from 'node:fs';
import { generateWhenStale, prepare } from './prepare.mjs';
import { stopWithNpm } from './stop-with-npm.mjs';

const command = process.argv.length > 2 ? process.argv.slice(2) : ['start'];
let server;
let turn = Promise.resolve();

async function stop() {
  if (server?.kill()) await once(server, 'exit');
}

async function restart() {
  if (server) console.error('Restarting…');
  await stop();
  server = spawn(process.execPath, ['bin/tallygate.mjs', ...command], {
    env: { ...process.env, TALLYGATE_DEV: '1' },
    // The server stops when this channel closes, so it cannot outlive this process.
    stdio: ['ignore', 'inherit', 'inherit', 'ipc'],
  });
}

stopWithNpm();
await prepare({ pages: false });
// From here on the bundle follows the editor, and no longer the stamp.
rmSync('dist/.stamp');
const { watchBundle } = await import('./bundle.mjs');
await watchBundle({ tallygate: 'cli/main.ts' }, () => (turn = turn.then(restart)));
watch('prisma/schema', () => (turn = turn.then(generateWhenStale).catch((error) => console.error(error.message))));
for (const signal of ['SIGINT', 'SIGTERM'])
  process.on(signal, () => (turn = turn.then(stop).then(() => process.exit())));
