import { createServer, type IncomingHttpHeaders, type ServerResponse } from 'node:http';
import { text } from 'node:stream/consumers';
import { listen } from './ports';

/** A receiver on loopback that keeps what it is sent. Set `answer` to make it misbehave. */
export async function startWebhookSink() {
  const server = createServer(async (incoming, outgoing) => {
    sink.received.push({
      path: incoming.url!,
      headers: incoming.headers as Record<string, string>,
      body: await text(incoming),
    });
    sink.answer(outgoing);
  }).on('connection', () => sink.connections++);
  const port = await listen(server);
  const sink = {
    port,
    url: `http://127.0.0.1:${port}/hook`,
    connections: 0,
    received: [] as { path: string; headers: IncomingHttpHeaders & Record<string, string>; body: string }[],
    answer: (outgoing: ServerResponse): unknown => outgoing.end(),
    stop: () => void server.close().closeAllConnections(),
  };
  return sink;
}

export type WebhookSink = Awaited<ReturnType<typeof startWebhookSink>>;
