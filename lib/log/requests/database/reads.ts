import { Prisma } from '@/lib/platform/database/generated/client';
import { query } from '@/lib/platform/database/store';
import { isFigure } from '../order';
import { outcomeSql } from '../outcome';
import {
  type Dimension,
  type Figure,
  type Group,
  type IdRange,
  type Ranked,
  type Seen,
  type Listing,
  type LogRow,
  type Measure,
  MEASURES,
} from '../questions';
import { fewDaysAtOnce } from './days';
import { inRange, notInLog, type Stretch } from './stretches';

const AMOUNTS: Record<Measure, Prisma.Sql> = {
  requests: Prisma.sql`count(*)`,
  counted: Prisma.sql`sum(counted)`,
  limited: Prisma.raw(`count(*) FILTER (WHERE ${outcomeSql('limited')})`),
  errors: Prisma.raw(`count(*) FILTER (WHERE ${outcomeSql('error')})`),
};

const FIGURE_SQL: Record<Figure, string> = {
  counted: 'counted',
  duration_ms: 'coalesce(duration_ms, latency_ms)',
  latency_ms: 'latency_ms',
};

/** A statement's rows, and how far shipping had come at the very moment that it saw. */
export interface Read<Row> extends Pick<Seen, 'batch' | 'until'> {
  rows: Row[];
}

/** As one value, because thousands of rows would hold the event loop that the meter runs on. */
async function read<Row>(statement: Prisma.Sql): Promise<Read<Row>> {
  const [{ rows, ...shipped }] = (await query(Prisma.sql`
    SELECT (SELECT json_agg(found)::text FROM (${statement}) found) AS rows, shipped AS batch, shipped_until AS until
    FROM log_shipping WHERE id = 1`)) as [Omit<Read<Row>, 'rows'> & { rows: string | null }];
  return { rows: JSON.parse(rows ?? '[]') as Row[], ...shipped };
}

export function rowsIn({ matches }: Stretch, { order = 'newest', past, limit }: Listing): Promise<Read<LogRow>> {
  const figure = isFigure(order) ? Prisma.raw(FIGURE_SQL[order]) : null;
  return read(Prisma.sql`
    SELECT id, workspace_ref AS "workspaceRef", key_ref AS "keyRef", secret_ref AS "secretRef", counted,
           latency_ms AS "latencyMs", status, sandbox, client_ip AS "clientIp", method, endpoint,
           error_code AS "errorCode", correlation_id AS "correlationId", query, detail,
           duration_ms AS "durationMs", trace_id AS "traceId", open
    ${matches} ${figure && past ? Prisma.sql`AND (${figure}, id) < (${past.figure}::float8, ${past.id}::uuid)` : Prisma.empty}
    ORDER BY ${figure ? Prisma.sql`${figure} DESC,` : Prisma.empty} id ${Prisma.raw(order === 'oldest' ? 'ASC' : 'DESC')}
    LIMIT ${limit}`);
}

/** A dimension's value over a row that has `ms` and `band`. A failure with no error code goes by its status. */
export function dimensionSql(dimension: Dimension): Prisma.Sql {
  if (typeof dimension === 'number') return Prisma.raw(`floor(ms / ${dimension}) * ${dimension}`);
  if (dimension !== 'error_code') return Prisma.raw(dimension);
  return Prisma.raw(`coalesce(error_code, CASE WHEN NOT ${outcomeSql('ok')} THEN status::text END)`);
}

export function groupsIn({ matches }: Stretch, dimension: Dimension): Promise<Read<Group>> {
  const each = (sql: (measure: Measure) => Prisma.Sql): Prisma.Sql =>
    Prisma.join(MEASURES.map((measure) => Prisma.sql`${sql(measure)} AS ${Prisma.raw(measure)}`));
  return read(Prisma.sql`
    SELECT value, ${each((measure) => Prisma.raw(`sum(${measure})`))}, max(last_ms) AS last_ms,
           array_agg(ARRAY[step, requests]) AS latencies
    FROM (
      SELECT ${dimensionSql(dimension)} AS value, latency_bucket(latency_ms) % 256 AS step,
             ${each((measure) => AMOUNTS[measure])}, max(ms) AS last_ms
      FROM (SELECT *, record_ms(id)::float8 AS ms, latency_bucket(latency_ms) / 256 AS band ${matches} AND NOT open) matching
      GROUP BY 1, 2
    ) steps GROUP BY 1`);
}

export function addressesIn({ matches }: Stretch, measure: Measure): Promise<Read<Ranked>> {
  return read(Prisma.sql`SELECT client_ip AS value, ${AMOUNTS[measure]} AS amount ${matches} AND NOT open GROUP BY 1`);
}

/** Asks the requests that are not in the log yet, and then the log a few days at a time: the order in which a request moves. */
async function askEverywhere<Value>(
  range: IdRange,
  column: 'correlation_id' | 'workspace_ref',
  test: Prisma.Sql,
  ofDays: (days: Prisma.Sql) => Prisma.Sql,
): Promise<Value[]> {
  const found = await query<{ value: Value }>(
    Prisma.sql`SELECT DISTINCT ${Prisma.raw(column)} AS value FROM (${notInLog(null, test)}) request`,
  );
  for (const days of await fewDaysAtOnce(range))
    found.push(...(await query<{ value: Value }>(ofDays(inRange({ workspaceRef: null }, days)))));
  return found.map(({ value }) => value);
}

export function correlationIdsIn(range: IdRange, ids: string[]): Promise<string[]> {
  // Written as a range and its order, the test can use only the index. With = the planner may scan for a first match.
  return askEverywhere(
    range,
    'correlation_id',
    Prisma.sql`correlation_id = ANY (${ids}::text[])`,
    (days) => Prisma.sql`
      SELECT value FROM unnest(${ids}::text[]) value, LATERAL (
        SELECT FROM request_record WHERE ${days} AND correlation_id >= value COLLATE "C" AND correlation_id <= value COLLATE "C"
        ORDER BY correlation_id LIMIT 1) seen`,
  );
}

/** At one step of the index for each workspace. */
export function workspacesIn(range: IdRange, address: string, limit: number): Promise<number[]> {
  const next = (days: Prisma.Sql, after: string): Prisma.Sql => Prisma.sql`(
    SELECT workspace_ref FROM request_record
    WHERE ${days} AND client_ip = ${address}::inet AND workspace_ref > ${Prisma.raw(after)} ORDER BY workspace_ref LIMIT 1)`;
  return askEverywhere(
    range,
    'workspace_ref',
    Prisma.sql`client_ip = ${address}::inet AND workspace_ref > 0`,
    (days) => Prisma.sql`
      WITH RECURSIVE seen (value) AS (
        SELECT ${next(days, '0')} UNION ALL SELECT ${next(days, 'seen.value')} FROM seen WHERE value IS NOT NULL
      ) SELECT value FROM seen WHERE value IS NOT NULL LIMIT ${limit}`,
  );
}
