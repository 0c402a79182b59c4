import { Transform } from 'node:stream';
import type { Dispatcher } from 'undici';
import { bodyOverrideFinder, overrideMessage } from '@/lib/gateway/routing/method-override';
import type { ForwardedCall } from '@/lib/gateway/routing/operation';
import { describeFault } from '@/lib/gateway/upstreams/health';
import type { UsageWeights } from '@/lib/metering/limits/usage-weights';
import { interrupted, Outcome, unheard } from '@/lib/metering/meter/outcome';
import { NO_STATUS } from '@/lib/metering/records/request-record';
import { ERRORS, UPSTREAM_BROKE_OFF } from '@/lib/platform/errors/catalogue';
import type { Failure } from '@/lib/platform/errors/problem-body';
import { Deadline } from '@/lib/platform/time/deadline';
import { isStaleConnection } from './connections';
import { Relay } from './relay';
import { readableEncodings } from './report/usage-reader';
import { type BodyWatcher, bodyTooLarge, requestBody } from './request-body';
import { requestHeaders } from './request-headers';
import type { UpstreamHeaders } from './response-headers';
import type { Forwarding, Target } from './target';

const IDEMPOTENT = new Set(['GET', 'HEAD', 'OPTIONS', 'PUT', 'DELETE']);
const STOPPED = new Error('The gateway stopped the call.');

/** After its caller has left, a response that reports its usage is read for this much longer. */
const REPORT_WAIT_MS = 2000;

const UNREACHABLE: Failure = {
  code: 'UPSTREAM_UNAVAILABLE',
  message: 'The service behind this operation could not be reached. No quota was spent.',
};
const DROPPED: Failure = {
  code: 'UPSTREAM_UNAVAILABLE',
  message:
    'The service behind this operation received the request and gave no valid response. No quota was spent. It may have done the work, so check before you repeat a write.',
};

/** A pipelined response that still waits for its turn on the connection is never told that it closed. */
function onCallerGone({ incoming, outgoing }: ForwardedCall, gone: () => void): void {
  outgoing.on('close', gone);
  if (outgoing.socket) return;
  incoming.socket.setMaxListeners(0).on('close', gone);
  outgoing.on('close', () => incoming.socket.off('close', gone));
}

/** One call to an upstream, from its first byte out to its last byte back. However that ends, it closes the request. */
export class Exchange implements Dispatcher.DispatchHandler, BodyWatcher {
  private readonly startedAt = performance.now();
  private deadline: Deadline | undefined;
  private controller: Dispatcher.DispatchController | undefined;
  private relay: Relay | undefined;
  private stream: Transform | undefined;
  /** The request, for as long as it may safely be sent once more. */
  private repeatable: Dispatcher.DispatchOptions | undefined;
  private bodyBytes = 0;
  /** Whether the upstream may have seen the request. */
  private sent = false;
  private callerGone = false;
  private over = false;
  private findOverride: ReturnType<typeof bodyOverrideFinder>;
  private readonly target: Target;
  private readonly call: ForwardedCall;
  private readonly weights: UsageWeights | null;

  constructor(private readonly forwarding: Forwarding) {
    this.target = forwarding.target;
    this.call = forwarding.call;
    this.weights = forwarding.operation.usage;
  }

  start(): void {
    const { call, target, forwarding } = this;
    if (call.isGone()) return this.abandon();
    if (target.headers instanceof Error) return this.fail(UNREACHABLE, target.headers.message);
    const method = call.incoming.method as string;
    this.findOverride = bodyOverrideFinder(method, call.incoming.headers['content-type']);
    const body = requestBody(call, this);
    if (this.over) return;

    const headers = requestHeaders(forwarding, target.headers);
    if (this.weights) acceptOnlyReadable(headers);
    const request = { method, path: forwarding.sentPath, headers, body };
    let pool = target.connections.keptAlive;
    if (body instanceof Transform) {
      this.stream = body;
      const length = call.incoming.headers['content-length'];
      if (length) headers.push('content-length', length);
      // A stream cannot be sent twice, so it avoids the need.
      if (IDEMPOTENT.has(method)) pool = target.connections.fresh;
    } else if (IDEMPOTENT.has(method)) this.repeatable = request;

    this.deadline = new Deadline(target.upstream.timeoutMs, () => this.timeOut());
    onCallerGone(call, () => this.hangUp());
    pool.dispatch(request, this);
  }

