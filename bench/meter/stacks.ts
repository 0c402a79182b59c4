import { createServer } from 'node:http';
import { atEnd, lazily, newDatabase, run, scratchFolder, startProduct } from '@/bench/processes';
import { openStore } from '@/lib/platform/database/open';
import { ADMIN_TOKEN, type Client } from '@/test/support/client';
import { many, publishDraw } from '@/test/support/metering';
import { freePort, listen } from '@/test/support/ports';
import { sql } from '@/test/support/postgres';
import { eventually, findProgram } from '@/test/support/programs';
import { addCustomers, type Group, secretsOf } from './customers';
import { farAway } from './far-link';

/** What a stack has stored so far. */
export interface Stored {
  /** With the rejected requests that were said to be in the totals only. */
  recorded: number;
  /** By status. Peers keep no totals. */
  totalled?: Record<string, number>;
  counted?: number;
}

export interface Stack {
  /** One for each instance. */
  urls: string[];
  pid: number;
  keys(group: Group): string[];
  /** Missing where nothing is metered. */
  stored?(): Promise<Stored>;
  /** Does the work that a run left behind, so that it does not slow the next stack. */
  rest(): Promise<unknown>;
}

export interface Product extends Stack {
  api: Client;
  database?: string;
}

const redis = lazily(async () => {
  const port = await freePort();
  run(findProgram('redis-server')!, ['--bind', '127.0.0.1', '--port', `${port}`, '--save', '']);
  return port;
});

const upstream = lazily(async () => {
  const server = createServer({ keepAliveTimeout: 600_000 }, ({ url }, response) => {
    if (url !== '/events') return void response.setHeader('content-type', 'application/json').end('{"answer":42}');
    response.writeHead(202, { 'content-type': 'text/event-stream' }).flushHeaders();
    const timer = setInterval(() => response.write('data: {"answer":42}\n\n'), 1000);
    response.on('close', () => clearInterval(timer));
  });
  atEnd(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${await listen(server)}`;
});

const countRows = async (database: string, from: string): Promise<number> =>
  Number((await sql(database, `SELECT count(*) FROM ${from}`))[0].count);

async function startPeer(mode: string): Promise<Stack> {
  const [database, port] = [await newDatabase(), await freePort()];
  const url = `http://127.0.0.1:${port}`;
  const args = ['bench/peers/peer.mjs', mode, `${port}`, database, `${await redis()}`, await upstream()];
  const pid = run(process.execPath, args, { NODE_ENV: 'production' });
  await eventually(() => fetch(url));
  return {
    urls: [url],
    pid,
    keys: () => Array.from({ length: 1000 }, (_, index) => `key-${index}`),
    stored: async () => ({ recorded: await countRows(database, 'log') }),
    rest: async () => undefined,
  };
}

const OPERATIONS = [
  { method: 'GET', path: '/thing' },
  { method: 'POST', path: '/thing' },
  { method: 'GET', path: '/events', cost: 0 },
];

interface Setup {
  embedded?: boolean;
  instances?: number;
  /** Whether the database is 5 ms away. */
  far?: boolean;
  moreOperations?: number;
}

async function startTallygate(
  groups: Group[],
  { embedded, instances = 1, far, moreOperations = 0 }: Setup = {},
): Promise<Product> {
  const database = embedded ? undefined : await newDatabase();
  const DATA_DIR = scratchFolder();
  const store = await openStore({ DATABASE_URL: database, DATA_DIR });
  for (const group of groups) await addCustomers(store.pool, group);
  await store.close();
  const settings = { DATA_DIR, DATABASE_URL: database && far ? await farAway(database) : (database ?? '') };
  const all = await many(instances, () => startProduct(settings), 1);
  const api = all[0]!;
  await publishDraw(api);
  const more = Array.from({ length: moreOperations }, (_, index) => ({
    method: 'GET',
    path: `/kind${index}/{id}/part${index % 7}`,
  }));
  await api.must('PUT', '/upstreams/own', {
    url: await upstream(),
    prefix: '/own',
    operations: [...OPERATIONS, ...more],
  });
  const spent = groups.includes('spent') ? secretsOf('spent') : [];
  await many(spent.length, (index) => api.call('/v1/games', spent[index]), 16);

  const rows = async (query: string): Promise<{ group: string; requests: number; counted: number }[]> =>
    (await api.must('GET', `/usage?${query}`)).data;
  return {
    api,
    database,
    urls: all.map((one) => one.url()),
    pid: api.pid,
    keys: secretsOf,
    async stored() {
      const totals = await rows('group_by=status');
      const unrecorded = /^tallygate_unrecorded_refusals_total (\d+)/m.exec(
        (await api.admin('GET', '/metrics')).text,
      )![1];
      // No rollup has the method, so grouping by it counts the log itself.
      const recorded = database
        ? await countRows(database, 'request_record WHERE status <> 202')
        : (await rows('group_by=method')).reduce((sum, { requests }) => sum + requests, 0);
      return {
        recorded: recorded + Number(unrecorded),
        totalled: Object.fromEntries(totals.map(({ group, requests }) => [group, requests])),
        counted: totals.reduce((sum, { counted }) => sum + counted, 0),
      };
    },
    async rest() {
      if (!database) return;
      await sql(database, 'SELECT file_batches(NULL, false)');
      await sql(database, 'SELECT fold_totals(0, 10000000, 10000000)').catch(() => undefined);
    },
  };
}

/** Metered by `product`, if it is given. */
async function startExpress(product?: Product): Promise<Stack> {
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const meter = product ? [product.api.url(), ADMIN_TOKEN] : [];
  const pid = run(process.execPath, ['dist/express-app.mjs', `${port}`, ...meter], { NODE_ENV: 'production' });
  await eventually(() => fetch(url));
  return { keys: secretsOf, rest: async () => undefined, ...product, urls: [url], pid };
}

const postgres = lazily(() => startTallygate(['roomy', 'sliding', 'spent', 'limited']));

/** Each starts when it is first asked for. */
export const STACKS = {
  durable: lazily(() => startPeer('durable')),
  lossy: lazily(() => startPeer('lossy')),
  postgres,
  express: lazily(() => startExpress()),
  sdk: lazily(async () => startExpress(await postgres())),
  embedded: lazily(() => startTallygate(['roomy', 'hourly', 'cached'], { embedded: true })),
  crowded: lazily(() => startTallygate(['crowd', 'cached'])),
  wide: lazily(() => startTallygate(['roomy'], { moreOperations: 5000 })),
  two: lazily(() => startTallygate(['roomy'], { instances: 2 })),
  far: lazily(() => startTallygate(['roomy'], { far: true })),
  threeFar: lazily(() => startTallygate(['roomy'], { far: true, instances: 3 })),
};
