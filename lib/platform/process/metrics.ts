import { Counter, Gauge, Registry } from 'prom-client';
import { Histogram } from './histogram';
import { shared } from './shared';

const SECONDS = [0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 30];

/** Each endpoint makes up to four series, and an upstream may have 20,000 of them. */
const MAX_ENDPOINTS = 500;
const OTHER_ENDPOINTS = '(other)';

/** By endpoint, then by the first digit of the status. */
const requestCounts = shared('request-counts', () => new Map<string, number[]>());

/** Counts a response for `tallygate_requests_total`. `endpoint` is a route's template. */
export function countRequest(endpoint: string, status: number): void {
  let counts = requestCounts.get(endpoint);
  if (!counts) {
    const label = requestCounts.size < MAX_ENDPOINTS ? endpoint : OTHER_ENDPOINTS;
    requestCounts.set(label, (counts = requestCounts.get(label) ?? [0, 0, 0, 0, 0, 0]));
  }
  const digit = Math.min(Math.max(Math.floor(status / 100), 2), 5);
  counts[digit] = (counts[digit] ?? 0) + 1;
}

const decisionCounts = shared('decision-counts', () => ({ admitted: 0, limited: 0, refused: 0, unavailable: 0 }));

export function countDecision(decision: keyof typeof decisionCounts): void {
  decisionCounts[decision]++;
}

/** This instance's Prometheus metrics. */
export const metrics = shared('metrics', () => {
  const registry = new Registry();
  const about = (name: string, help: string): { name: string; help: string; registers: Registry[] } => ({
    name: `tallygate_${name}`,
    help,
    registers: [registry],
  });
  return {
    registry,
    requests: new Counter({
      ...about('requests_total', 'Metered requests, by route template and status class.'),
      labelNames: ['endpoint', 'status_class'] as const,
      collect() {
        this.reset();
        // A class is exposed from 0, or `rate()` would miss an endpoint's first errors.
        for (const [endpoint, counts] of requestCounts)
          for (const digit of [2, 3, 4, 5]) this.inc({ endpoint, status_class: `${digit}xx` }, counts[digit]);
      },
    }),
    status: new Gauge({
      ...about('status', '1 for the status that /v1/status gives, and 0 for the others.'),
      labelNames: ['status'] as const,
    }),
    databaseUp: new Gauge(about('database_up', 'Whether the database responds.')),
    upstreamFailing: new Gauge({
      ...about('upstream_failing', 'Whether an upstream is failing, judged over all instances.'),
      labelNames: ['upstream'] as const,
    }),
    decisions: new Counter({
      ...about('decisions_total', 'Metered requests, by what the meter decided.'),
      labelNames: ['decision'] as const,
      collect() {
        this.reset();
        for (const [decision, count] of Object.entries(decisionCounts)) this.inc({ decision }, count);
      },
    }),
    batchSize: new Histogram({
      ...about('batch_size', 'Entries in one commit.'),
      buckets: [1, 2, 4, 8, 16, 32, 64, 128, 256, 512],
    }),
    commitSeconds: new Histogram({
      ...about('commit_seconds', 'Time to decide and commit one batch.'),
      buckets: SECONDS,
    }),
    queueDepth: new Gauge(about('queue_depth', 'Entries that wait for a commit.')),
    upstreamSeconds: new Histogram({
      ...about('upstream_seconds', 'Time until an upstream’s headers arrived.'),
      buckets: SECONDS,
    }),
    logBacklog: new Gauge(about('log_backlog_records', 'Records that wait in the database for ClickHouse.')),
    logBacklogSeconds: new Gauge(about('log_backlog_seconds', 'Time since shipping to ClickHouse last caught up.')),
    unrecordedRefusals: new Counter(
      about('unrecorded_refusals_total', 'Rejected requests that are in the totals only.'),
    ),
    droppedRecords: new Counter(
      about(
        'dropped_records_total',
        'Records that did not fit in memory while the database was down, or that it rejected.',
      ),
    ),
  };
});
