import { AsyncResource } from 'node:async_hooks';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { type ExpressRequest, routeAhead, routeTaken } from './express-route.js';
import { type Admitted, type Ending, meterFor, privateCaching } from './meter.js';
import type { Metered, Options } from './options.js';
import { guessTemplate, usable } from './templates.js';

declare module 'http' {
  interface IncomingMessage {
    /** Set by `middleware` on a request that it admits. */
    tallygate: Metered;
  }
}

type Middleware<Incoming> = (request: Incoming, response: ServerResponse, next: (error?: unknown) => void) => void;
type Write = (...parts: unknown[]) => unknown;

const HUNG_UP = 499;

/** For Express, Connect and `node:http`. It answers a request that is rejected, and calls `next` for one that is admitted. */
export function middleware<Incoming extends IncomingMessage = IncomingMessage>(
  options: Options<Incoming>,
): Middleware<Incoming> {
  const open = meterFor(options);
  return (request, response, next) => {
    const incoming: ExpressRequest = request;
    if (incoming.app) {
      makeDictionary(request, 'method');
      makeDictionary(response, 'sendDate');
    }
    const { method = 'GET', headers, socket } = incoming;
    // A request may name its origin too, as one to a proxy does.
    const target = (incoming.originalUrl ?? incoming.url ?? '/').replace(/^(?:\w+:\/\/[^/?]*)?\/?/, '/');
    const path = target.split('?', 1)[0] as string;
    const ahead = routeAhead(incoming, path);
    const described = {
      method,
      path: target,
      headers,
      ip: incoming.ip ?? socket.remoteAddress,
      endpoint: usable(ahead?.template),
    };

    // The answer comes with those of other requests, and the app's handler must run in this one's context.
    const context = new AsyncResource('tallygate');
    open(request, described, (opened) => {
      // Something before us, such as a time-out, may have answered meanwhile.
      if (response.headersSent) return void (opened.allowed && opened.close({ status: response.statusCode, cost: 0 }));
      addHeaders(response, opened.headers);
      if (!opened.allowed) return void response.writeHead(opened.status).end(opened.body);
      if (socket.destroyed) return opened.close({ status: HUNG_UP, cost: 0 });
      request.tallygate = opened.metered;
      closeWithResponse(response, opened, (status) => {
        // As at the gateway, an unknown path costs nothing.
        if (incoming.app && !incoming.route && status === 404) return { cost: 0 };
        if (options.endpoint) return {};
        return { endpoint: usable(routeTaken(incoming, ahead) ?? guessTemplate(path, status)) };
      });
      context.runInAsyncScope(next);
    });
  };
}

/**
 * Express gives each request and response another prototype. From then on V8 makes a new shape for every property that
 * is added, and reads miss their caches. Deleting a property makes an object a dictionary, and those share one shape.
 */
function makeDictionary<Name extends string>(object: Partial<Record<Name, unknown>>, name: Name): void {
  const value = object[name];
  Reflect.deleteProperty(object, name);
  object[name] = value;
}

/** The app's own CORS rules stand. */
function addHeaders(response: ServerResponse, headers: Record<string, string>): void {
  for (const name in headers) {
    const value = headers[name] as string;
    if (name === 'Vary' || name === 'Access-Control-Expose-Headers') response.appendHeader(name, value);
    else if (!name.startsWith('Access-Control-') || !response.hasHeader(name)) response.setHeader(name, value);
  }
}

const isBytes = (chunk: unknown): chunk is string | Uint8Array =>
  typeof chunk === 'string' || chunk instanceof Uint8Array;

const sizeOf = (chunk: unknown, encoding: unknown): number =>
  isBytes(chunk)
    ? Buffer.byteLength(chunk, typeof encoding === 'string' ? (encoding as BufferEncoding) : undefined)
    : 0;

/** Closes the request when its response ends, and lets that end go only then, so that whoever has it can find its cost. */
function closeWithResponse(
  response: ServerResponse,
  opened: Admitted,
  more: (status: number) => Partial<Ending>,
): void {
  const { write, end, writeHead } = response as unknown as Record<'write' | 'end' | 'writeHead', Write>;
  const { socket, method } = response.req;
  let [bytes, ending] = [0, false];
  /** The piece that completes a body of known length, which its caller would take for the end. */
  let last: unknown[] | undefined;

  function close(status: number, cut_short_by?: Ending['cut_short_by'], then?: () => void): void {
    opened.close({ status, response_bytes: method === 'HEAD' ? 0 : bytes, cut_short_by, ...more(status) }, then);
  }

  Object.assign(response, {
    writeHead(status: number, ...rest: unknown[]) {
      const given = typeof rest.at(-1) === 'object' && !Array.isArray(rest.at(-1)) ? rest.pop() : undefined;
      for (const [name, value] of Object.entries(given ?? {})) response.setHeader(name, value as string);
      const caching = `${response.getHeader('cache-control') ?? ''}`;
      if (caching !== 'private') response.setHeader('Cache-Control', privateCaching(caching));
      return writeHead.call(response, status, ...rest);
    },
    write(...parts: unknown[]) {
      bytes += sizeOf(parts[0], parts[1]);
      if (last || !(bytes >= Number(response.getHeader('content-length'))) || ending)
        return write.apply(response, parts);
      if (!response.headersSent) response.writeHead(response.statusCode);
      last = parts.filter((part) => typeof part !== 'function');
      for (const part of parts) if (typeof part === 'function') process.nextTick(part);
      return true;
    },
    end(...parts: unknown[]) {
      if (ending) return response;
      // Node refuses anything else, and must do so now, in the handler.
      if (parts[0] && typeof parts[0] !== 'function' && !isBytes(parts[0])) return end.apply(response, parts);
      ending = true;
      bytes += sizeOf(parts[0], parts[1]);
      // The head is fixed at once, as the handler expects, although it is not sent yet.
      if (!response.headersSent) {
        const hasLength = response.hasHeader('content-length') || response.hasHeader('transfer-encoding');
        if (!hasLength && method !== 'HEAD' && response.statusCode !== 204 && response.statusCode !== 304)
          response.setHeader('Content-Length', bytes);
        response.writeHead(response.statusCode);
      }
      close(response.statusCode, undefined, () => {
        try {
          if (last) write.apply(response, last);
          end.apply(response, parts);
        } catch (error) {
          response.destroy(error as Error);
        }
      });
      return response;
    },
  });

  response.on('close', () => {
    if (ending) return;
    const callerLeft =
      socket.readableEnded || /ECONNRESET|EPIPE/.test(`${(socket.errored as NodeJS.ErrnoException | null)?.code}`);
    if (response.headersSent) close(response.statusCode, callerLeft ? 'caller' : 'service');
    else close(callerLeft ? HUNG_UP : 500);
  });
}
