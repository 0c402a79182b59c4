import { type Connection, connectionTo } from './connection.js';
import { type Metered, type Options, valueFor } from './options.js';

/** A caller has its 503 within 3 seconds. */
const PATIENCE_MS = 2500;
const RETRY_FOR_MS = 5 * 60_000;
const QUIET_MS = 10_000;
const MAX_COST = 2_000_000_000;

/** A request, as a framework's adapter reads it. */
export interface Described {
  method: string;
  /** With its query. */
  path: string;
  headers: Record<string, string | string[] | undefined>;
  ip: string | undefined;
  endpoint: string | undefined;
}

export interface Ending {
  status: number;
  endpoint?: string;
  response_bytes?: number;
  cut_short_by?: 'caller' | 'service';
  /** Unless the handler has set one. */
  cost?: number;
}

export interface Rejected {
  allowed: false;
  status: number;
  headers: Record<string, string>;
  body: string | undefined;
}

export interface Admitted {
  allowed: true;
  headers: Record<string, string>;
  metered: Metered;
  /** Calls back once the cost is committed, or that has taken too long. It then goes on trying. Only the first call counts. */
  close(ending: Ending, then?: () => void): void;
}

type Opened = { request_id: string; headers: Record<string, string> } & (
  | { allowed: true; workspace: Metered['workspace']; key_id: string; mode: Metered['mode'] }
  | { allowed: false; status: number; body?: unknown }
);

function unavailable(): Rejected {
  const digits = '0123456789ABCDEFGHJKMNPQRSTVWXYZ';
  const time = [...Date.now().toString(32).padStart(10, '0')].map((digit) => digits[parseInt(digit, 32)]);
  const id = `req_${[...time, ...Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => digits[byte % 32])].join('')}`;
  const message = 'Usage cannot be checked right now, so the request was not served. No quota was spent.';
  const error = { code: 'RATE_LIMIT_UNAVAILABLE', message, request_id: id };
  return {
    allowed: false,
    status: 503,
    headers: {
      'X-Request-Id': id,
      'Content-Type': 'application/problem+json',
      'Cache-Control': 'no-store',
      'Retry-After': '2',
    },
    body: JSON.stringify({ type: 'about:blank', title: 'Service Unavailable', status: 503, detail: message, error }),
  };
}

let loggedAt = -Infinity;

function logNowAndThen(error: Error): void {
  if (Date.now() - loggedAt < QUIET_MS) return;
  loggedAt = Date.now();
  console.error(error);
}

/** Calls `then` once: when the function that it gives is called, or without that after a while. */
function atLatest(then: (inTime: boolean) => void): () => boolean {
  let waiting = true;
  const finish = (inTime: boolean): boolean => {
    const first = waiting;
    waiting = false;
    clearTimeout(timer);
    if (first) then(inTime);
    return first;
  };
  const timer = setTimeout(finish, PATIENCE_MS, false);
  return () => finish(true);
}

/** What both adapters share: opening a request, and closing it whatever happens. */
export function meterFor<Incoming>(
  options: Options<Incoming>,
): (request: Incoming, described: Described, then: (opened: Admitted | Rejected) => void) => void {
  const { url, token, onError = logNowAndThen } = options;

  let connected: Connection | undefined;
  const connection = (): Connection => (connected ??= connectionTo(url, token));

  function close(input: object, then: () => void, pauseMs = 200, until = Date.now() + RETRY_FOR_MS): void {
    connection().call('close', input, (answer) => {
      then();
      if (!answer.error) return;
      onError(answer.error);
      if (answer.retryable && Date.now() < until)
        setTimeout(() => close(input, () => undefined, Math.min(2 * pauseMs, 5000), until), pauseMs).unref();
    });
  }

  function admitted({ request_id, headers, workspace, key_id, mode }: Opened & { allowed: true }): Admitted {
    let [reported, closed]: [number | undefined, boolean] = [undefined, false];
    function setCost(cost: number): void {
      if (cost >= 0 && cost <= MAX_COST && typeof cost === 'number') reported = Math.ceil(cost);
      else onError(new Error(`The cost of ${request_id} must be a number from 0 to ${MAX_COST}, and is ignored.`));
    }
    return {
      allowed: true,
      headers,
      metered: { requestId: request_id, workspace, keyId: key_id, mode, setCost },
      close(ending, then = () => undefined) {
        if (closed) return then();
        closed = true;
        close({ request_id, ...ending, cost: reported ?? ending.cost }, atLatest(then));
      },
    };
  }

  // The settings are checked at the first request, since a build may load the routes without them.
  return (request, { method, path, headers, ip, endpoint }, then) => {
    if (!url || !token) {
      onError(new Error(`tallygate-sdk needs the option ${url ? 'token' : 'url'}.`));
      return then(unavailable());
    }
    const input = {
      method,
      path,
      // A record shows only that there was a cookie.
      headers: headers.cookie ? { ...headers, cookie: '-' } : headers,
      client_ip: options.clientIp?.(request) ?? ip ?? '0.0.0.0',
      endpoint: valueFor(options.endpoint, request) ?? endpoint,
      scope: valueFor(options.scope, request),
      cost: valueFor(options.cost, request),
      timeout_ms: options.timeoutMs,
      sandbox: options.sandbox ?? false,
    };
    // Before the time-out is set, which must have a call to withdraw.
    const way = connection();
    let result: Admitted | Rejected | undefined;
    const finish = atLatest((inTime) => {
      if (!inTime) {
        withdraw();
        onError(new Error(`Tallygate at ${url} did not respond within ${PATIENCE_MS} ms.`));
      }
      then(result ?? unavailable());
    });
    const withdraw = way.call<Opened>('open', input, (answer) => {
      if (answer.error) onError(answer.error);
      else if (answer.body.allowed) result = admitted(answer.body);
      else result = { ...answer.body, body: JSON.stringify(answer.body.body) };
      // Its caller has had a 503, so it is closed as one, which is free.
      if (!finish() && result?.allowed) result.close({ status: 503 });
    });
  };
}

/** Keeps what a handler tells the caller's own cache, and shuts shared caches out, since they would serve for free. */
export function privateCaching(given: string): string {
  if (/\b(no-store|private)\b(?!=)/i.test(given)) return given;
  return ['private', ...given.split(/\s*,\s*/).filter((part) => part && !/^(public|s-maxage|proxy-)/i.test(part))].join(
    ', ',
  );
}
