import type { ServerResponse } from 'node:http';

/**
 * Sends the rest of a response whose head is written and states its length. `end` would write to the socket at once,
 * where `write` waits for the next tick. So the responses of one commit go out back to back, which spares the kernel
 * most of its wake-ups: a tenth of the meter's speed.
 */
export function endResponse(
  outgoing: ServerResponse,
  rest: string | Uint8Array | undefined,
  encoding: BufferEncoding = 'utf8',
): void {
  if (!rest || outgoing.req.method === 'HEAD') outgoing.end();
  else outgoing.write(rest, encoding, () => outgoing.end());
}
