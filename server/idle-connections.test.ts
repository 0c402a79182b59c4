import { once } from 'node:events';
import { connect } from 'node:net';
import { expect, it, onTestFinished } from 'vitest';
import { listen } from '@/test/support/ports';
import { drainableServer } from './drain';

it('announces how long it keeps a connection, and closes it only once it has been idle that long', async () => {
  const { server } = drainableServer(1000);
  onTestFinished(() => void server.close());
  let endedAt = Infinity;
  server.on('request', (_request, response) =>
    setTimeout(() => {
      endedAt = performance.now();
      response.end('slow');
    }, 1500),
  );
  const socket = connect(await listen(server), '127.0.0.1');
  let received = '';
  socket.on('data', (data) => (received += data)).write('GET / HTTP/1.1\r\nHost: a\r\n\r\n');
  await once(socket, 'close');
  expect(received).toMatch(/^HTTP\/1.1 200 .*Keep-Alive: timeout=1\r\n.*slow$/s);
  expect(performance.now() - endedAt).toBeGreaterThan(900);
});
