import { existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { db } from '@/lib/platform/database/store';
import type { Client } from '@/test/support/client';
import { agreeOn, fourWays, many, monthly, publishDraw } from '@/test/support/metering';
import { hasPgBouncer, startPgBouncer } from '@/test/support/pgbouncer';
import { hasPostgres } from '@/test/support/postgres';
import { eventually } from '@/test/support/programs';
import { ANY_STORE, blankStore, emptyStore, STORES } from '@/test/support/stores';
import { fillWithSample, type Sample } from './sample';
import { archivePath, expectSample, readStore, succeed, whileServing } from './support';

const used = async (api: Client, secret: string) => (await api.call('/v1/usage', secret)).body.limits[0].used;

const stateOf = async (api: Client, { secret, requestIds }: Sample) => ({
  used: await used(api, secret),
  records: await Promise.all(requestIds.map((id) => api.must('GET', `/requests/${id}`))),
});

describe('a backup', { timeout: 300_000 }, () => {
  it(`goes from embedded to ${ANY_STORE} under another secret key, and back into a new folder`, async () => {
    const first = await emptyStore('embedded');
    const [sample, before] = await whileServing(first, async (api) => {
      const sample = await fillWithSample(api);
      return [sample, await stateOf(api, sample)] as const;
    });
    expect(before.used).toBe(2);
    const [there, back] = [archivePath(), archivePath()];
    expect((await succeed(first, 'backup', there)).stdout).toContain('workspaces 1, keys 1, accounts 1');
    expect(statSync(there).mode & 0o777).toBe(0o600);

    const second = { ...(await emptyStore(ANY_STORE)), SECRET_KEY: 'another key '.repeat(3) };
    await succeed(second, 'restore', there);
    await whileServing(second, async (api) => {
      expect(await stateOf(api, sample)).toEqual(before);
      await succeed(second, 'backup', back);
      await expectSample(api, sample);
    });

    expect(String(gunzipSync(readFileSync(back)))).not.toContain(second.SECRET_KEY);
    const third = await blankStore('embedded');
    await succeed({ ...third, BACKUP_SECRET_KEY: second.SECRET_KEY }, 'restore', back);
    await whileServing(third, async (api) => {
      expect(await stateOf(api, sample)).toEqual(before);
      await expectSample(api, sample);
    });
  });

  it.skipIf(!hasPostgres || !hasPgBouncer)('is made and restored through PgBouncer', async () => {
    const [source, target, file] = [await emptyStore('postgres'), await emptyStore('postgres'), archivePath()];
    const sample = await whileServing(source, fillWithSample);
    for (const [settings, command] of [
      [source, 'backup'],
      [target, 'restore'],
    ] as const) {
      const bouncer = await startPgBouncer(settings.DATABASE_URL!);
      await succeed({ ...settings, DATABASE_URL: bouncer.url }, command, file).finally(bouncer.stop);
    }
    await whileServing(target, (api) => expectSample(api, sample));
  });

  it.skipIf(!hasPostgres)('holds the requests that were not filed yet', async () => {
    const [source, target, file] = [await emptyStore('postgres'), await emptyStore('embedded'), archivePath()];
    await readStore(source, 'CREATE RULE keep AS ON DELETE TO unfiled_batch DO INSTEAD NOTHING');
    const customer = await whileServing(source, async (api) => {
      await publishDraw(api);
      const customer = await api.customer({ plan: 'enterprise', limits: [monthly(1000)] });
      await many(200, () => api.call('/v1/games', customer.secret), 50);
      return customer;
    });
    expect(await readStore(source, 'SELECT FROM unfiled_batch')).not.toEqual([]);
    await succeed(source, 'backup', file);
    await succeed(target, 'restore', file);
    await whileServing(target, async (api) => {
      await eventually(async () => expect(await db().unfiledBatch.count()).toBe(0));
      expect(await fourWays(api, customer)).toEqual(agreeOn(200));
    });
  });

  it.each(STORES)('of a busy %s server is of one moment, and no call fails meanwhile', async (kind) => {
    const CALLERS = 4;
    const source = await emptyStore(kind);
    source.SECRET_KEY = 's'.repeat(32);
    const file = archivePath();
    const answered: string[] = [];
    const { secret, earlier } = await whileServing(source, async (api) => {
      const { secret } = await api.customer({ plan: 'enterprise', limits: [sliding(1_000_000)] });
      await api.must('PUT', '/games/g', { name: 'Game', country: 'US', numbers: 1, bonus: 0 });
      await api.must('POST', '/games/g/draws', 'date,numbers,bonus\n2026-03-12,3,\n');
      let done = false;
      const keepCalling = async (times: number) => {
        while (!done && times-- > 0) {
          const { status, headers } = await api.call('/v1/games', secret);
          expect(status).toBe(200);
          answered.push(headers.get('x-request-id')!);
        }
      };
      await keepCalling(20);
      // The embedded server knows where its key came from, even if the command does not.
      const backup = succeed(kind === 'embedded' ? { ...source, SECRET_KEY: '' } : source, 'backup', file).finally(
        () => (done = true),
      );
      await Promise.all([backup, ...Array.from({ length: CALLERS }, () => keepCalling(20_000))]);
      return { secret, earlier: answered[19] };
    });
    expect(existsSync(join(source.DATA_DIR!, 'backup/copy'))).toBe(false);
    expect(String(gunzipSync(readFileSync(file)))).not.toContain(source.SECRET_KEY);

    const target = await emptyStore(ANY_STORE);
    await succeed(target, 'restore', file);
    const [{ records }] = await readStore(target, 'SELECT count(*)::int AS records FROM request_record');
    expect(records).toBeGreaterThan(20);
    await whileServing(target, async (api) => {
      await api.must('GET', `/requests/${earlier}`);
      const [workspace] = (await api.must('GET', '/workspaces')).data;
      const { data } = await api.must('GET', `/workspaces/${workspace.id}/usage?group_by=status`);
      expect(data).toMatchObject([{ group: '200', requests: records }]);
      // Only the calls then in flight are charged and not yet recorded.
      const { limits } = (await api.call('/v1/usage', secret)).body;
      const charged = limits.find(({ window }: { window: string }) => window === 'utc_month').used;
      expect(charged - records).toBeGreaterThanOrEqual(0);
      expect(charged - records).toBeLessThanOrEqual(CALLERS);
    });
  });
});

function sliding(limit: number) {
  return { scope: 'workspace', window: 'sliding', seconds: 60, limit };
}
