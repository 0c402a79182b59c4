import { randomUUID } from 'node:crypto';
import pg, { type PoolClient, type QueryConfig } from 'pg';
import type { Older, StoredRow } from '@/lib/metering/limits/counter-row';
import type { MeterPool, Store } from '@/lib/platform/database/store';
import { DAY_MS, isoDay } from '@/lib/platform/time/calendar';
import { followClock, now } from '@/lib/platform/time/clock';
import type { SealedBatch } from './batch';
import type { Claim } from './claim';
import { INSTANCE } from './instance';
import type { ClaimedRow } from './known-counters';

/** A batch, and the configuration that it assumed: its version, the workspaces used, and the secrets taken not to exist. */
export interface Commit {
  batch: SealedBatch;
  configVersion: number;
  workspaceRefs: number[];
  strangers: string[];
  /** Whether its closed requests may be filed later. */
  mayWait: boolean;
  /** Whether it has a claim, and so must wait for those before that. */
  claimed: boolean;
}

export interface CommitResult {
  /**
   * Unless `committed`, nothing was written: a counter or the configuration had changed, the batch was too old, or the
   * open requests in `gone` had been closed.
   */
  outcome: 'committed' | 'conflict' | 'stale' | 'late' | 'gone';
  configVersion: number;
  changedRefs: number[];
  gone: Set<string>;
}

interface ResultRow {
  outcome: CommitResult['outcome'];
  clock: number;
  current_version: number;
  changed_refs: number[] | null;
  gone: string[] | null;
}

const CLOCK_SQL = `floor(extract(epoch FROM clock_timestamp()) * 1000)::bigint`;
/** As one value, since the driver takes long over each column. */
const COMMIT_SQL = `SELECT to_json(ledger_commit(${Array.from({ length: 16 }, (_, index) => `$${index + 1}`).join()})) AS result`;

/** `pg` copies a query's own properties, slowly, each time that it is sent. So these are inherited, and `pg` is pinned. */
const commitQuery = (name?: string): QueryConfig => Object.create({ name, text: COMMIT_SQL }) as QueryConfig;

/** An instance that freezes while it holds counters loses its session, and with it the locks. */
export const BEGIN_BRIEFLY = 'BEGIN; SET LOCAL idle_in_transaction_session_timeout = 1000';

/** With a shorter round trip, waiting for a lock takes less time than claiming. */
const FAR_MS = 2;

/** For values that need no quoting. */
const arrayOf = (values: readonly (string | number)[]): string => `{${values.join()}}`;

const knownVersions = (rows: Map<string, Older | undefined>): string =>
  arrayOf([...rows.values()].flatMap((older) => older?.version || []));

/**
 * The meter's statements. Batches are numbered under this writer's id, and a closed writer commits nothing more. So
 * after any failure, `close` tells for certain whether the last batch went through.
 */
export class Writer {
  private readonly id = randomUUID();
  private batches = 0;
  /** Named when no pooler stands between us and the database, so that it may keep the commit prepared. */
  private query = commitQuery();
  /** The days, counted from 1970, whose partition of the log is known to exist. */
  private readonly days = new Set<number>();
  private fastestMs = Infinity;

  constructor(private readonly store: Pick<Store, 'kind' | 'meterPool'>) {}

  /** Whether the database is too far away for instances to take turns at a lock. */
  get isFar(): boolean {
    return this.store.kind === 'postgres' && this.fastestMs >= FAR_MS;
  }

  /** It does not wait for a standby, or each attempt would leave a session waiting while one is stalled. */
  async open(): Promise<void> {
    await this.withClient(async (client) => {
      const askedAt = now();
      const { rows } = await client.query<{ clock: string; pid: number }>(
        `INSERT INTO ledger_writer VALUES ($1, 0, false, now() AT TIME ZONE 'UTC', $2)
         RETURNING set_config('synchronous_commit', 'local', true), ensure_log_day(used_at::date),
           ${CLOCK_SQL} AS clock, pg_backend_pid() AS pid`,
        [this.id, INSTANCE],
      );
      for (const { clock, pid } of rows) {
        this.follow(Number(clock), askedAt);
        // A pooler greets its clients with a process id of its own making.
        if (pid === (client as { processID?: number }).processID) this.query = commitQuery('ledger_commit');
      }
    });
  }

