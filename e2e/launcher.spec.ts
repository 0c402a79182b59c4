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
