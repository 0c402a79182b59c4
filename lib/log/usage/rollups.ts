import { outcomeSql } from '@/lib/log/requests/outcome';
import { Prisma } from '@/lib/platform/database/generated/client';
import { type Grain, isoTime, periodsOf, type Span } from './periods';

/** The workspace of the rows that add up all traffic. */
const EVERYONE = -1;

/** The address of the refusals that were totalled without theirs. */
export const NO_ADDRESS = '0.0.0.0/0';

export interface Rollup {
  /** In `usage_total`. The rollup by address has a table of its own. */
  name: string | null;
  grain: Grain;
  /** Besides `workspace_ref` and `sandbox`. */
  columns: string[];
  /** Whether it has rows for all traffic together, besides those of each workspace or in their place. */
  everyone?: 'also' | 'only';
  /** How many days of one workspace a short statement can read. */
  daysAtOnce: number;
}

/** What the SQL function `fold_totals` keeps. Where several can answer, the first is the smallest. */
export const ROLLUPS = {
  dayKey: { name: 'day_key', grain: 'day', columns: ['key_ref'], daysAtOnce: 62 },
  day: { name: 'day', grain: 'day', columns: ['status', 'error_code', 'band'], everyone: 'also', daysAtOnce: 62 },
  dayEndpoint: { name: 'day_endpoint', grain: 'day', columns: ['endpoint'], everyone: 'also', daysAtOnce: 31 },
  dayAddress: { name: null, grain: 'day', columns: ['client_ip'], daysAtOnce: 2 },
  dayDetail: {
    name: 'day_detail',
    grain: 'day',
    columns: ['key_ref', 'endpoint', 'status', 'error_code'],
    daysAtOnce: 5,
  },
  dayOutcome: {
    name: 'day_outcome',
    grain: 'day',
    columns: ['endpoint', 'status', 'error_code'],
    everyone: 'only',
    daysAtOnce: 31,
  },
  hour: { name: 'hour', grain: 'hour', columns: ['status', 'error_code'], everyone: 'also', daysAtOnce: 16 },
  monthKey: { name: 'month_key', grain: 'month', columns: ['key_ref'], daysAtOnce: Infinity },
  monthEndpoint: {
    name: 'month_endpoint',
    grain: 'month',
    columns: ['endpoint', 'status', 'error_code'],
    daysAtOnce: Infinity,
  },
} satisfies Record<string, Rollup>;

/** Only the requests that got no record, so it answers no question about all requests. */
export const UNRECORDED: Rollup = { ...ROLLUPS.dayDetail, name: 'day_unrecorded' };

export const EVERY_ROLLUP: Rollup[] = [...Object.values(ROLLUPS), UNRECORDED];

const PENDING_COLUMNS: Record<string, string> = {
  band: 'latency_bucket / 256',
  client_ip: `coalesce(client_ip, '${NO_ADDRESS}')`,
};

/** The workspaces whose refs are from `first` to `last`. */
export interface RefRange {
  first: number;
  last: number;
}

/** Some workspaces, all traffic as one, or every workspace apart. */
export type Whose = number[] | RefRange | 'everyone' | 'each';

export function ownedBy(whose: Whose): Prisma.Sql {
  if (typeof whose === 'string') return Prisma.sql`workspace_ref >= 0`;
  return Array.isArray(whose)
    ? Prisma.sql`workspace_ref = ANY (${whose}::integer[])`
    : Prisma.sql`workspace_ref BETWEEN ${whose.first} AND ${whose.last}`;
}

function boundsOf(whose: Whose): Prisma.Sql {
  if (typeof whose === 'string') return Prisma.empty;
  const refs = Array.isArray(whose) ? whose.toSorted((a, b) => a - b) : [whose.first, whose.last];
  return Prisma.sql`${refs[0] ?? null}::integer, ${refs.at(-1) ?? null}::integer`;
}

/** The totals that are in no rollup yet, with the requests that wait to be filed. It may hold others' too. */
export function pendingTotals(whose: Whose): Prisma.Sql {
  return Prisma.sql`(
    SELECT * FROM pending_total
    UNION ALL
    SELECT to_timestamp(ms::float8 / 1000) AT TIME ZONE 'UTC', workspace_ref, key_ref, old_secret_ref, 1, counted::bigint,
           latency_bucket(latency_ms), status, sandbox, client_ip, endpoint, error_code, (detail IS NULL)::integer
    FROM unfiled_requests(${boundsOf(whose)})
  ) pending_total`;
}

/** The table that holds a rollup, and the test for its rows there. */
export function homeOf({ name }: Rollup): { table: string; rows: Prisma.Sql } {
  return name === null
    ? { table: 'address_total', rows: Prisma.sql`true` }
    : { table: 'usage_total', rows: Prisma.sql`rollup = ${name}` };
}

/**
 * A subquery of a rollup's rows in a span of whole periods, and of the pending totals that belong in them. One
 * statement sees both at the same moment, so a sum over it is exact whatever the fold is doing.
 */
export function totalRows(rollup: Rollup, span: Span, whose: Whose): Prisma.Sql {
  const { table, rows } = homeOf(rollup);
  const owners = ownedBy(whose);
  return Prisma.sql`(
    SELECT workspace_ref, sandbox, ${Prisma.raw(rollup.columns.join(', '))}, date_part('epoch', starts) * 1000 AS ms,
           requests, counted, limited, errors, last_at, latencies, false AS pending
    FROM ${Prisma.raw(table)} WHERE ${rows} AND starts = ANY (${periodsOf(rollup.grain, span).map(isoTime)}::timestamp[])
      AND ${whose === 'everyone' ? Prisma.sql`workspace_ref = ${EVERYONE}` : owners}
    UNION ALL
    SELECT workspace_ref, sandbox, ${Prisma.raw(rollup.columns.map((name) => PENDING_COLUMNS[name] ?? name).join(', '))},
           date_part('epoch', date_trunc(${rollup.grain}, at)) * 1000, ${Prisma.raw(rollup === UNRECORDED ? 'unrecorded' : 'requests')}::float8, counted::float8,
           ${Prisma.raw(outcomeSql('limited'))}::integer * requests::float8, ${Prisma.raw(outcomeSql('error'))}::integer * requests::float8,
           at, latency_histogram(latency_bucket, requests), true
    FROM ${pendingTotals(whose)} WHERE at >= ${isoTime(span.from)}::timestamp AND at < ${isoTime(span.until)}::timestamp AND ${owners}
  ) total`;
}

/** The four measures over `totalRows`. */
export const SUMS = Prisma.sql`sum(requests) AS requests, sum(counted) AS counted, sum(limited) AS limited, sum(errors) AS errors`;
