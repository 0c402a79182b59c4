import { AsyncLocalStorage } from 'node:async_hooks';
import { once } from 'node:events';
import { createServer, type RequestListener, type Server, type ServerResponse } from 'node:http';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { getRequestListener } from '@hono/node-server';
import express from 'express';
import { Hono } from 'hono';
import { afterAll, describe, expect, it, vi } from 'vitest';
import * as openRequests from '@/lib/metering/meter/open-requests';
import { Connection } from '@/sdk/src/connection';
import { middleware, withMeter } from '@/sdk/src/index';
import { ADMIN_TOKEN, clientFor } from '../support/client';
import { agreeOn, concurrent, countStatuses, fourWays, many, monthly, recordOf } from '../support/metering';
import { freePort, listen } from '../support/ports';
import { eventually } from '../support/programs';
import { useServer } from '../support/server';
import { ANY_STORE } from '../support/stores';
import { openRequest } from '../support/wire';

const api = useServer(ANY_STORE);
const servers: Server[] = [];
afterAll(() => servers.forEach((server) => server.close().closeAllConnections()));

async function serve(listener: RequestListener) {
  servers.push(createServer(listener));
  const url = `http://127.0.0.1:${await listen(servers.at(-1)!)}`;
  return clientFor(() => url);
}

type Settings = { url: string; token: string; onError: (error: Error) => void };

function expressApp(settings: Settings) {
  const pets = express
    .Router()
    .get('/pets/:id', (_request, response) => void response.set('Cache-Control', 'public, max-age=60').send('pet'));
  return express()
    .set('env', 'test')
    .use(middleware({ ...settings, cost: 2 }))
    .use('/shops/:shop', pets)
    .get('/dear', (request, response) => void (request.tallygate.setCost(6.2), response.send('dear')))
    .get('/throws', () => JSON.parse('{'))
    .get('/breaks', (_request, response) => void response.write('a', () => response.destroy()))
    .get('/hangs', (_request, response) => void response.write('a'));
}

function honoApp(settings: Settings) {
  const stream = (then: (controller: ReadableStreamDefaultController) => unknown) =>
    new Response(
      new ReadableStream({
        start: (controller) => void (controller.enqueue(Buffer.from('a')), sleep(50).then(() => then(controller))),
      }),
    );
  const app = new Hono()
    .use((_c, next) => next())
    .route(
      '/shops/:shop',
      new Hono().get('/pets/:id{[0-9]+}', (c) => c.text('pet', 200, { 'Cache-Control': 'public, max-age=60' })),
    )
    .get('/dear', (c) => c.text('dear', 200, { 'X-Tallygate-Cost': '7' }))
    .get('/throws', () => JSON.parse('{'))
    .get('/breaks', () => stream((controller) => controller.error(new Error('Broken on purpose.'))))
    .get('/hangs', () => stream(() => undefined))
    .onError((_error, c) => c.text('failed', 500));
  return getRequestListener(withMeter(app, { ...settings, cost: 2 }), { overrideGlobalObjects: false });
}

