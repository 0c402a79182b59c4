import { LRUCache } from 'lru-cache';
import { CounterRow, type Older, type StoredRow } from '@/lib/metering/limits/counter-row';
import { assumeKept } from './claim';

export interface ClaimedRow extends StoredRow {
  /** Those before ours. */
  claims: string[];
}

/** A row that we have not seen is taken to be absent. No stored row has this version, so a commit finds out if it is not. */
const UNSEEN = -1;

/** The counter rows that an instance remembers, as of their last commit or read. */
export class KnownCounters {
  private readonly rows = new LRUCache<string, CounterRow>({ max: 100_000 });
  /** What is still good of rows that were forgotten. It spares reading a long window again after each conflict. */
  private readonly older = new LRUCache<string, Older>({ max: 1000 });

  has(id: string): boolean {
    return this.rows.has(id);
  }

  get(id: string): CounterRow {
    let row = this.rows.get(id);
    if (!row) this.rows.set(id, (row = new CounterRow(id, UNSEEN)));
    return row;
  }

  forget(row: CounterRow): void {
    this.rows.delete(row.id);
    if (row.older.version !== 0) this.older.set(row.id, row.older);
  }

  /** What need not be read again of these rows. */
  olderOf(ids: readonly string[]): Map<string, Older | undefined> {
    return new Map(ids.map((id) => [id, this.rows.peek(id)?.older ?? this.older.get(id)]));
  }

  versionsOf(ids: readonly string[]): Map<string, number | undefined> {
    return new Map(ids.map((id) => [id, this.rows.peek(id)?.version]));
  }

  /** Takes rows as they will be once their claims have been kept. Says whether one is at another version than we had seen. */
  foresee(stored: ClaimedRow[], older: Map<string, Older | undefined>, seen: Map<string, number | undefined>): boolean {
    let contended = false;
    for (const one of stored) {
      const row = CounterRow.from(one, older.get(one.id));
      for (const claim of one.claims) assumeKept(row, claim);
      this.rows.set(row.id, row);
      contended ||= one.claims.length > 0 || ![undefined, UNSEEN, row.version].includes(seen.get(row.id));
    }
    return contended;
  }

  /** Takes rows as they were just read. Says whether someone else has written one that we had seen. */
  refresh(stored: StoredRow[], older?: Map<string, Older | undefined>): boolean {
    let contended = false;
    for (const row of stored) {
      const known = this.rows.get(row.id);
      if (known?.version === Number(row.version)) continue;
      contended ||= known !== undefined && known.version !== UNSEEN;
      this.rows.set(row.id, CounterRow.from(row, older?.get(row.id)));
    }
    return contended;
  }
}
