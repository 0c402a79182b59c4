import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { freePort } from './ports';
import { sql } from './postgres';
import { eventually, findProgram, serverHome } from './programs';

export const hasPgBouncer = findProgram('pgbouncer') !== undefined;

/** Pools a database by transaction over few connections, handing each statement a different one where it can. */
export async function startPgBouncer(databaseUrl: string, sessions = 6) {
  const home = serverHome('pgbouncer');
  const url = new URL(databaseUrl);
  const port = await freePort();
  const settings = [
    '[databases]',
    `* = host=127.0.0.1 port=${url.port} user=postgres`,
    '[pgbouncer]',
    'listen_addr = 127.0.0.1',
    `listen_port = ${port}`,
    'unix_socket_dir =',
    'auth_type = any',
    'pool_mode = transaction',
    `default_pool_size = ${sessions}`,
    'server_round_robin = 1',
  ];
  writeFileSync(join(home.cwd, 'pgbouncer.ini'), settings.join('\n'));
  const child = spawn(findProgram('pgbouncer')!, ['pgbouncer.ini'], { ...home, stdio: 'ignore' });
  url.port = `${port}`;
  await eventually(() => sql(url.href, 'SELECT 1'));
  return {
    url: url.href,
    async stop() {
      child.kill('SIGKILL');
      await once(child, 'exit');
      rmSync(home.cwd, { recursive: true });
    },
  };
}