describe.each([
  ['Express', expressApp],
  ['Hono', honoApp],
])('the SDK in %s', (_name, appOf) => {
  const start = (url = api.url(), onError = vi.fn(), token = ADMIN_TOKEN) => serve(appOf({ url, token, onError }));

  it('meters under the route’s template, admitted or not, and has the cost committed with the response', async () => {
    const [app, customer] = [await start(), await api.customer({ limits: [monthly(10), concurrent(1)] })];
    const seen = [];
    for (const path of ['/shops/a%20b/pets/7?x=1', '/throws', '/nowhere/1', '/dear', '/shops/b/pets/8']) {
      const answer = await app.call(path, customer.secret);
      const { endpoint, status, counted, open, response_bytes } = await recordOf(api, answer);
      expect([status, open, answer.headers.get('x-tallygate-cost')]).toEqual([answer.status, false, null]);
      if (status === 200) expect(response_bytes).toBe(answer.text.length);
      seen.push([endpoint, status, counted, answer.headers.get('cache-control')]);
    }
    expect(seen).toEqual([
      ['/shops/{shop}/pets/{id}', 200, 2, 'private, max-age=60'],
      ['/throws', 500, 0, 'private'],
      ['(unmatched)', 404, 0, 'private'],
      ['/dear', 200, 7, 'private'],
      ['/shops/{shop}/pets/{id}', 429, 0, 'no-store'],
    ]);
    expect(await fourWays(api, customer)).toEqual(agreeOn(9));
  });

  it('admits exactly the limit of many calls at once, which share their requests to Tallygate', async () => {
    const [app, customer] = [await start(), await api.customer({ limits: [monthly(100)] })];
    const sent = vi.spyOn(Connection.prototype as unknown as { post(): unknown }, 'post');
    expect(countStatuses(await many(120, () => app.call('/shops/a/pets/1', customer.secret)))).toEqual({
      200: 50,
      429: 70,
    });
    expect(sent.mock.calls.length).toBeLessThan(120);
    sent.mockRestore();
    expect(await fourWays(api, customer)).toEqual(agreeOn(100));
  });

  it('tells a stream that breaks from a caller that leaves', async () => {
    vi.spyOn(console, 'error').mockImplementation(() => undefined);
    const [app, { secret }] = [await start(), await api.customer()];
    const records = await many(2, async (index) => {
      const { outgoing, response } = openRequest(app.url(), ['/breaks', '/hangs'][index]!, {
        headers: { 'x-api-key': secret },
      });
      outgoing.end();
      const incoming = (await response).on('error', () => undefined);
      await once(incoming, 'data');
      if (index === 1) outgoing.destroy();
      return eventually(async () => {
        const record = await api.must('GET', `/requests/${incoming.headers['x-request-id']}`);
        expect(record.open).toBe(false);
        return record;
      });
    });
    expect(records).toMatchObject([
      { error_code: 'UPSTREAM_BROKE_OFF', counted: 0 },
      { hung_up: true, counted: 2 },
    ]);
  });

  it('answers preflights, and keeps sandbox keys from live data', async () => {
    const [app, { secret }] = [await start(), await api.customer({ key: { mode: 'sandbox' } })];
    const preflight = await app.call('/dear', undefined, {
      method: 'OPTIONS',
      headers: { 'access-control-request-method': 'GET' },
    });
    expect([preflight.status, (await app.call('/dear', secret)).body.error.code]).toEqual([204, 'SANDBOX_UNAVAILABLE']);
  });

  it('answers 503, and says why, when Tallygate is down, silent or refuses its token', async () => {
    const silent = await serve(() => undefined);
    const onError = vi.fn();
    const apps = [
      await start(`http://127.0.0.1:${await freePort()}`, onError),
      await start(silent.url(), onError),
      await start(api.url(), onError, 'wrong'),
    ];
    for (const { status, body, headers } of await many(3, (index) => apps[index]!.call('/dear', 'key')))
      expect([status, body.error.code, body.error.request_id]).toEqual([
        503,
        'RATE_LIMIT_UNAVAILABLE',
        headers.get('x-request-id'),
      ]);
    expect(
      onError.mock.calls.map(([error]) => /cannot be reached|did not respond|401/.exec(error.message)?.[0]).sort(),
    ).toEqual(['401', 'cannot be reached', 'did not respond']);
  });
});

it('fails the request, and nothing later, when its `url` is not a string', async () => {
  const onError = vi.fn();
  const app = await serve(expressApp({ url: new URL(api.url()) as never, token: ADMIN_TOKEN, onError }));
  expect((await app.call('/dear', 'key')).status).toBe(500);
  // A time-out left behind would throw by now, outside any request.
  await sleep(3000);
  expect(onError).not.toHaveBeenCalled();
});

it('holds the last piece of a file until its cost is committed, and leaves a bad `end` to fail in its handler', async () => {
  const app = await serve(
    express()
      .set('env', 'test')
      .use(middleware({ url: api.url(), token: ADMIN_TOKEN }))
      .get('/file', (_request, response) => response.sendFile('LICENSE', { root: '.' }))
      .get('/bad', (_request, response) => void response.end(42 as never)),
  );
  const { secret } = await api.customer();
  const file = await app.call('/file', secret);
  expect(await recordOf(api, file)).toMatchObject({ open: false, response_bytes: Buffer.byteLength(file.text) });
  expect(await recordOf(api, await app.call('/bad', secret))).toMatchObject({ status: 500, counted: 0 });
});

