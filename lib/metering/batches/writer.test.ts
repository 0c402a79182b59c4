import { describe, expect, it } from 'vitest';
import type { RequestId } from '@/lib/metering/records/request-id';
import { store } from '@/lib/platform/database/store';
import { now } from '@/lib/platform/time/clock';
import { useStore } from '@/test/support/bare-store';
import { STORES } from '@/test/support/stores';
import { Batch } from './batch';
import { KnownCounters } from './known-counters';
import { Writer } from './writer';

/** The request `n` holds the cost `n`. */
const idOf = (n: number) => ({ uuid: n.toString().padStart(32, '0') }) as RequestId;
const OPEN_ALL = `
  INSERT INTO open_request (id, workspace_ref, key_ref, secret_ref, counted, latency_ms, status, sandbox, client_ip, method, endpoint, detail, reservation)
  SELECT lpad(n::text, 32, '0')::uuid, 1, 1, 1, n, 0, 0, false, '10.0.0.1', 'GET', '/', repeat('x', 1000), ''
  FROM generate_series(1, 2000) n ON CONFLICT DO NOTHING`;
const ROWS_READ = `SELECT (seq_tup_read + idx_tup_fetch)::integer AS rows FROM pg_stat_xact_user_tables WHERE relname = 'open_request'`;

describe.each(STORES)('taking out open requests on the %s database', (kind) => {
  useStore(kind);

  /** Tries to take out these, each with the cost that it should hold, and undoes that. */
  async function takeOut(held: Record<number, number>) {
    const [writer, batch] = [new Writer(store()), new Batch(new KnownCounters(), now())];
    await writer.open();
    for (const [n, cost] of Object.entries(held)) batch.takeOpen(idOf(Number(n)), cost);
    const client = await store().meterPool.connect();
    try {
      await client.query('BEGIN');
      const before = (await client.query(ROWS_READ)).rows[0].rows;
      const commit = {
        batch: batch.seal(),
        configVersion: 0,
        workspaceRefs: [],
        strangers: [],
        mayWait: false,
        claimed: false,
      };
      const { outcome, gone } = await writer.commit(commit, client);
      return { outcome, gone: [...gone], read: (await client.query(ROWS_READ)).rows[0].rows - before };
    } finally {
      await client.query('ROLLBACK');
      client.release();
    }
  }

  it('reads only those, although the table was nearly empty when it was last measured', async () => {
    const nearlyEmpty = ['DELETE FROM open_request WHERE counted > 20', 'VACUUM (TRUNCATE false) open_request'];
    for (const text of [OPEN_ALL, ...nearlyEmpty, OPEN_ALL]) await store().pool.query(text);
    expect(await takeOut({ 7: 7, 1500: 1500 })).toEqual({ outcome: 'committed', gone: [], read: 2 });
  });

  it('fails for one that is missing or holds another cost', async () => {
    await store().pool.query(OPEN_ALL);
    expect(await takeOut({ 7: 7, 3000: 1 })).toMatchObject({ outcome: 'gone', gone: [idOf(3000).uuid] });
    expect(await takeOut({ 7: 8, 8: 7 })).toMatchObject({ outcome: 'gone', gone: [idOf(7).uuid, idOf(8).uuid] });
  });
});
