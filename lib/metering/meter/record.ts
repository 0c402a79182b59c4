import type { Counter } from '@/lib/metering/limits/counter';
import { INSTANCE } from '@/lib/metering/batches/instance';
import { FIELD } from '@/lib/metering/records/line';
import { packDetail, windowCode } from '@/lib/metering/records/record-detail';
import { type CostReason, roundMs } from '@/lib/metering/records/request-record';
import { trimRejected } from '@/lib/metering/records/stored-request';
import { OBSERVED_OVER_LIMIT } from '@/lib/platform/errors/catalogue';
import type { Outcome } from './outcome';
import type { Keeping } from './rejection-budget';
import type { Reservation } from './reservation';

// The only way into the log. The order of the fields is the one that `closed_requests` reads, and an empty one is null.

function fields(reservation: Reservation, outcome: Outcome, costReason: CostReason, keeping: Keeping): string {
  const { id, call, owner, decision, rejection, held, reserved } = reservation;
  const errorCode = outcome.errorCode ?? (decision.exceeded && !rejection ? OBSERVED_OVER_LIMIT : '');
  const address = keeping === 'totals-without-address' ? '' : call.address;
  const totalled =
    `${id.uuid}${FIELD}${owner.workspaceRef}${FIELD}${owner.keyRef}${FIELD}${owner.secretRef}${FIELD}` +
    `${held}${FIELD}${roundMs(outcome.latencyMs)}${FIELD}${outcome.status}${FIELD}${owner.sandbox ? 't' : 'f'}${FIELD}` +
    `${address}${FIELD}${call.method}${FIELD}${call.endpoint}${FIELD}${errorCode}${FIELD}`;
  if (keeping !== 'record') return totalled + FIELD.repeat(5);

  const request = rejection ? trimRejected(call.request) : call.request;
  const detail = packDetail(request, call.endpoint, {
    decision,
    resetFormat: reservation.resetFormat,
    responseBytes: outcome.responseBytes,
    upstreamMs: outcome.upstreamMs === null ? null : roundMs(outcome.upstreamMs),
    cause: outcome.cause,
    reserved: reserved === held ? null : reserved,
    costReason,
    usage: outcome.usage?.values ?? null,
    reportError: outcome.reportError,
    hungUp: outcome.hungUp,
  });
  return (
    `${totalled}${request.correlationId ?? ''}${FIELD}${request.query ?? ''}${FIELD}${detail}${FIELD}` +
    `${outcome.durationMs === null ? '' : roundMs(outcome.durationMs)}${FIELD}${request.traceId ?? ''}${FIELD}`
  );
}

/** A closed request, for the totals and, if it is kept whole, for the log. */
export function closedLine(
  reservation: Reservation,
  outcome: Outcome,
  reason: CostReason,
  keeping: Keeping = 'record',
): string {
  return `${fields(reservation, outcome, reason, keeping)}${reservation.id.at}${FIELD}${reservation.owner.oldSecret ? 't' : 'f'}`;
}

/** Takes a line that was committed out of the log and the totals again. */
export const takenBack = (line: string): string => `${line}${FIELD}-1`;

/** The column `reservation` of an open request. */
export type StoredHold = [
  oldSecret: 0 | 1,
  counters: [row: string, name: string, window: number][],
  attemptId?: string,
];

/** How the column `reservation` of an attempt's requests ends. */
export const attemptEnding = (attemptId: string): string => `,${JSON.stringify(attemptId)}]`;

const countersAsJson = new WeakMap<readonly Counter[], string>();

/** An open request, with all that any instance needs to close it. */
export function openLine(reservation: Reservation, outcome: Outcome, reason: CostReason): string {
  const { counters, closesAt, owner, call } = reservation;
  let json = countersAsJson.get(counters);
  if (!json)
    countersAsJson.set(counters, (json = JSON.stringify(counters.map((one) => [one.row, one.name, windowCode(one)]))));
  const keeper = closesAt === null ? `${INSTANCE}${FIELD}` : `${FIELD}${closesAt}`;
  return `${fields(reservation, outcome, reason, 'record')}${keeper}${FIELD}[${owner.oldSecret ? 1 : 0},${json}${call.attemptId ? attemptEnding(call.attemptId) : ']'}`;
}
