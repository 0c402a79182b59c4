import { hash } from 'node:crypto';
import { createServer } from 'node:http';
import express from 'express';
import got from 'got';
import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { db } from '@/lib/platform/database/store';
import { recordOf } from './support/metering';
import { listen } from './support/ports';
import { useServer } from './support/server';
import { ANY_STORE } from './support/stores';
import { openApiFile } from './support/upstream';
import { wireCall } from './support/wire';

const PLACES = ['Ghent', 'Graz', 'Genoa', 'Gdańsk', 'Galway'];
const ran: string[] = [];

/** A provider's API as it was before Tallygate. It links to itself by the Host that it is called with. */
const app = express().use((request, _response, next) => (ran.push(request.url), next()));
const self = (request: express.Request) => `http://${request.headers.host}`;
app.get('/v2/places', (request, response) => {
  const page = Number(request.query.page ?? 1);
  const next = new URL(request.url, self(request));
  next.searchParams.set('page', `${page + 1}`);
  if (page * 2 < PLACES.length) response.links({ next: next.href, help: 'https://help.example.com/paging' });
  response.set({ 'X-Total-Count': `${PLACES.length}`, 'Access-Control-Expose-Headers': 'X-Total-Count' });
  response.json(PLACES.slice(page * 2 - 2, page * 2));
});
app.post(
  '/v2/places',
  (request, response) =>
    void response
      .status(201)
      .location(`${self(request)}/v2/places/7`)
      .end(),
);
app.get('/v2/places/export', (_request, response) => void response.json('export'));
app.get('/v2/places/recent', (_request, response) => void response.json('recent'));
app.get('/v2/places/:id', (request, response) => void response.json({ id: request.params.id }));
app.get('/v2/geocode', (request, response) => {
  const moved = new URL(request.url.replace('/geocode', '/places/7'), self(request));
  response.redirect(301, moved.href);
});
app.get('/v2/files/*path', (request, response) => void response.json(request.params.path));

const OPERATIONS = {
  'GET /v2/places': {},
  'POST /v2/places': {},
  'GET /v2/places/{id}': {},
  'GET /v2/places/export': { 'x-tallygate-scope': 'exports', 'x-tallygate-cost': 25 },
  'GET /v2/geocode': { deprecated: true, 'x-sunset': '2040-01-31' },
  'GET /v2/files/{path}': { parameters: [{ name: 'path', in: 'path', 'x-tallygate-multi-segment': true }] },
};

/** Its customers' client, which knows only an origin and a key. */
async function client(origin: string, key: string) {
  const options = { searchParams: { appid: key }, responseType: 'json' } as const;
  const places: string[] = [];
  for (let url: string | undefined = `${origin}/v2/places?appid=${encodeURIComponent(key)}`; url;) {
    const response: Response = await fetch(url);
    places.push(...(await response.json()));
    url = /<([^>]+)>; rel="next"/.exec(response.headers.get('link') ?? '')?.[1];
  }
  const made = await got.post(`${origin}/v2/places`, options);
  return {
    places,
    made: (await got(made.headers.location!, options)).body,
    moved: (await got(`${origin}/v2/geocode`, options)).body,
    file: (await got(`${origin}/v2/files/maps/2024/a.txt`, options)).body,
  };
}

const api = useServer(ANY_STORE);
const server = createServer(app);
let url: string;
const put = (operations: Record<string, object>) =>
  api.must('PUT', '/upstreams/places', { url, base_path: '/v2', openapi: openApiFile(operations) });

beforeAll(async () => {
  url = `http://127.0.0.1:${await listen(server)}`;
  await put({ ...OPERATIONS, 'GET /v2/places/recent': {} });
  await put(OPERATIONS);
  await api.must('PATCH', '/settings', { key_query: 'appid', key_basic: true, key_header: 'Authorization' });
});
beforeEach(() => void (ran.length = 0));
afterAll(() => void server.close().closeAllConnections());

const get = (path: string, headers: Record<string, string> = {}) => wireCall(api.url(), path, { headers });
const codeOf = ({ bytes }: { bytes: Buffer }) => JSON.parse(`${bytes}`).error?.code;

test('an existing client gets the same through the gateway, and its key goes no further', async () => {
  const key = 'old/key+0001=abcdef';
  const { workspaceId } = await api.customer();
  const secret_sha256 = hash('sha256', key);
  await api.must('POST', `/workspaces/${workspaceId}/keys`, { name: 'Imported', secret_sha256 });

  const before = await client(url, key);
  expect(before).toEqual({ places: PLACES, made: { id: '7' }, moved: { id: '7' }, file: ['maps', '2024', 'a.txt'] });
  const direct = ran.splice(0);
  expect(await client(api.url(), key)).toEqual(before);
  expect(ran).toEqual(direct.map((one) => one.replace(/appid=[^&]*&?/, '').replace(/\?$/, '')));

  // Every call was metered, so none followed a link around the gateway.
  const { data } = await api.must('GET', `/requests?workspace_id=${workspaceId}`);
  expect(data).toHaveLength(ran.length);
  expect(data[0]).toMatchObject({ endpoint: '/v2/files/{path}', query: { appid: '[redacted]' } });
  expect(JSON.stringify(data)).not.toContain('abcdef');
});