/** An app whose calls reach Tallygate, and whose answers are left to `deliver`. */
async function appBehindLink(deliver: (response: ServerResponse, answer: string) => unknown) {
  const link = await serve(async (request, response) => {
    const headers = { authorization: request.headers.authorization! };
    const answer = await api.call(request.url!, undefined, { method: 'POST', headers, body: await text(request) });
    deliver(response, answer.text);
  });
  return serve(expressApp({ url: link.url(), token: ADMIN_TOKEN, onError: vi.fn() }));
}

it('charges nothing for a request that was opened, but whose answer was lost on the way', async () => {
  let calls = 0;
  const app = await appBehindLink((response, answer) => (calls++ === 0 ? response.destroy() : response.end(answer)));
  const customer = await api.customer();
  expect((await app.call('/dear', customer.secret)).status).toBe(503);
  expect(await fourWays(api, customer)).toEqual(agreeOn(0));
  expect(calls).toBe(2);
});

it('charges nothing for a request whose answer comes after its caller had a 503', async () => {
  let letThrough!: () => void;
  const held = new Promise<void>((resolve) => (letThrough = resolve));
  const app = await appBehindLink((response, answer) => held.then(() => response.end(answer)));
  const customer = await api.customer();
  expect((await app.call('/dear', customer.secret)).status).toBe(503);
  letThrough();
  expect(await fourWays(api, customer)).toEqual(agreeOn(0));
});

it('neither sends a call that is withdrawn while it waits, nor keeps room for it', async () => {
  const sent: unknown[] = [];
  const server = await serve(async (request, response) => {
    const { open } = JSON.parse(await text(request));
    sent.push(...open);
    response.end(JSON.stringify({ open, close: [] }));
  });
  const connection = new Connection(server.url(), 'token');
  for (let count = 0; count < 30_000; count++) connection.call('open', { path: '/withdrawn' }, () => undefined)();
  await new Promise((resolve) => connection.call('open', { path: '/kept' }, resolve));
  expect(sent).toEqual([{ path: '/kept' }]);
});

it('closes a request where it was opened without reading it back', async () => {
  const app = await serve(expressApp({ url: api.url(), token: ADMIN_TOKEN, onError: vi.fn() }));
  const read = vi.spyOn(openRequests, 'findOpen');
  const answer = await app.call('/dear', (await api.customer()).secret);
  const readBack = () => read.mock.calls.filter(([where]) => 'id' in where).length;
  expect([(await recordOf(api, answer)).counted, readBack()]).toEqual([7, 0]);

  const body = JSON.stringify({ request_id: answer.headers.get('x-request-id'), status: 200 });
  const headers = { authorization: `Bearer ${ADMIN_TOKEN}` };
  const repeat = await api.call('/api/meter/close', undefined, { method: 'POST', headers, body });
  expect([repeat.body, readBack()]).toEqual([{ counted: 7 }, 1]);
});

it('runs each handler in the context of its own request, although their calls share a batch', async () => {
  const storage = new AsyncLocalStorage<string>();
  const app = await serve(
    express()
      .use((request, _response, next) => storage.run(request.url, next))
      .use(middleware({ url: api.url(), token: ADMIN_TOKEN }))
      .get('/:n', (_request, response) => void response.send(storage.getStore())),
  );
  const { secret } = await api.customer();
  const paths = Array.from({ length: 40 }, (_, index) => `/${index}`);
  expect(await many(40, async (index) => (await app.call(paths[index]!, secret)).text)).toEqual(paths);
});

it('guesses a template for node:http', async () => {
  const meter = middleware({ url: api.url(), token: ADMIN_TOKEN });
  const app = await serve((request, response) =>
    meter(request, response, () => response.writeHead(200, { a: 'b' }).end('ok')),
  );
  const answer = await app.call('/v2/pets/42', (await api.customer()).secret);
  expect([answer.text, answer.headers.get('a'), (await recordOf(api, answer)).endpoint]).toEqual([
    'ok',
    'b',
    '/v2/pets/{id}',
  ]);
});