  admit(chunk: Buffer): boolean {
    const { maxBodyBytes } = this.target.upstream;
    // A long upload is not the upstream's delay.
    if (!this.relay) this.deadline?.refresh();
    if ((this.bodyBytes += chunk.length) > maxBodyBytes)
      this.fail(bodyTooLarge(maxBodyBytes), `The request body passed ${maxBodyBytes} bytes.`);
    const override = this.findOverride?.(chunk);
    if (override) this.fail({ code: 'NOT_FOUND', message: overrideMessage(override) }, `the body held ${override}`);
    return !this.over;
  }

  onRequestStart(controller: Dispatcher.DispatchController): void {
    this.controller = controller;
    this.sent = true;
    if (this.over) controller.abort(STOPPED);
  }

  onResponseStart(controller: Dispatcher.DispatchController, status: number, headers: UpstreamHeaders): void {
    this.repeatable = undefined;
    if (status < 200) return;
    if (!this.callerGone) this.deadline?.cancel();
    const relay = (this.relay = new Relay(this.forwarding, controller, status, headers, this.elapsed()));
    if (this.callerGone) relay.discardRest();
    if (!relay.hasBody) this.onResponseEnd();
  }

  onResponseData(_controller: unknown, chunk: Buffer): void {
    this.relay?.push(chunk);
  }

  onResponseEnd(): void {
    this.over = true;
    this.deadline?.cancel();
    this.relay?.end(true);
  }

  onResponseError(_controller: unknown, error: Error): void {
    const request = this.repeatable;
    this.repeatable = this.controller = undefined;
    if (request && !this.over && isStaleConnection(error)) this.target.connections.fresh.dispatch(request, this);
    else this.fail(this.sent ? DROPPED : UNREACHABLE, describeFault(error));
  }

  private timeOut(): void {
    const waited = `${this.target.upstream.timeoutMs} ms`;
    const late: Failure = { code: 'UPSTREAM_TIMEOUT' };
    if (!this.sent) this.fail(UNREACHABLE, `no connection within ${waited}`);
    else if (this.call.incoming.complete) this.fail(late, `no response within ${waited}`);
    else this.fail(late, `no response, and the request body stood still for ${waited}`);
  }

  private fail(failure: Failure, fault: string): void {
    if (!this.stop()) return;
    const { relay, target } = this;
    const cause = `Upstream “${target.upstream.name}” at ${target.origin}: ${fault}`;
    if (!relay) return this.call.fail(failure, cause, this.elapsed());
    relay.outcome.errorCode = ERRORS[failure.code].status < 500 ? failure.code : UPSTREAM_BROKE_OFF;
    relay.outcome.cause = cause;
    relay.end(false);
  }

  private hangUp(): void {
    if (this.over || this.callerGone) return;
    this.callerGone = true;
    // An upstream that has not had the whole request has nothing to report.
    const awaitsReport =
      this.relay?.awaitsReport ?? (this.weights !== null && this.sent && this.call.incoming.complete);
    if (!awaitsReport || this.call.isInterrupted()) return this.abandon();
    this.deadline?.cancel();
    this.deadline = new Deadline(REPORT_WAIT_MS, () => this.abandon());
    this.repeatable = undefined;
    this.relay?.discardRest();
  }

  /** Ends a call whose connection is closed, by its caller or because this instance is stopping. */
  private abandon(): void {
    if (!this.stop()) return;
    const { call, relay } = this;
    const outcome = relay?.outcome ?? new Outcome(NO_STATUS, call.elapsedMs());
    outcome.upstreamMs ??= this.elapsed();
    if (call.isInterrupted() && !outcome.hungUp) interrupted(outcome);
    else outcome.hungUp = true;
    if (relay) relay.end(false);
    else call.close(unheard(outcome), () => undefined);
  }

  /** Ends the upstream's call. False if it was over already. */
  private stop(): boolean {
    if (this.over) return false;
    this.over = true;
    this.deadline?.cancel();
    this.controller?.abort(STOPPED);
    this.stream?.destroy();
    return true;
  }

  private elapsed(): number {
    return performance.now() - this.startedAt;
  }
}

function acceptOnlyReadable(headers: string[]): void {
  const at = headers.findIndex((name, index) => index % 2 === 0 && name.toLowerCase() === 'accept-encoding');
  if (at < 0) headers.push('accept-encoding', 'identity');
  for (let index = at; index >= 0 && index < headers.length; index += 2)
    if (headers[index]?.toLowerCase() === 'accept-encoding') headers[index + 1] = readableEncodings(headers[index + 1]);
}