test('Express never runs another operation than the one that was charged', async () => {
  const { secret } = await api.customer({ key: { scopes: ['places'] } });
  const paths = ['export', 'EXPORT', 'Export', 'export/', '%65xport', '%45XPORT', 'recent', 'RECENT', '7', 'Exports'];
  const outcomes = [];
  for (const path of paths) {
    const direct = JSON.parse(`${(await wireCall(url, `/v2/places/${path}`)).bytes}`);
    const { status } = await get(`/v2/places/${path}`, { 'x-api-key': secret });
    if (typeof direct === 'string') expect([path, status]).not.toEqual([path, 200]);
    outcomes.push(status);
  }
  expect(outcomes).toEqual([403, 404, 404, 404, 403, 404, 404, 404, 200, 200]);

  expect((await api.must('GET', '/upstreams/places')).removed_paths).toEqual(['/v2/places/recent']);
  await api.must('DELETE', '/upstreams/places/removed-paths');
  expect((await get('/v2/places/recent', { 'x-api-key': secret })).status).toBe(200);
});

test.each([
  ['/v2/places?_method=DELETE', 'application/json', '{}', 404],
  ['/v2/places', 'application/x-www-form-urlencoded', 'a=1&%5Fmethod=delete', 404],
  [
    '/v2/places',
    'multipart/form-data; boundary=b',
    '--b\r\nContent-Disposition: form-data; name="_method"\r\n\r\nPUT',
    404,
  ],
  ['/v2/places', 'application/x-www-form-urlencoded', 'payment_method=post&note=_method', 201],
])('a POST to %s as %s with %j is %i', async (path, type, body, status) => {
  const headers = { 'x-api-key': (await api.customer()).secret, 'content-type': type };
  expect((await wireCall(api.url(), path, { method: 'POST', headers }, body)).status).toBe(status);
  expect(ran).toHaveLength(status === 201 ? 1 : 0);
});

test('a deprecated operation says so in every response, and a browser may read the upstream’s headers', async () => {
  const [allowed, other] = [await api.customer(), await api.customer({ key: { scopes: ['exports'] } })];
  for (const { secret } of [allowed, other]) {
    const { headers } = await get('/v2/geocode', { 'x-api-key': secret });
    expect(headers).toMatchObject({
      deprecation: expect.stringMatching(/^@\d{10}$/),
      sunset: 'Tue, 31 Jan 2040 00:00:00 GMT',
    });
  }
  const { headers } = await get('/v2/places', { 'x-api-key': allowed.secret });
  expect(headers['access-control-expose-headers']).toMatch(/X-RateLimit-Remaining.*X-Total-Count/);
  expect(headers.link).toBe(
    `<${api.url()}/v2/places?page=2>; rel="next", <https://help.example.com/paging>; rel="help"`,
  );
  expect(headers.deprecation).toBeUndefined();
});

test.each([
  ['its upstream', { keep_request_bodies: false }, {}],
  ['its operation', {}, { 'x-tallygate-keep-request-bodies': false }],
])('a body stays out of the log if %s says so, also when it is rejected', async (_, settings, terms) => {
  const openapi = openApiFile({ 'POST /places': terms });
  await api.must('PUT', '/upstreams/private', { url: `${url}/v2`, prefix: '/private', openapi, ...settings });
  const { secret } = await api.customer();
  const sent = { method: 'POST', headers: { 'content-type': 'application/json' }, body: '{"prompt":"hello"}' };
  const logged = async (path: string) => {
    const record = await recordOf(api, await api.call(path, secret, sent));
    return [record.status, record.request_body];
  };
  const described = { type: 'application/json', bytes: sent.body.length };
  expect(await logged('/v1/private/places')).toEqual([201, described]);
  expect(await logged('/v1/private/plaecs')).toEqual([404, described]);
  expect(await logged('/v2/places')).toEqual([201, { ...described, content: { prompt: 'hello' } }]);
  await api.must('DELETE', '/upstreams/private');
});

