import { once } from 'node:events';
import { type IncomingMessage, request, type RequestOptions } from 'node:http';
import { buffer } from 'node:stream/consumers';

/** A request whose path and headers go out exactly as given, which `fetch` does not allow. Its body is still open. */
export function openRequest(origin: string, path: string, options: RequestOptions = {}) {
  const outgoing = request(origin, { path, agent: false, ...options });
  const response = once(outgoing, 'response').then(([incoming]) => incoming as IncomingMessage);
  // A test that hangs up never asks for the response.
  response.catch(() => undefined);
  outgoing.on('error', () => undefined);
  return { outgoing, response };
}

/** The answer's bytes are as they were sent: nothing is decompressed. */
export async function wireCall(origin: string, path: string, options: RequestOptions = {}, body?: string | Buffer) {
  const { outgoing, response } = openRequest(origin, path, options);
  outgoing.end(body);
  const incoming = await response;
  return { status: incoming.statusCode, headers: incoming.headers, bytes: await buffer(incoming) };
}
