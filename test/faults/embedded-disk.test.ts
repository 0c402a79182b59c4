import { execFileSync } from 'node:child_process';
import { expect, it } from 'vitest';
import { startInstance } from '../support/instance';
import { allRecords, countStatuses, LATEST, many, publishDraw, used } from '../support/metering';
import { eventually, findProgram } from '../support/programs';
import { emptyStore } from '../support/stores';

const prlimit = findProgram('prlimit');

it.runIf(prlimit)('the embedded store fails closed when its writes fail, and recovers unaided', async () => {
  const api = await startInstance(await emptyStore('embedded'));
  const limitFileSize = (bytes: string) => execFileSync(prlimit!, [`--pid=${api.pid}`, `--fsize=${bytes}:`]);
  try {
    await publishDraw(api);
    const { workspaceId, secret } = await api.customer();
    await api.call(LATEST, secret);
    limitFileSize('0');
    expect(countStatuses(await many(5, () => api.call(LATEST, secret)))).toEqual({ 503: 5 });
    expect([(await api.call('/readyz')).status, (await api.call('/v1/status')).status]).toEqual([503, 200]);

    limitFileSize('unlimited');
    const stored = () => allRecords(api, `workspace_id=${workspaceId}`);
    await eventually(async () => expect(countStatuses(await stored())).toEqual({ 200: 1, 503: 5 }));
    expect(await used(api, secret)).toBe(1);
  } finally {
    await api.stop('SIGKILL');
  }
});