describe('keys', () => {
  const basic = (user: string) => `Basic ${btoa(`${user}:`)}`;

  test('work bare in Authorization and as Basic’s user, but only while that is on', async () => {
    const { secret } = await api.customer();
    const statuses = async () => [
      (await get('/v2/places/1', { authorization: secret })).status,
      (await get('/v2/places/1', { authorization: basic(secret) })).status,
      (await get(`/v2/places/1?appid=${secret}`, { authorization: 'Bearer of-the-end-user' })).status,
      (await get('/v2/places/1', { authorization: `Bearer ${secret}` })).status,
    ];
    expect(await statuses()).toEqual([200, 200, 200, 200]);
    const on = await api.must('GET', '/settings');
    await api.must('PATCH', '/settings', { key_query: null, key_basic: false, key_header: null });
    expect(await statuses()).toEqual([401, 401, 401, 200]);
    await api.must('PATCH', '/settings', on);
  });

  test('of every prefix that there has been keep working, and are redacted even when cut short', async () => {
    const secrets: string[] = [];
    for (const key_prefix of ['acme', 'geo_sk', null]) {
      await api.must('PATCH', '/settings', { key_prefix });
      secrets.push((await api.customer()).secret);
    }
    expect(secrets.map((secret) => secret.slice(0, -32))).toEqual(['acme_live_', 'geo_sk_live_', 'tg_live_']);
    for (const [index, secret] of secrets.entries()) {
      const other = secrets[(index + 1) % 3]!;
      const { status, headers } = await get(`/v2/places/${other}?q=${other.slice(0, -24)}`, { 'x-api-key': secret });
      const record = await api.must('GET', `/requests/${headers['x-request-id']}`);
      expect([status, record.path, record.query.q]).toEqual([200, '/v2/places/[redacted]', '[redacted]']);
      expect(record.secret_hint).toBe(`${secret.slice(0, -32)}…${secret.slice(-4)}`);
    }
  });

  test('with allowed origins need one of them', async () => {
    const allowed_origins = ['HTTPS://*.Example.com:443/', 'http://localhost:5173'];
    const { secret, keyId } = await api.customer({ key: { allowed_origins } });
    const from = (origin?: string) => get('/v2/places/1', { 'x-api-key': secret, ...(origin && { origin }) });
    for (const origin of ['https://app.example.com', 'https://a.b.example.com', 'http://localhost:5173'])
      expect([origin, (await from(origin)).status]).toEqual([origin, 200]);
    const others =
      'null https://example.com https://badexample.com http://app.example.com https://app.example.com:8443 https://app.example.com.evil.test https://evil.test/.example.com http://localhost';
    for (const origin of [undefined, ...others.split(' ')])
      expect([origin, codeOf(await from(origin))]).toEqual([origin, 'ORIGIN_NOT_ALLOWED']);
    expect((await from()).headers['x-ratelimit-remaining']).toBe('2997');

    for (const bad of ['example.com', '*', 'https://*', 'https://a.test/app', 'https://a.*.test', 'https://u@a.test']) {
      const { body } = await api.admin('PATCH', `/keys/${keyId}`, { allowed_origins: [bad] });
      expect([bad, body.error?.param]).toEqual([bad, 'allowed_origins[0]']);
    }
    await api.must('PATCH', `/keys/${keyId}`, { allowed_origins: null });
    expect((await from()).status).toBe(200);
  });
});

test('the API’s own host serves no page, and allows the base path /', async () => {
  const root = { url: `${url}/v2`, base_path: '/', operations: [{ method: 'POST', path: '/places' }] };
  expect((await api.admin('PUT', '/upstreams/root', root)).body.error).toMatchObject({
    code: 'CONFLICT',
    param: 'base_path',
  });
  await api.must('PATCH', '/settings', { api_url: 'https://API.example.com/' });
  await api.must('PUT', '/upstreams/root', root);
  const headers = { host: 'api.example.com:443', 'x-api-key': (await api.customer()).secret };
  const made = await wireCall(api.url(), '/places', { method: 'POST', headers });
  expect([made.status, made.headers.location]).toEqual([201, 'https://api.example.com/places/7']);
  for (const path of ['/', '/sign-in', '/api/admin/settings', '/healthz'])
    expect([path, codeOf(await get(path, headers))]).toEqual([path, 'NOT_FOUND']);
  expect((await api.call('/v1/openapi.json')).body.servers).toEqual([{ url: 'https://api.example.com' }]);
  expect((await api.admin('PATCH', '/settings', { api_url: null })).status).toBe(409);
  await api.must('DELETE', '/upstreams/root');
  await api.must('PATCH', '/settings', { api_url: null });
});

test('bad settings are rejected by name and change nothing', async () => {
  const before = [await api.must('GET', '/settings'), await db().upstream.findMany()];
  const settings = {
    api_url: ['api.example.com', 'https://a.test/v2', 'https://u:p@a.test', api.url()],
    key_query: ['', 'a=b', 'a b'],
    key_basic: ['yes'],
    key_prefix: ['', 'a', 'a b', 'acme_', '1x', 'a.*', 'x'.repeat(17)],
    key_header: ['Cookie'],
  };
  for (const [name, values] of Object.entries(settings)) {
    for (const value of values) {
      const { status, body } = await api.admin('PATCH', '/settings', { provider_name: 'Other', [name]: value });
      expect([value, status, body.error.param]).toEqual([value, 400, name]);
    }
  }
  const statuses = {
    400: ['v2', '', '/a/../b', '/{v}', '/a b'],
    409: ['/docs', '/Admin/x', '/api', '/api/admin', '/w'],
  };
  for (const [expected, paths] of Object.entries(statuses)) {
    for (const base_path of paths) {
      const { status, body } = await api.admin('PATCH', '/upstreams/places', { base_path });
      expect([base_path, `${status}`, body.error.param]).toEqual([base_path, expected, 'base_path']);
    }
  }
  expect([await api.must('GET', '/settings'), await db().upstream.findMany()]).toEqual(before);
});
