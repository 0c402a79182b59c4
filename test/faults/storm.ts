import { createServer } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Instance, startInstance } from '../support/instance';
import { allRecords, daily, LATEST, many, monthly, publishDraw, used } from '../support/metering';
import { listen } from '../support/ports';
import type { Postgres } from '../support/postgres';
import { eventually } from '../support/programs';

const CONNECTIONS = 24;
const LIMIT = 150;
/** Well under the number of refusals a minute that get a record. */
const MOST_REFUSALS = 400;

interface Received {
  id: string;
  status: number;
  remaining: string | null;
}

export interface StormReport {
  requests: number;
  /** Calls served beyond a limit. */
  overshoot: number;
  /** Answers that a client received and the log does not have, with that status. */
  lostRecords: number;
  /** Quota slots that two clients were both told were theirs. Not looked for when quota may have been given back. */
  slotsGivenTwice: number;
  /** Workspaces whose totals differ from their log, or whose counter is behind it. */
  disagreements: number;
}

/** Puts instances under load and, each round, kills one of them or the database with SIGKILL. Then audits the store. */
export async function storm(
  settings: Record<string, string>,
  rounds: number,
  postgres?: Postgres,
  onRound?: (round: number) => void,
) {
  const upstream = createServer((_request, response) => response.end('ok'));
  const instances = await many(postgres ? 2 : 1, () => startInstance(settings));
  const report: StormReport = { requests: 0, overshoot: 0, lostRecords: 0, slotsGivenTwice: 0, disagreements: 0 };
  const ready = () =>
    many(instances.length, (index) =>
      eventually(() =>
        instances[index]!.must('GET', '/plans')
          .then(() => instances[index]!.call('/readyz'))
          .then(({ status }) => status === 200 || Promise.reject(new Error('Not ready.'))),
      ),
    );
  try {
    await publishDraw(instances[0]!);
    await instances[0]!.must('PUT', '/upstreams/up', {
      url: `http://127.0.0.1:${await listen(upstream)}`,
      operations: [{ method: 'GET', path: '/work' }],
    });
    await sleep(postgres ? 2000 : 0);
    for (let round = 0; round < rounds; round++) {
      const killsDatabase = postgres !== undefined && round % 3 === 2;
      const customers = await many(2, async (index) => {
        const limit = [LIMIT, 1e9][index]!;
        return {
          ...(await instances[0]!.customer({ limits: [daily(limit), monthly(1e10)] })),
          limit,
          received: [] as Received[],
        };
      });
      const stopLoad = startLoad(instances, customers);
      // The kill falls at another point of the limit each round.
      await eventually(
        () => customers[0]!.received.length > (round * 37) % LIMIT || Promise.reject(new Error('No answers.')),
      );
      if (killsDatabase) await postgres.kill().then(postgres.start);
      else {
        const index = round % instances.length;
        await instances[index]!.stop('SIGKILL');
        instances[index] = await startInstance(settings);
      }
      await ready();
      await sleep(300);
      await stopLoad();
      await ready();
      for (const customer of customers) await audit(instances[0]!, customer, !killsDatabase, report);
      onRound?.(round + 1);
    }
    return report;
  } finally {
    await Promise.all(instances.map((instance) => instance.stop('SIGKILL')));
    upstream.close().closeAllConnections();
  }
}

interface Customer {
  workspaceId: string;
  secret: string;
  limit: number;
  received: Received[];
}

function startLoad(instances: Instance[], customers: Customer[]) {
  let running = true;
  const done = many(CONNECTIONS, async (connection) => {
    for (let call = connection; running; call++) {
      const { secret, received } =
        customers[call % 2 === 0 && customers[0]!.received.length < LIMIT + MOST_REFUSALS ? 0 : 1]!;
      await instances[connection % instances.length]!.call(call % 5 === 0 ? '/v1/work' : LATEST, secret).then(
        ({ status, headers }) =>
          received.push({ id: headers.get('x-request-id')!, status, remaining: headers.get('x-ratelimit-remaining') }),
        () => sleep(20),
      );
    }
  });
  return () => ((running = false), done);
}

async function audit(
  api: Instance,
  { workspaceId, secret, limit, received }: Customer,
  slotsAreUnique: boolean,
  report: StormReport,
) {
  const records = await allRecords(api, `workspace_id=${workspaceId}`);
  const { data: totals } = await api.must('GET', `/workspaces/${workspaceId}/usage?group_by=key`);
  const statuses = new Map(records.map(({ id, status }) => [id, status]));
  const served = received.filter(({ status }) => status === 200);
  const counted = records.reduce((sum, record) => sum + record.counted, 0);
  report.requests += received.length;
  report.overshoot += Math.max(0, served.length - limit, counted - limit);
  report.lostRecords += received.filter(({ id, status }) => statuses.get(id) !== status).length;
  if (slotsAreUnique) report.slotsGivenTwice += served.length - new Set(served.map(({ remaining }) => remaining)).size;
  if (totals[0]?.requests !== records.length || totals[0]?.counted !== counted || (await used(api, secret)) < counted)
    report.disagreements++;
}
