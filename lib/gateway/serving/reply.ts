import type { IncomingHttpHeaders, ServerResponse } from 'node:http';
import type { Handler, HandlerRequest, PublicHandler } from '@/lib/gateway/routing/operation';
import { isProblem } from '@/lib/platform/errors/problem';
import { endResponse } from '@/lib/platform/net/end-response';
import { log } from '@/lib/platform/process/log';
import { failureReply, type Reply } from '@/lib/metering/meter/response';

/** With an ETag, it is a 304 for a caller whose headers show that it has this body. */
export function jsonReply(body: string | Uint8Array, etag?: string, sent: IncomingHttpHeaders = {}): Reply {
  const held = sent['if-none-match'];
  if (etag && (held === '*' || held?.includes(etag))) return { status: 304, headers: ['ETag', etag] };
  const headers = ['Content-Type', 'application/json', 'Content-Length', `${Buffer.byteLength(body)}`];
  if (etag) headers.push('ETag', etag);
  return { status: 200, headers, body };
}

function errorReply(err: unknown, requestId: string): Reply {
  if (isProblem(err)) return failureReply(err, requestId);
  log.error({ err, request_id: requestId }, 'A /v1 handler failed.');
  return failureReply({ code: 'INTERNAL_ERROR' }, requestId);
}

export const publicReply = (handler: PublicHandler, request: HandlerRequest, requestId: string): Promise<Reply> =>
  Promise.resolve(request)
    .then(handler)
    .catch((err: unknown) => errorReply(err, requestId));

/** A handler's reply, or its error's. */
export function handlerReply(handler: Handler, request: HandlerRequest, requestId: string): Reply {
  try {
    return handler(request);
  } catch (err) {
    return errorReply(err, requestId);
  }
}

/** Adds the reply's own headers to `ours`. */
export function send(outgoing: ServerResponse, ours: string[], { status, headers, body }: Reply): void {
  for (const part of headers) ours.push(part);
  endResponse(outgoing.writeHead(status, ours), body);
}