  /** Whether the batch that was sent last was committed. */
  async close(): Promise<boolean> {
    const { rows } = await this.store.meterPool.query<{ committed: string }>('SELECT ledger_close($1) AS committed', [
      this.id,
    ]);
    return Number(rows[0]?.committed ?? -1) === this.batches;
  }

  async read(ids: string[]): Promise<StoredRow[]> {
    const text = 'SELECT id, version, recent, older_version, older FROM counter WHERE id = ANY ($1)';
    return (await this.store.meterPool.query<StoredRow>(text, [ids])).rows;
  }

  /** Adds a claim to its rows' queues, and reads those rows. */
  async claim(claim: Claim, older: Map<string, Older | undefined>): Promise<ClaimedRow[]> {
    const values = [this.id, [...claim.byRow.keys()], claim.stored(this.id), knownVersions(older)];
    const askedAt = performance.now();
    const { rows } = await this.store.meterPool.query<ClaimedRow>('SELECT * FROM ledger_claim($1, $2, $3, $4)', values);
    this.fastestMs = Math.min(this.fastestMs, performance.now() - askedAt);
    return rows;
  }

  /** Locks and reads counter rows, lets `decideOn` make a batch of them, and commits that. */
  commitLocked(rows: Map<string, Older | undefined>, decideOn: (rows: StoredRow[]) => Commit): Promise<CommitResult> {
    return this.withClient(async (client) => {
      const ids = `ARRAY[${[...rows.keys()].map((id) => pg.escapeLiteral(id)).join()}]::text[]`;
      const results = await client.query(
        `${this.store.kind === 'postgres' ? BEGIN_BRIEFLY : 'BEGIN'}; SELECT * FROM ledger_lock(${ids}, '${knownVersions(rows)}')`,
      );
      const locked = (results as unknown as pg.QueryResult<StoredRow>[]).at(-1) as pg.QueryResult<StoredRow>;
      // Sent together, so that the locks are not held for one more round trip.
      const [result] = await Promise.all([this.commit(decideOn(locked.rows), client), client.query('COMMIT')]);
      return result;
    });
  }

  async commit(commit: Commit, connection: MeterPool | PoolClient = this.store.meterPool): Promise<CommitResult> {
    const { batch } = commit;
    const newDays = batch.days.filter((day) => !this.days.has(day));
    // prettier-ignore
    const values = [
      this.id, ++this.batches, this.store.kind === 'postgres' ? batch.decidedAt : null,
      arrayOf(newDays.map((day) => isoDay(day * DAY_MS))),
      commit.configVersion, arrayOf(commit.workspaceRefs), arrayOf(commit.strangers), batch.read,
      batch.version, batch.written, arrayOf([...batch.replaced.keys()]), arrayOf([...batch.replaced.values()]),
      batch.opened, batch.closed, commit.mayWait, commit.claimed,
    ];
    const askedAt = now();
    const { rows } = await connection.query<{ result: ResultRow }>(this.query, values);
    const { outcome, clock, current_version, changed_refs, gone } = (rows[0] as (typeof rows)[number]).result;
    this.follow(clock, askedAt);
    if (outcome === 'committed') for (const day of newDays) this.days.add(day);
    return { outcome, configVersion: current_version, changedRefs: changed_refs ?? [], gone: new Set(gone) };
  }

  /** A connection whose work failed is not used again, which also ends its transaction. */
  private async withClient<T>(work: (client: PoolClient) => Promise<T>): Promise<T> {
    const client = await this.store.meterPool.connect();
    try {
      const result = await work(client);
      client.release();
      return result;
    } catch (error) {
      client.release(true);
      throw error;
    }
  }

  /** The embedded database has this process's clock. */
  private follow(databaseTime: number, askedAt: number): void {
    if (this.store.kind === 'postgres') followClock(databaseTime, askedAt);
  }
}
