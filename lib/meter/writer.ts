import { randomUUID } from 'node:crypto';
import pg, { type Pool, type PoolClient } from 'pg';
import { arrayParameter } from '@/lib/store/array-parameter';
import type { Store } from '@/lib/store/store';
import { DAY_MS, isoDay } from '@/lib/time/calendar';
import { followClock, now } from '@/lib/time/clock';
import type { StoredCounter } from './counter-row';
import type { Line } from './entry';
import type { CounterChanges } from './known-counters';

export interface Batch {
  decidedAt: number;
  /** The configuration that the decisions assumed: its version, the workspaces used, and the secrets taken not to exist. */
  config: { version: number; workspaceRefs: number[]; strangers: string[] };
  counters: CounterChanges;
  lines: Line[];
}

export interface CommitResult {
  /** Unless `committed`, nothing was written: a counter or the configuration had changed, or the batch was too old. */
  outcome: 'committed' | 'conflict' | 'stale' | 'late';
  configVersion: number;
  changedRefs: number[];
}

const CLOCK_SQL = `date_part('epoch', clock_timestamp()) * 1000`;
const COMMIT_SQL = `SELECT * FROM ledger_commit(${Array.from({ length: 32 }, (_, index) => `$${index + 1}`).join()})`;

/**
 * The ledger's statements. Batches are numbered under this writer's id, and a closed writer commits nothing more. So
 * after any failure, `close` tells for certain whether the last batch went through.
 */
export class Writer {
  private readonly id = randomUUID();
  private batches = 0;
  /** The days, counted from 1970, whose partition of the log is known to exist. */
  private readonly days = new Set<number>();

  constructor(private readonly store: Pick<Store, 'kind' | 'ledgerPool'>) {}

  async open(): Promise<void> {
    const askedAt = now();
    const { rows } = await this.store.ledgerPool.query<{ clock: number }>(
      `INSERT INTO ledger_writer VALUES ($1, 0, false, now() AT TIME ZONE 'UTC')
       RETURNING ensure_log_day(used_at::date), ${CLOCK_SQL} AS clock`,
      [this.id],
    );
    for (const { clock } of rows) this.follow(clock, askedAt);
  }

  /** Whether the batch that was sent last was committed. */
  async close(): Promise<boolean> {
    const { rows } = await this.store.ledgerPool.query<{ committed: string }>(
      'UPDATE ledger_writer SET closed = true WHERE id = $1 RETURNING committed',
      [this.id],
    );
    return Number(rows[0]?.committed) === this.batches;
  }

  /** Locks and reads counter rows, lets `decideOn` make a batch of them, and commits that. */
  async commitLocked(ids: string[], decideOn: (rows: StoredCounter[]) => Batch): Promise<CommitResult> {
    const client = await this.store.ledgerPool.connect();
    try {
      const array = `ARRAY[${ids.map((id) => pg.escapeLiteral(id)).join()}]::text[]`;
      const results = await client.query(`BEGIN; SELECT id, version::float8, tallies FROM ledger_lock(${array})`);
      const [, locked] = results as unknown as [unknown, pg.QueryResult<StoredCounter>];
      const result = await this.commit(decideOn(locked.rows), client);
      await client.query('COMMIT');
      client.release();
      return result;
    } catch (error) {
      client.release(true);
      throw error;
    }
  }

  async commit(batch: Batch, connection: Pool | PoolClient = this.store.ledgerPool): Promise<CommitResult> {
    type Row = { outcome: CommitResult['outcome']; clock: number; current_version: string; changed_refs: number[] };
    const newDays = [...new Set(batch.lines.map((line) => Math.floor(line.at / DAY_MS)))].filter(
      (day) => !this.days.has(day),
    );
    const values = [
      this.id,
      ++this.batches,
      this.store.kind === 'postgres' ? batch.decidedAt : null,
      newDays.map((day) => isoDay(day * DAY_MS)),
      ...batchColumns(batch),
    ].map((value) => (Array.isArray(value) ? arrayParameter(value) : value));
    const askedAt = now();
    const [row] = (await connection.query<Row>(COMMIT_SQL, values)).rows as [Row];
    this.follow(row.clock, askedAt);
    if (row.outcome === 'committed') for (const day of newDays) this.days.add(day);
    return { outcome: row.outcome, configVersion: Number(row.current_version), changedRefs: row.changed_refs };
  }

  /** The embedded store has this process's clock. */
  private follow(storeTime: number, askedAt: number): void {
    if (this.store.kind === 'postgres') followClock(storeTime, askedAt);
  }
}

/** The arguments of `ledger_commit` from `known_version` on. */
function batchColumns({ config, counters: { read, written, version }, lines }: Batch): unknown[] {
  return [
    config.version,
    config.workspaceRefs,
    config.strangers,
    read.map((row) => row.id),
    read.map((row) => row.version),
    version,
    written.map((row) => row.id),
    written.map((row) => row.previous),
    written.map((row) => row.text),
    written.map((row) => row.expiresAt),
    ...LINE_COLUMNS.map((column) => lines.map((line) => line[column])),
  ];
}

const LINE_COLUMNS = [
  'uuid',
  'at',
  'weight',
  'workspaceRef',
  'keyRef',
  'secretRef',
  'oldSecret',
  'counted',
  'latencyMs',
  'status',
  'sandbox',
  'clientIp',
  'method',
  'endpoint',
  'errorCode',
  'correlationId',
  'query',
  'detail',
] as const satisfies (keyof Line)[];
