import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { newSecret } from '@/lib/keys/secret';
import { ADMIN_TOKEN, type Client, clientFor } from '@/test/support/client';
import { daily, many, monthly, publishDraw, sliding } from '@/test/support/metering';
import { freePort, listen } from '@/test/support/ports';
import { createDatabase, sql, startPostgres } from '@/test/support/postgres';
import { eventually, findProgram } from '@/test/support/programs';

const ROOMY = [daily(1e9), monthly(1e9)];
const PLANS = { roomy: ROOMY, sliding: [monthly(1e9), sliding(1e9, 60)], spent: [daily(1), monthly(1e9)] };
export type PlanName = keyof typeof PLANS;

/** What a stack has stored so far. */
export interface Stored {
  recorded: number;
  /** By status. Peers keep no totals. */
  totalled?: Record<string, number>;
  counted?: number;
}

export interface Stack {
  url: string;
  pid: number;
  /** A thousand keys, each of its own workspace. */
  keys(plan: PlanName): Promise<string[]>;
  stored(): Promise<Stored>;
  /** Waits for work that a run left behind, so that it does not slow the next stack. */
  rest(): Promise<unknown>;
}

const cleanUps: (() => unknown)[] = [];

export async function stopStacks(): Promise<void> {
  for (const cleanUp of cleanUps.splice(0).reverse()) await cleanUp();
}

function lazily<T>(start: () => Promise<T>): () => Promise<T> {
  let started: Promise<T> | undefined;
  return () => (started ??= start());
}

function run(program: string, args: string[], env: Record<string, string> = {}): number {
  const child = spawn(program, args, {
    env: { PATH: process.env.PATH, ...env },
    stdio: ['ignore', 'ignore', 'inherit'],
  });
  cleanUps.push(() => child.kill() && once(child, 'exit'));
  return child.pid!;
}

/** PostgreSQL with its default settings, so with fsync on. Every stack has a database of its own on it. */
const postgres = lazily(async () => {
  const server = await startPostgres();
  cleanUps.push(server.remove);
  return server.url;
});

const redis = lazily(async () => {
  const port = await freePort();
  run(findProgram('redis-server')!, ['--bind', '127.0.0.1', '--port', `${port}`, '--save', '']);
  return port;
});

const upstream = lazily(async () => {
  const server = createServer({ keepAliveTimeout: 600_000 }, (_request, response) =>
    response.setHeader('content-type', 'application/json').end('{"answer":42}'),
  );
  cleanUps.push(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${await listen(server)}`;
});

const countRows = async (database: string, table: string): Promise<number> =>
  Number((await sql(database, `SELECT count(*) FROM ${table}`))[0].count);

async function startPeer(mode: string): Promise<Stack> {
  const [database, port] = [await createDatabase(await postgres()), await freePort()];
  const url = `http://127.0.0.1:${port}`;
  const pid = run(
    process.execPath,
    ['bench/peers/peer.mjs', mode, `${port}`, database, `${await redis()}`, await upstream()],
    { NODE_ENV: 'production' },
  );
  await eventually(() => fetch(url));
  return {
    url,
    pid,
    keys: async () => Array.from({ length: 1000 }, (_, index) => `key-${index}`),
    stored: async () => ({ recorded: await countRows(database, 'log') }),
    rest: async () => undefined,
  };
}

/** The whole product, pages and jobs included, as `tallygate start` runs it. */
export async function startProduct(settings: Record<string, string>): Promise<Client & { pid: number }> {
  const [port, folder] = [await freePort(), mkdtempSync(join(tmpdir(), 'tallygate-bench-'))];
  cleanUps.push(() => rmSync(folder, { recursive: true }));
  const pid = run(process.execPath, ['bin/tallygate.mjs', 'start'], {
    PORT: `${port}`,
    DATA_DIR: folder,
    ADMIN_TOKEN,
    SECRET_KEY: 's'.repeat(32),
    DATABASE_URL: '',
    ...settings,
  });
  const api = clientFor(() => `http://127.0.0.1:${port}`);
  await eventually(async () => (await api.call('/readyz')).status === 200 || Promise.reject(new Error('Not ready.')));
  return { ...api, pid };
}

async function startTallygate(database?: string): Promise<Stack> {
  const api = await startProduct({ DATABASE_URL: database ?? '' });
  await publishDraw(api);
  await api.must('PUT', '/upstreams/own', {
    url: await upstream(),
    prefix: '/own',
    operations: [{ method: 'GET', path: '/thing' }],
  });
  const keys = new Map<PlanName, string[]>();
  const rows = async (query: string): Promise<{ group: string; requests: number; counted: number }[]> =>
    (await api.must('GET', `/usage?${query}`)).data;
  return {
    url: api.url(),
    pid: api.pid,
    async keys(plan) {
      if (keys.has(plan)) return keys.get(plan)!;
      await api.must('PUT', `/plans/${plan}`, { name: plan, limits: PLANS[plan], reset_format: 'iso' });
      const secrets = Array.from({ length: 1000 }, () => newSecret('live'));
      const lines = secrets.map((secret, index) => `${plan}-${index},${plan},${secret}`);
      await api.must('POST', '/adoptions', ['external_id,plan,key', ...lines].join('\n'));
      keys.set(plan, secrets);
      if (plan === 'spent') await many(1000, (index) => api.call('/v1/games', keys.get(plan)![index]), 16);
      return keys.get(plan)!;
    },
    async stored() {
      const totals = await rows('group_by=status');
      return {
        // No rollup has the method, so grouping by it counts the log itself.
        recorded: database
          ? await countRows(database, 'request_record')
          : ((await rows('group_by=method'))[0]?.requests ?? 0),
        totalled: Object.fromEntries(totals.map(({ group, requests }) => [group, requests])),
        counted: totals.reduce((sum, { counted }) => sum + counted, 0),
      };
    },
    rest: async () =>
      database &&
      eventually(
        async () => (await countRows(database, 'pending_total')) === 0 || Promise.reject(new Error('Still folding.')),
      ),
  };
}

const sharedDatabase = lazily(async () => createDatabase(await postgres()));

/** Each starts when it is first asked for. */
export const STACKS = {
  durable: lazily(() => startPeer('durable')),
  lossy: lazily(() => startPeer('lossy')),
  postgres: lazily(async () => startTallygate(await sharedDatabase())),
  embedded: lazily(() => startTallygate()),
};

export const secondInstance = lazily(async () => (await startProduct({ DATABASE_URL: await sharedDatabase() })).url());
