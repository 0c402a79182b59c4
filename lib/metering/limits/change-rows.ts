import { Prisma } from '@/lib/platform/database/generated/client';
import { steadyNow } from '@/lib/platform/database/steady-clock';
import { execute, query } from '@/lib/platform/database/store';
import { HOUR_MS } from '@/lib/platform/time/calendar';
import { now } from '@/lib/platform/time/clock';
import { CounterRow, newVersion, type StoredRow } from './counter-row';

/**
 * Changes counter rows from outside the meter. Call it in a transaction: the rows stay locked until that ends, and
 * whatever the meter decided on their earlier state is decided again.
 */
export async function changeCounterRows(ids: string[], change: (row: CounterRow, time: number) => void): Promise<void> {
  const stored = await query<StoredRow>(Prisma.sql`
    INSERT INTO counter SELECT id, 0, 0, '{}', timestamp 'epoch' FROM unnest(${ids}::text[]) id ORDER BY id COLLATE "C"
    ON CONFLICT (id) DO UPDATE SET previous = counter.previous
    RETURNING id, version::text, recent, older_version::text, older`);
  const time = now();
  const changed = stored.map((one) => {
    const row = CounterRow.from(one);
    change(row, time);
    const { recent, older, expiresAt } = row.encode(time, steadyNow());
    // A row that was pruned at once would look to the meter as it did before the change.
    const expires_at = new Date(Math.max(expiresAt, time + HOUR_MS));
    return { id: row.id, recent, older, older_version: row.older.version, expires_at };
  });
  await execute(Prisma.sql`
    UPDATE counter SET version = ${newVersion()}::bigint, recent = changed.recent, expires_at = changed.expires_at,
      older = coalesce(changed.older, counter.older), older_version = changed.older_version, claims = NULL
    FROM json_populate_recordset(NULL::counter, ${JSON.stringify(changed)}::json) changed WHERE counter.id = changed.id`);
}
