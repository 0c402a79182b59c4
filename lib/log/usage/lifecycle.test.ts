import { beforeAll, describe, expect, it } from 'vitest';
import { TALLYGATE } from '@/lib/platform/access/actor';
import { getRequest } from '@/lib/log/requests/lookup';
import { logDays } from '@/lib/log/requests/database/days';
import { keepLogDays } from '@/lib/log/requests/retention';
import { searchRequests } from '@/lib/log/requests/search';
import { updateSettings } from '@/lib/platform/settings/settings';
import { db, store, transaction } from '@/lib/platform/database/store';
import { DAY_MS, isoDay, isoMonth, periodStart } from '@/lib/platform/time/calendar';
import { useStore } from '@/test/support/bare-store';
import { makeRecords, makeWorkspaces } from '@/test/support/made-up-log';
import { countsOf, matching, wholeLog } from '@/test/support/naive-log';
import { STORES } from '@/test/support/stores';
import { expireTotals } from './expiry';
import { foldPending } from './fold';
import { groupUsage } from './group-usage';
import { freezeAndPurge, purgeDeleted } from './purge';
import { getStatement, listStatements, statementMonthsOf } from './statements';

const TODAY = periodStart('utc_day', Date.now());
const ago = (days: number) => TODAY - days * DAY_MS;
const days = async () => (await logDays()).map(({ starts }) => starts);
const rows = async (text: string) => (await store().pool.query(text)).rows;

describe.each(STORES)('the life of totals on the %s store', (kind) => {
  useStore(kind);
  let log: Awaited<ReturnType<typeof wholeLog>>;
  const usageOn = (time: number, group_by = 'day') =>
    groupUsage(TALLYGATE, 'ws_1', { from: isoDay(time), to: isoDay(time), group_by });

  beforeAll(async () => {
    await makeWorkspaces(3);
    for (const days of [130, 101, 100, 40, 1]) {
      await makeRecords({ from: ago(days), until: ago(days - 1), records: 1200, workspaces: 3, addresses: 2000 });
    }
    log = await wholeLog();
  });

  it('stays exact while two folds run, and leaves nothing pending', async () => {
    let folding = true;
    const folds = Promise.all([foldPending(), foldPending()]).finally(() => (folding = false));
    while (folding)
      expect((await usageOn(ago(1))).data).toMatchObject([countsOf(matching(log, 'ws_1', { from: isoDay(ago(1)) }))]);
    expect((await folds).reduce((sum, pass) => sum + pass.rows, 0)).toBe(log.length);
    expect(await rows('SELECT FROM pending_total')).toEqual([]);
  });

  it('forgets a request that is taken back, before and after the fold', async () => {
    const pend = (requests: number) =>
      rows(
        `INSERT INTO pending_total VALUES ('${isoDay(ago(5))}', 1, 1, NULL, ${requests}, ${requests}, latency_bucket(7), 200, false, NULL, '/x', NULL)`,
      );
    await pend(1);
    await foldPending();
    expect((await usageOn(ago(5), 'client_ip')).data).toMatchObject([{ group: '(other)', requests: 1 }]);
    await pend(-1);
    expect((await usageOn(ago(5))).data).toEqual([]);
    await foldPending();
    expect((await usageOn(ago(5), 'client_ip')).data).toEqual([]);
  });

  if (kind === 'postgres') {
    it('leaves a day alone rather than wait for a reader of the log', async () => {
      const reader = await store().pool.connect();
      await reader.query('BEGIN; SELECT count(*) FROM request_record');
      await keepLogDays();
      await reader.query('COMMIT').finally(() => reader.release());
      expect(await days()).toContain(ago(130));
    });

    it('drops a day in the gap after a filing, in the same run', async () => {
      await rows(`SELECT ensure_log_day('${isoDay(ago(131))}')`);
      await updateSettings(TALLYGATE, { record_retention_days: 130 });
      const filer = await store().pool.connect();
      await filer.query('BEGIN; LOCK request_record IN ROW EXCLUSIVE MODE');
      await Promise.all([keepLogDays(), filer.query('SELECT pg_sleep(0.4); COMMIT').finally(() => filer.release())]);
      await updateSettings(TALLYGATE, { record_retention_days: 100 });
      expect((await days())[0]).toBe(ago(130));
    });
  }

  it('drops whole days past retention, makes tomorrow’s, and keeps their totals', async () => {
    await keepLogDays();
    await expireTotals();
    expect(await days()).toEqual([100, 40, 1, 0, -1].map(ago));
    const day = isoDay(ago(101));
    expect((await usageOn(ago(101))).data).toMatchObject([countsOf(matching(log, 'ws_1', { from: day, to: day }))]);
  });

  it('keeps a deleted workspace’s statements and nothing else', async () => {
    const month = isoMonth(ago(40));
    const before = await getStatement(TALLYGATE, 'ws_2', { month });
    const live = matching(log, 'ws_2', { mode: 'live' }).filter(({ at }) => at.startsWith(month));
    const spentOn = (status: string) => countsOf(matching(live, null, { status })).counted;
    expect(before).toMatchObject({ ...countsOf(live), counted_499: spentOn('499'), counted_5xx: spentOn('5xx') });

    await makeRecords({ from: ago(2), until: ago(1), records: 100, workspaces: 3, addresses: 10 });
    await transaction(async () => {
      await freezeAndPurge('ws_2');
      await db().workspace.delete({ where: { id: 'ws_2' } });
    });
    await expect(getRequest(TALLYGATE, null, live[0]!.id)).rejects.toMatchObject({ code: 'NOT_FOUND' });
    await purgeDeleted(AbortSignal.abort());
    await purgeDeleted();

    for (const table of ['request_record', 'pending_total', 'usage_total', 'address_total', 'address_rank']) {
      expect(await rows(`SELECT FROM ${table} WHERE workspace_ref = 2`), table).toEqual([]);
    }
    expect((await searchRequests(TALLYGATE, 'ws_3', {})).data).not.toEqual([]);
    const after = { ...before, deleted_at: expect.any(String) };
    expect(await getStatement(TALLYGATE, 'ws_2', { month })).toEqual(after);
    expect(await statementMonthsOf(TALLYGATE, 'ws_2')).toContain(month);
    expect(await listStatements(TALLYGATE, { month, limit: 1, cursor: 'ws_1' })).toEqual({
      data: [after],
      next_cursor: 'ws_2',
    });
  });

  it('deletes totals and statements past their own retention', async () => {
    const stored = () =>
      rows(
        `SELECT FROM usage_total WHERE starts < '${isoDay(ago(99))}' UNION ALL SELECT FROM address_total WHERE starts < '${isoDay(ago(99))}'`,
      );
    expect(await stored()).not.toEqual([]);
    await updateSettings(TALLYGATE, { totals_retention_months: 2 });
    await expireTotals();
    expect(await stored()).toEqual([]);
    expect(await db().frozenStatement.count()).toBe(3);
    expect((await usageOn(ago(40))).data).toHaveLength(1);
    await expect(getStatement(TALLYGATE, 'ws_1', { month: isoMonth(ago(130)) })).rejects.toMatchObject({
      fields: { param: 'month' },
    });
  });
});
