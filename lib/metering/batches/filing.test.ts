import { beforeAll, beforeEach, describe, expect, it, vi } from 'vitest';
import { hashSecret } from '@/lib/customers/keys/secret';
import { firstKnownCorrelationId, workspacesCalledFrom } from '@/lib/log/requests/log';
import { Opening } from '@/lib/metering/meter/opening';
import { Outcome } from '@/lib/metering/meter/outcome';
import { RejectionBudget } from '@/lib/metering/meter/rejection-budget';
import { storedRequest } from '@/lib/metering/records/stored-request';
import { store } from '@/lib/platform/database/store';
import { plainCall } from '@/test/support/calls';
import { agreeOn, allRecords, fourWays } from '@/test/support/metering';
import { hasPostgres } from '@/test/support/postgres';
import { eventually } from '@/test/support/programs';
import { useServer } from '@/test/support/server';
import type { SealedBatch } from './batch';
import { Committer } from './committer';
import { fileBatches, Filing } from './filing';
import { Queue } from './queue';
import type { Step } from './step';

describe.runIf(hasPostgres)('closed requests that wait to be filed', () => {
  const api = useServer('postgres', { LOG_LEVEL: 'silent' });
  const sql = async (text: string) => (await store().pool.query(text)).rows;
  const waiting = async () => (await sql('SELECT count(*)::integer AS n FROM unfiled_requests()'))[0].n;
  const holdBack = (held: boolean) => sql(`ALTER TABLE unfiled_batch ${held ? 'ENABLE' : 'DISABLE'} TRIGGER keep`);
  let customer: Awaited<ReturnType<typeof api.customer>>;
  let committer: Committer;

  async function commit(steps: Step[]) {
    const queue = new Queue();
    for (const step of steps) queue.offer(step, 0);
    await committer.commit(queue.take());
    return steps;
  }

  function call(count: number, address = '192.0.2.1', correlationId: string | null = null) {
    const raw = { path: '/v1/plain', template: null, search: '', headers: {}, credential: null, body: null };
    const request = storedRequest({ ...raw, correlationId });
    const one = plainCall({
      keyHash: hashSecret(customer.secret),
      address,
      request,
      answer: () => new Outcome(200, 1),
    });
    return commit(Array.from({ length: count }, () => new Opening(one, new RejectionBudget(), () => undefined)));
  }

  beforeAll(async () => {
    await sql(`CREATE FUNCTION keep() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NULL; END';
               CREATE TRIGGER keep BEFORE DELETE ON unfiled_batch FOR EACH ROW EXECUTE FUNCTION keep()`);
  });
  beforeEach(async () => {
    await holdBack(false);
    await fileBatches(store().pool);
    await holdBack(true);
    [customer, committer] = [await api.customer(), new Committer(store())];
  });

  it('are none after a quiet commit', async () => {
    await call(3);
    expect([await waiting(), await fourWays(api, customer)]).toEqual([0, agreeOn(3)]);
  });

  it('are read just as they are once filed, and only by their workspace', async () => {
    await call(20, '192.0.2.77', 'order-77');
    expect(await waiting()).toBe(20);
    const read = async () => {
      const records = await allRecords(api, `workspace_id=${customer.workspaceId}&endpoint=/v1/plain`);
      return {
        records,
        one: await api.must('GET', `/requests/${records[0].id}`),
        usage: (await api.must('GET', `/workspaces/${customer.workspaceId}/usage?group_by=endpoint`)).data,
        correlationId: await firstKnownCorrelationId(['order-76', 'order-77']),
        callers: (await workspacesCalledFrom('192.0.2.77', 10)).length,
      };
    };
    const before = await read();
    expect(before).toMatchObject({
      records: { length: 20 },
      usage: [{ counted: 20 }],
      correlationId: 'order-77',
      callers: 1,
    });
    expect(await fourWays(api, await api.customer())).toEqual(agreeOn(0));

    await holdBack(false);
    await fileBatches(store().pool);
    expect([await waiting(), await read()]).toEqual([0, before]);
    expect(await fourWays(api, customer)).toEqual(agreeOn(20));
  });

  it('are filed by another instance when their own has gone', async () => {
    await call(20);
    committer.filing.stop();
    await holdBack(false);
    await eventually(async () => expect(await waiting()).toBe(0));
    expect(await fourWays(api, customer)).toEqual(agreeOn(20));
  });

  it('are filed at once at 2 MB, and stop growing at 4 MB until that is done', async () => {
    const filing = new Filing(store());
    const query = vi.spyOn(store().pool, 'query');
    const batch = { closed: 'x'.repeat(2 ** 17), closedCount: 100 } as SealedBatch;
    const deferred = (count: number) =>
      Array.from({ length: count }, () => filing.defers(batch)).filter(Boolean).length;
    expect([deferred(15), query.mock.calls.length]).toEqual([15, 0]);
    expect([deferred(25), query.mock.calls.length]).toEqual([18, 1]);
    query.mockRestore();
    await eventually(async () => expect(deferred(1)).toBe(1));
    filing.stop();
  });

  it('can be taken back', async () => {
    const steps = await call(20);
    await holdBack(false);
    await commit(steps.slice(0, 5).map((step) => step.undo!()));
    expect(await fourWays(api, customer)).toEqual(agreeOn(15));
  });

  it('are not taken for a take-back because of their caller’s text', async () => {
    await call(20, '192.0.2.1', '-1');
    expect([await waiting(), await fourWays(api, customer)]).toEqual([20, agreeOn(20)]);
  });

  it('are not held up by a line that the log rejects', async () => {
    await call(20);
    await sql(`INSERT INTO unfiled_batch (lines) SELECT split_part(lines, E'\\x1e', 1) FROM unfiled_batch`);
    await holdBack(false);
    await fileBatches(store().pool);
    expect([await waiting(), await fourWays(api, customer)]).toEqual([0, agreeOn(20)]);
  });
});
