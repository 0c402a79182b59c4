import { varyByKey } from '@/lib/gateway/routing/key-places';
import { isPreflight, preflightReply } from '@/lib/gateway/serving/preflight';
import { findRecord } from '@/lib/log/requests/log';
import type { StepResult } from '@/lib/metering/batches/step';
import type { Caller } from '@/lib/metering/limits/caller';
import { abandoned } from '@/lib/metering/meter/abandoned';
import type { Meter } from '@/lib/metering/meter/meter';
import { findOpen } from '@/lib/metering/meter/open-requests';
import { interrupted, Outcome } from '@/lib/metering/meter/outcome';
import { attemptEnding } from '@/lib/metering/meter/record';
import type { Reservation } from '@/lib/metering/meter/reservation';
import { commonHeaders, failureReply, meteredHeaders, type Reply } from '@/lib/metering/meter/response';
import { newRequestId, parseRequestId, type RequestId } from '@/lib/metering/records/request-id';
import { NO_STATUS } from '@/lib/metering/records/request-record';
import { UPSTREAM_BROKE_OFF } from '@/lib/platform/errors/catalogue';
import { notFound, Problem } from '@/lib/platform/errors/problem';
import { validate } from '@/lib/platform/errors/validate';
import { now } from '@/lib/platform/time/clock';
import { rawRequestOf, redactedEndpoints, redactedPath, remoteCall } from './remote-call';
import { type CloseInput, closeSchema, MAX_CALLS, MAX_LOST, openSchema } from './schemas';

/** Past this, the oldest are forgotten. */
const MOST_REMEMBERED = 20_000;

interface Opened {
  request_id: string;
  allowed: boolean;
  headers: Record<string, string>;
  workspace?: { id: string; external_id: string | null; plan: string };
  key_id?: string;
  mode?: 'live' | 'sandbox';
  status?: number;
  body?: unknown;
}

/** The length is left to the service, which writes the body again. */
function byName(flat: readonly string[]): Record<string, string> {
  const headers: Record<string, string> = {};
  for (let at = 0; at < flat.length; at += 2) {
    const [name, value] = [flat[at] as string, flat[at + 1] as string];
    if (name !== 'Content-Length') headers[name] = name in headers ? `${headers[name]}, ${value}` : value;
  }
  return headers;
}

function notAllowed(requestId: string, ours: string[], { status, headers, body }: Reply): Opened {
  return {
    request_id: requestId,
    allowed: false,
    headers: byName([...ours, ...headers]),
    status,
    body: body && JSON.parse(`${body}`),
  };
}

function outcomeOf({ status, cost, response_bytes, cut_short_by }: CloseInput, { id }: Reservation): Outcome {
  const outcome = new Outcome(
    status,
    Math.max(0, now() - id.at),
    cut_short_by === 'service' ? UPSTREAM_BROKE_OFF : null,
  );
  outcome.reportedCost = cost ?? null;
  outcome.responseBytes = response_bytes ?? null;
  outcome.hungUp = cut_short_by === 'caller';
  return outcome;
}

/** The meter's two verbs, for a service that keeps its own front door. */
export class RemoteMeter {
  /**
   * Most requests are closed where they were opened, and need not be read back.
   * Each is boxed, since a map's outgrown tables keep their values alive until the next full collection.
   */
  private readonly opened = new Map<string, { reservation?: Reservation }>();

  constructor(private readonly meter: Meter) {}

  /** `isGone` tells whether the service has stopped waiting for the answer. */
  async open(body: unknown, isGone: () => boolean, batchId?: string): Promise<Opened> {
    const input = validate(openSchema, body);
    const raw = rawRequestOf(input);
    const call = remoteCall(input, raw, batchId);
    if (isPreflight(call.method, raw.headers)) {
      const { id } = newRequestId(now());
      return notAllowed(id, commonHeaders(id, raw.correlationId), preflightReply(raw.headers));
    }
    const reservation = await new Promise<Reservation>((then) => this.meter.open(call, then));
    const { id, rejection } = reservation;
    const ours = meteredHeaders(reservation, raw.correlationId);
    if (rejection) return notAllowed(id.id, ours, failureReply(rejection, id.id));

    // A service that never hears of it cannot have served it.
    if (isGone()) void this.commitClose(reservation, interrupted(new Outcome(NO_STATUS, call.elapsedMs())));
    else this.keepOpened(reservation);
    const { key, workspace } = reservation.caller as Caller;
    ours.push('Cache-Control', 'private', 'Vary', varyByKey());
    return {
      request_id: id.id,
      allowed: true,
      headers: byName(ours),
      workspace: { id: workspace.id, external_id: workspace.externalId, plan: workspace.plan },
      key_id: key.id,
      mode: key.sandbox ? 'sandbox' : 'live',
    };
  }

  async close(body: unknown): Promise<{ counted: number }> {
    const input = validate(closeSchema, body);
    const uuid = (): string => (parseRequestId(input.request_id) as RequestId).uuid;
    const reservation =
      this.takeOpened(input.request_id) ?? (await findOpen({ id: uuid(), closesAt: { not: null } }, 1))[0]?.reservation;
    if (reservation) {
      const result = await this.finish(reservation, input);
      if (result === 'committed') return { counted: reservation.held };
      if (result === 'late')
        throw new Problem('RATE_LIMIT_UNAVAILABLE', 'The database cannot be reached. Repeat the call.');
    }
    const record = await findRecord(null, uuid());
    if (!record) throw notFound('request');
    if (record.open) throw new Problem('CONFLICT', 'The gateway is serving this request, and will close it.');
    return { counted: record.counted };
  }

  /** Closes, for free, what batches opened whose answers never reached the service. */
  async giveUp(batchIds: string[]): Promise<void> {
    if (batchIds.length === 0) return;
    const ofBatches = batchIds.map((id) => ({ reservation: { endsWith: attemptEnding(id) } }));
    const found = await findOpen({ closesAt: { not: null }, OR: ofBatches }, MAX_LOST * MAX_CALLS);
    await Promise.all(found.map(({ reservation, outcome }) => this.commitClose(reservation, interrupted(outcome))));
  }

  private keepOpened(reservation: Reservation): void {
    if (this.opened.size === MOST_REMEMBERED)
      for (const id of [...this.opened.keys()].slice(0, MOST_REMEMBERED / 10)) this.opened.delete(id);
    this.opened.set(reservation.id.id, { reservation });
  }

  private takeOpened(id: string): Reservation | undefined {
    const box = this.opened.get(id) ?? {};
    const { reservation } = box;
    box.reservation = undefined;
    this.opened.delete(id);
    return reservation;
  }

  private finish(reservation: Reservation, input: CloseInput): Promise<StepResult> {
    if (now() >= (reservation.closesAt ?? Infinity))
      return this.commitClose(reservation, abandoned({ reservation, outcome: new Outcome(NO_STATUS, 0) }));
    const { call } = reservation;
    if (input.endpoint && input.endpoint !== call.endpoint) {
      // The template tells which parts of the path are secrets.
      const request = { ...call.request, path: redactedPath(call.request.path, input.endpoint) };
      reservation.call = { ...call, endpoint: redactedEndpoints.memo(input.endpoint), request };
    }
    return this.commitClose(reservation, outcomeOf(input, reservation));
  }

  private commitClose(reservation: Reservation, outcome: Outcome): Promise<StepResult> {
    return new Promise((then) => this.meter.close(reservation, outcome, then));
  }
}
