import { Prisma } from '@/lib/platform/database/generated/client';
import { query, store } from '@/lib/platform/database/store';
import { nextId } from '../id-range';
import type { IdRange, Selection } from '../questions';
import { allOf, indexFor } from './condition-sql';
import { fewDaysAtOnce } from './days';

/** How many records one statement goes through. The embedded database's one connection is the meter's too. */
const LARGEST = { embedded: 2500, postgres: 20_000 };

const COLUMNS =
  Prisma.raw(`id, workspace_ref, key_ref, secret_ref, counted, latency_ms, status, sandbox, client_ip, method,
  endpoint, error_code, correlation_id, query, detail, duration_ms, trace_id`);

export interface Walk {
  range: IdRange;
  /** How many records to go through before giving up. */
  budget: number;
  /** Oldest first. */
  rising?: boolean;
  /** Set by a caller that needs only the first so many matches. */
  needed?: number;
}

/** A run of the log that one short statement can read. */
export interface Stretch extends IdRange {
  /**
   * `FROM` and `WHERE` for its matching records and open requests. One statement sees every table at the same moment, so
   * a request that is closed or filed meanwhile is there once.
   */
  matches: Prisma.Sql;
  /** Set on the last one if the budget ended the walk: the id of the last record gone through. */
  stoppedAt: string | null;
}

/**
 * Cuts a selection into stretches. Each is read through the index that reaches furthest with the same number of
 * records, so a rare value is found at once, whatever the planner's statistics say.
 */
export async function* stretches(
  selection: Selection,
  { range, budget, rising, needed }: Walk,
): AsyncGenerator<Stretch> {
  const direction = Prisma.raw(rising ? 'ASC' : 'DESC');
  const paths = pathsOf(selection, direction);
  const parts = await fewDaysAtOnce(range, rising);
  if (needed && isAllIndexed(selection)) {
    const path = Prisma.sql`${paths[0]} LIMIT ${needed}`;
    for (const part of parts) yield { ...part, matches: matchesOf(selection, part, path), stoppedAt: null };
    return;
  }

  const largest = LARGEST[store().kind];
  let [size, left] = [Math.min(2 * (needed ?? largest), largest), budget];
  for (let rest of parts) {
    for (let more = true; more;) {
      const { path, passed, edge } = await furthest(paths, inRange(selection, rest), direction, Math.min(size, left));
      const cut = edge !== null && rising ? nextId(edge) : edge;
      const own = cut === null ? rest : { ...rest, [rising ? 'high' : 'low']: cut };
      left -= passed;
      yield { ...own, matches: matchesOf(selection, own, path), stoppedAt: left === 0 ? edge : null };
      if (left === 0) return;
      more = cut !== null;
      if (more) [rest, size] = [{ ...rest, [rising ? 'low' : 'high']: cut }, largest];
    }
  }
}

/** Whether every record on the one path is a match, so that a limit bounds what is read. */
function isAllIndexed({ conditions: [only, ...others] }: Selection): boolean {
  return !only || (others.length === 0 && only.test === '=' && indexFor(only) !== null);
}

/** The requests that pass a test and are on their way to the log: the open ones, and those that wait to be filed. */
export function notInLog(workspaceRef: number | null, test: Prisma.Sql): Prisma.Sql {
  const owner = workspaceRef === null ? Prisma.empty : Prisma.sql`${workspaceRef}::integer, ${workspaceRef}::integer`;
  return Prisma.sql`
    SELECT ${COLUMNS}, true AS open FROM open_request WHERE ${test}
    UNION ALL SELECT ${COLUMNS}, false FROM unfiled_requests(${owner}) WHERE detail IS NOT NULL AND ${test}`;
}

function matchesOf(selection: Selection, range: IdRange, path: Prisma.Sql): Prisma.Sql {
  const within = inRange(selection, range);
  // OFFSET keeps the other conditions from steering the planner to another index.
  return Prisma.sql`
    FROM ((SELECT ${COLUMNS}, false AS open FROM request_record WHERE ${within} AND ${path} OFFSET 0)
          UNION ALL ${notInLog(selection.workspaceRef, within)}) record
    WHERE ${allOf(selection.conditions)}`;
}

/** The ways to a selection's records: each a test and an order that one index gives. */
function pathsOf({ workspaceRef, conditions }: Selection, direction: Prisma.Sql): Prisma.Sql[] {
  const byId = (test: Prisma.Sql): Prisma.Sql => Prisma.sql`${test} ORDER BY id ${direction}`;
  if (conditions.some((condition) => condition.column === 'open' && condition.value)) return [byId(Prisma.sql`false`)];
  const paths = conditions.flatMap((condition) => {
    // Given = and a common address, the planner would look for it through the primary key.
    if (condition.column === 'client_ip' && condition.test === '=' && workspaceRef !== null)
      return Prisma.sql`client_ip = ANY (${[condition.value]}::inet[]) ORDER BY client_ip ${direction}, id ${direction}`;
    const test = indexFor(condition);
    return test ? byId(test) : [];
  });
  return paths.length > 0 ? paths : [byId(Prisma.sql`true`)];
}

interface Furthest {
  path: Prisma.Sql;
  passed: number;
  /** The id of the last record, if the path has as many as were asked for. */
  edge: string | null;
}

/** The path on which `size` records reach furthest. */
async function furthest(
  paths: Prisma.Sql[],
  range: Prisma.Sql,
  direction: Prisma.Sql,
  size: number,
): Promise<Furthest> {
  const reaches = paths.map(
    (path, place) => Prisma.sql`
      SELECT ${place}::integer AS place, count(*)::integer AS passed, (array_agg(id))[${size}::integer] AS id
      FROM (SELECT id FROM request_record WHERE ${range} AND ${path} LIMIT ${size}) passing`,
  );
  const found = await query<{ place: number; passed: number; id: string | null }>(
    Prisma.sql`SELECT * FROM (${Prisma.join(reaches, ' UNION ALL ')}) paths ORDER BY id ${direction}`,
  );
  const { place, passed, id } = found.reduce((best, next) => (next.passed <= best.passed ? next : best));
  return { path: paths[place] as Prisma.Sql, passed, edge: id };
}

export function inRange({ workspaceRef }: Pick<Selection, 'workspaceRef'>, { low, high }: IdRange): Prisma.Sql {
  const owner = workspaceRef === null ? Prisma.empty : Prisma.sql`workspace_ref = ${workspaceRef} AND`;
  return Prisma.sql`${owner} id >= ${low}::uuid AND id < ${high}::uuid`;
}
