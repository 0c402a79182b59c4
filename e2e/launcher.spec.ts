import { wireCall } from '../test/support/wire';
import { expect, test } from './support/fixtures';
import { startTallygate } from './support/tallygate';

const npmStart = (settings?: Record<string, string>) => startTallygate(settings, { run: ['npm', 'start'] });

test('npm start keeps a second process off its folder, and exits cleanly on SIGTERM', async () => {
  const server = await npmStart({ NODE_ENV: 'production' });
  expect(server.output()).toContain(`${server.url()}/setup/`);
  await expect(npmStart({ DATA_DIR: server.dataDir })).rejects.toThrow(/error: Another Tallygate process is using/);
  expect((await server.call('/readyz')).status).toBe(200);
  expect(await server.stop()).toBe(0);
});

test('killing npm leaves no server behind', async () => {
  const server = await npmStart();
  await server.stop('SIGKILL');
  await expect(server.call('/healthz')).rejects.toThrow('fetch failed');
});

test('a client that offers to upgrade to HTTP/2 is answered in HTTP/1.1', async ({ api }) => {
  const { secret } = await api.customer();
  // Next starts to listen for upgrades with its first page.
  await api.call('/sign-in');
  const headers = { 'x-api-key': secret, connection: 'Upgrade, HTTP2-Settings', upgrade: 'h2c', 'http2-settings': '' };
  for (const path of ['/v1/usage', '/healthz', '/sign-in'])
    expect((await wireCall(api.url(), path, { headers })).status, path).toBe(200);
});
