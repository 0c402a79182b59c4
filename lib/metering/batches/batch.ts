import type { Counter } from '@/lib/metering/limits/counter';
import { type CounterRow, newVersion } from '@/lib/metering/limits/counter-row';
import type { ReadSlots } from '@/lib/metering/limits/decide';
import { add, followClockBack } from '@/lib/metering/limits/slots';
import { FIELD, LINE } from '@/lib/metering/records/line';
import type { RequestId } from '@/lib/metering/records/request-id';
import { steadyNow } from '@/lib/platform/database/steady-clock';
import { DAY_MS } from '@/lib/platform/time/calendar';
import type { Additions, Claim } from './claim';
import type { KnownCounters } from './known-counters';

/** A batch as the arguments of `ledger_commit`. Each text is a table of lines and fields. */
export interface SealedBatch {
  decidedAt: number;
  /** The days of its records, counted from 1970. */
  days: number[];
  version: number;
  read: string;
  written: string;
  /** The open requests that it changes or closes, each with the cost that it must still hold. */
  replaced: ReadonlyMap<string, number>;
  opened: string;
  closed: string;
  closedCount: number;
}

/**
 * The work of many requests, which is committed together or not at all. It changes the remembered counters in place, so
 * unless it is committed it must be discarded.
 */
export class Batch {
  private readonly used = new Map<string, CounterRow>();
  /** With the time of the earliest change in each, before which nothing may be dropped from it. */
  private readonly written = new Map<CounterRow, number>();
  private last: CounterRow | undefined;
  private readonly replaced = new Map<string, number>();
  private readonly opened = new Map<string, string>();
  private readonly closed: string[] = [];
  private readonly days: number[] = [];

  constructor(
    private readonly known: KnownCounters,
    readonly decidedAt: number,
    /** Noted only where there is a claim to make or to keep. */
    private readonly additions?: Additions,
  ) {}

  readonly read: ReadSlots = (counter) => {
    const row = this.row(counter.row);
    const slots = row.slots(counter.name);
    if (counter.window === 'sliding' && followClockBack(slots, counter, this.decidedAt)) {
      this.change(row, this.decidedAt);
      if (this.additions) this.additions.areComplete = false;
    }
    return slots;
  };

  add(counter: Counter, cost: number, requests: number, at: number): void {
    add(this.read(counter), counter, cost, requests, at);
    this.change(this.row(counter.row), at);
    this.additions?.add(counter, cost, requests, at);
  }

  /** Stores a request that is still open. */
  keepOpen({ uuid }: RequestId, line: string): void {
    this.opened.set(uuid, line);
  }

  /** Takes an open request out. The batch fails unless it is still there, holding the cost `held`. */
  takeOpen({ uuid }: RequestId, held: number): void {
    if (!this.opened.delete(uuid)) this.replaced.set(uuid, held);
  }

  hasClosed(uuid: string): boolean {
    return this.replaced.has(uuid) && !this.opened.has(uuid);
  }

  /** Adds a closed request to the log and the totals. */
  record({ at }: RequestId, line: string): void {
    this.closed.push(line);
    const day = Math.floor(at / DAY_MS);
    if (!this.days.includes(day)) this.days.push(day);
  }

  /** Ends the batch. Its rows take their new version at once, so that the next batch can build on this one. */
  seal(claim?: Claim): SealedBatch {
    const steady = steadyNow();
    let isKept = this.additions && claim?.isKeptBy(this.additions);
    // Only a write takes a claim off its row's queue.
    for (const id of claim?.byRow.keys() ?? []) this.change(this.row(id), this.decidedAt);
    const [read, written]: [string[], string[]] = [[], []];
    // Sorted, because that is the order of locking.
    for (const id of [...this.used.keys()].sort()) {
      const row = this.used.get(id) as CounterRow;
      const changedAt = this.written.get(row);
      if (changedAt === undefined) {
        read.push(id + FIELD + row.version);
        continue;
      }
      const { recent, older, expiresAt } = row.encode(changedAt, steady);
      const rest = older === null ? '' : FIELD + row.older.version + FIELD + older;
      written.push(id + FIELD + row.version + FIELD + recent + FIELD + expiresAt + rest);
      isKept &&= older === null;
    }
    const version = claim && isKept ? claim.version : newVersion();
    for (const row of this.written.keys()) row.version = version;
    return {
      decidedAt: this.decidedAt,
      days: this.days,
      version,
      read: read.join(LINE),
      written: written.join(LINE),
      replaced: this.replaced,
      opened: [...this.opened.values()].join(LINE),
      closed: this.closed.join(LINE),
      closedCount: this.closed.length,
    };
  }

  discard(): void {
    for (const row of this.written.keys()) this.known.forget(row);
  }

  private change(row: CounterRow, at: number): void {
    if (!this.written.has(row)) this.written.set(row, at);
  }

  private row(id: string): CounterRow {
    if (this.last?.id === id) return this.last;
    let row = this.used.get(id);
    if (!row) {
      this.used.set(id, (row = this.known.get(id)));
      this.additions?.use(id);
    }
    return (this.last = row);
  }
}
