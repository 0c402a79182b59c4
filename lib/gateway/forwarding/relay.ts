import type { Dispatcher } from 'undici';
import type { ForwardedCall } from '@/lib/gateway/routing/operation';
import { Outcome, unheard } from '@/lib/metering/meter/outcome';
import { endResponse } from '@/lib/platform/net/end-response';
import { readCostHeader } from './report/cost-header';
import { UsageReader } from './report/usage-reader';
import { responseHeaders, type UpstreamHeaders } from './response-headers';
import type { Forwarding } from './target';

/** How much of a body may wait here for a commit. */
const HELD_BYTES = 64 * 1024;
const SMALL_BYTES = 4096;

/**
 * An upstream's response on its way to the caller. Its first byte waits until its status is committed, and its last
 * until its cost is. A response that arrives whole needs one commit for both.
 */
export class Relay {
  readonly outcome: Outcome;
  private readonly call: ForwardedCall;
  private readonly headers: string[];
  private readonly length: string | undefined;
  readonly hasBody: boolean;
  private readonly reader: UsageReader | null;
  private held: Buffer[] = [];
  private bytes = 0;
  private begun = false;
  private closing = false;

  constructor(
    forwarding: Forwarding,
    private readonly source: Dispatcher.DispatchController,
    status: number,
    given: UpstreamHeaders,
    upstreamMs: number,
  ) {
    const call = (this.call = forwarding.call);
    const weights = forwarding.operation.usage;
    const outcome = (this.outcome = new Outcome(status, call.elapsedMs()));
    outcome.upstreamMs = upstreamMs;
    readCostHeader(outcome, given['x-tallygate-cost']);
    this.headers = responseHeaders(status, given, forwarding);
    this.length = status === 204 ? undefined : given['content-length']?.toString();
    // These have none, whatever length they state.
    this.hasBody = status !== 204 && status !== 304 && call.incoming.method !== 'HEAD';
    const [type = '', encoding = ''] = [given['content-type'], given['content-encoding']];
    this.reader =
      weights && this.hasBody ? new UsageReader(weights, `${type}`, `${encoding}`, () => this.resume()) : null;
    // By then the rest of what has arrived with the headers has been read.
    process.nextTick(() => this.closing || call.respond(outcome, (ours) => this.begin(ours)));
  }

  /** Whether the rest of the body may still change the cost. */
  get awaitsReport(): boolean {
    return this.reader !== null && this.outcome.reportedCost === null;
  }

  push(chunk: Buffer): void {
    if (this.closing) return;
    this.reader?.write(chunk);
    if (!this.outcome.hungUp) {
      this.bytes += chunk.length;
      // A caller that knows the length takes this chunk for the end.
      if (!this.begun || this.bytes >= Number(this.length)) this.held.push(chunk);
      else this.call.outgoing.write(chunk);
    }
    if (this.isFull()) this.source.pause();
  }

  /** The caller has left, and the rest is read only for its report. */
  discardRest(): void {
    this.outcome.hungUp = true;
    this.resume();
  }

  /** `whole` is false if the upstream's call was cut short, by either side. */
  end(whole: boolean): void {
    if (this.closing) return;
    this.closing = true;
    if (this.reader) this.reader.end(this.outcome, whole, () => this.close(whole));
    else this.close(whole);
  }

  private isFull(): boolean {
    if (this.reader?.isFull) return true;
    if (this.outcome.hungUp) return false;
    return this.begun ? this.call.outgoing.writableNeedDrain : this.bytes >= HELD_BYTES;
  }

  private resume(): void {
    if (!this.closing && !this.isFull()) this.source.resume();
  }

  private begin(ours: string[]): void {
    const { outgoing } = this.call;
    if (this.closing || outgoing.destroyed) return;
    this.writeHead(ours, this.length);
    if (this.held.length === 0 || this.bytes >= Number(this.length)) outgoing.flushHeaders();
    else for (const chunk of this.held.splice(0)) outgoing.write(chunk);
    outgoing.on('drain', () => this.resume());
    this.resume();
  }

  private close(whole: boolean): void {
    const { call, outcome } = this;
    outcome.responseBytes = this.bytes;
    if (this.begun) outcome.durationMs = call.elapsedMs();
    else {
      outcome.latencyMs = call.elapsedMs();
      if (call.isGone()) unheard(outcome);
    }
    call.close(outcome, (ours) => this.finish(ours, whole));
  }

  private finish(ours: string[], whole: boolean): void {
    const { outgoing } = this.call;
    if (outgoing.destroyed) return;
    if (!this.begun) this.writeHead(ours, whole && this.hasBody ? `${this.bytes}` : this.length);
    const rest = this.held.length > 1 ? Buffer.concat(this.held) : this.held[0];
    // As a string, a small body goes out in one piece with the head, which is cheaper.
    if (whole && rest && rest.length <= SMALL_BYTES) return endResponse(outgoing, rest.toString('latin1'), 'latin1');
    if (whole) return endResponse(outgoing, rest);

    // The connection is closed after what has come, so that the caller cannot take a part for the whole.
    if (rest) outgoing.write(rest);
    else outgoing.flushHeaders();
    // Node.js 24 gives a chunk to the socket only on the next tick.
    process.nextTick(() => (outgoing.socket ? outgoing.socket.destroySoon() : outgoing.destroy()));
  }

  private writeHead(ours: string[], length: string | undefined): void {
    this.begun = true;
    for (const part of this.headers) ours.push(part);
    // Last, because Node re-encodes a Content-Disposition that follows it.
    if (length !== undefined) ours.push('content-length', length);
    this.call.outgoing.writeHead(this.outcome.status, ours);
  }
}
