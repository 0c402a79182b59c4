import { once } from 'node:events';
import type { ServerResponse } from 'node:http';
import { describe, expect, it } from 'vitest';
import { InFlight } from '@/lib/gateway/serving/in-flight';
import { serveApi } from '@/lib/gateway/serving/serve';
import { closeAbandonedJob } from '@/lib/metering/meter/abandoned';
import { Meter } from '@/lib/metering/meter/meter';
import { Prisma } from '@/lib/platform/database/generated/client';
import { execute, query, store } from '@/lib/platform/database/store';
import { clientAddressReader } from '@/lib/platform/net/client-address';
import { drainableServer } from '@/server/drain';
import { operations } from '@/server/operations';
import { startInstance } from '../support/instance';
import { agreeOn, allRecords, countStatuses, daily, fourWays, many, monthly, recordOf } from '../support/metering';
import { listen } from '../support/ports';
import { hasPostgres } from '../support/postgres';
import { eventually } from '../support/programs';
import { useServer } from '../support/server';
import { ANY_STORE, emptyStore } from '../support/stores';
import { useUpstream } from '../support/upstream';
import { openRequest } from '../support/wire';

const upstream = useUpstream();
const WORK = [{ method: 'POST', path: '/work', cost: 3 }];
const post = { method: 'POST' };

it('one customer’s hanging calls leave handles for the others, and for the embedded database', async () => {
  const api = await startInstance(await emptyStore('embedded'), 1024);
  try {
    await api.must('PUT', '/upstreams/up', { url: upstream.url, operations: WORK });
    const [greedy, other] = [await api.customer(), await api.customer()];
    await api.call('/v1/usage', greedy.secret);
    const held: ServerResponse[] = [];
    upstream.handler = ({ headers }, response) =>
      void (headers['x-tallygate-key-id'] === greedy.keyId ? held.push(response) : response.end());
    const answers: Awaited<ReturnType<typeof api.call>>[] = [];
    const all = many(500, async () => answers.push(await api.call('/v1/work', greedy.secret, post)));
    await eventually(() => expect(held.length + answers.length).toBe(500));
    expect([held.length, countStatuses(answers), answers[0]!.headers.get('connection')]).toEqual([
      96,
      { 503: 404 },
      'close',
    ]);
    expect(countStatuses(await many(20, () => api.call('/v1/work', other.secret, post)))).toEqual({ 200: 20 });
    for (const response of held) response.end();
    await all;
    expect(await fourWays(api, greedy)).toEqual(agreeOn(3 * 96));
  } finally {
    await api.stop('SIGKILL');
  }
});

describe('an instance', () => {
  const api = useServer(ANY_STORE);
  const withUpstream = () => api.must('PUT', '/upstreams/up', { url: upstream.url, operations: WORK });

  it('stores under 1 KB of a rejected request, however large', async () => {
    await withUpstream();
    const noise = (length: number) =>
      Array.from({ length }, (_, index) => String.fromCharCode(0x4e00 + ((index * 7919) % 5000))).join('');
    const { secret } = await api.customer({ limits: [daily(0)] });
    const headers = {
      'content-type': 'application/json',
      'user-agent': 'é'.repeat(600),
      referer: 'r'.repeat(600),
      'x-correlation-id': 'c'.repeat(128),
    };
    const large = { ...post, headers, body: JSON.stringify({ text: noise(1300) }) };
    const search = `?page=2&q=${encodeURIComponent(noise(400))}`;
    const answers = [
      await api.call(`/v1/work${search}`, secret, large),
      await api.call(`/v1/${'p'.repeat(900)}${search}`, undefined, large),
    ];
    for (const answer of answers)
      expect(await recordOf(api, answer)).toMatchObject({
        trimmed: true,
        correlation_id: 'c'.repeat(128),
        query: { page: '2' },
      });
    const sizes = await query<{ bytes: number }>(
      Prisma.sql`SELECT octet_length(r::text) AS bytes FROM request_record r WHERE status >= 400`,
    );
    expect(sizes.map(({ bytes }) => bytes < 700)).toEqual([true, true]);
  });

  it('that cuts calls off as it stops takes the blame, and charges nothing', async () => {
    await withUpstream();
    const customer = await api.customer();
    const [meter, inFlight] = [new Meter(store()), new InFlight(100)];
    const { server, drain } = drainableServer(5000, 50);
    const url = `http://127.0.0.1:${await listen(server.on('request', serveApi(meter, inFlight, operations, clientAddressReader([]))))}`;
    upstream.handler = ({ url }, response) => void (url!.includes('begun') && response.write('a'));
    const calls = ['', '?begun'].map((search) =>
      openRequest(url, `/v1/work${search}`, { ...post, headers: { 'x-api-key': customer.secret } }),
    );
    for (const { outgoing } of calls) outgoing.end();
    await once(
      (await calls[1]!.response).on('error', () => undefined),
      'data',
    );
    await eventually(() => expect(upstream.requests).toHaveLength(2));
    await drain(() => (inFlight.interrupted = true));
    await meter.stop();
    const records = await allRecords(api, `workspace_id=${customer.workspaceId}`);
    expect(records.map(({ status, error_code, hung_up }) => [status, error_code, hung_up]).sort()).toEqual([
      [200, 'INTERRUPTED', false],
      [500, 'INTERRUPTED', false],
    ]);
    expect(await fourWays(api, customer)).toEqual(agreeOn(0));
  });

  it.runIf(hasPostgres)('that was taken for dead, and wakes, changes no record and charges nothing again', async () => {
    await withUpstream();
    const customer = await api.customer({ limits: [monthly(100)] });
    const held: ServerResponse[] = [];
    upstream.handler = (_request, response) => void held.push(response);
    const answer = api.call('/v1/work', customer.secret, post);
    await eventually(() => expect(held).toHaveLength(1));
    await execute(Prisma.sql`UPDATE open_request SET instance = -1`);
    const meter = new Meter(store());
    await closeAbandonedJob(meter, 0).run(new AbortController().signal);
    await meter.stop();
    held[0]!.writeHead(200, { 'x-tallygate-cost': '9' }).end();
    expect(await recordOf(api, await answer)).toMatchObject({
      error_code: 'INTERRUPTED',
      cost_reason: 'interrupted',
      reserved: 3,
      counted: 0,
    });
    expect(await fourWays(api, customer)).toEqual(agreeOn(0));
  });
});
