import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import got from 'got';
import ky from 'ky';
import openapiTS, { astToString } from 'openapi-typescript';
import ts from 'typescript';
import { beforeAll, expect, test } from 'vitest';
import { countStatuses, allRecords, daily, LATEST, sliding } from './support/metering';
import { useServer } from './support/server';
import { ANY_STORE, scratchFolder } from './support/stores';
import { openApiFile, useUpstream } from './support/upstream';

const api = useServer(ANY_STORE);
const mock = useUpstream();
beforeAll(() => api.must('PUT', '/upstreams/pets', { url: mock.url, openapi: openApiFile(['GET /pets']) }));

const CLIENT = `
import type { paths } from './api.js';

type Responses<Path extends '/v1/results/latest' | '/v1/pets'> = paths[Path]['get']['responses'];
type Failure<Status extends 401 | 403 | 429 | 503> = {
  status: Status;
  body: (Responses<'/v1/results/latest'> | Responses<'/v1/pets'>)[Status]['content']['application/problem+json'];
};

export function explain(failure: Failure<401> | Failure<403> | Failure<429> | Failure<503>): string {
  switch (failure.status) {
    case 401:
      return 'auth: ' + (failure.body.error.code satisfies \`API_KEY_\${string}\`);
    case 403:
      return failure.body.error.code === 'INSUFFICIENT_SCOPE' ? 'scope: ' + failure.body.error.required_scope : 'denied';
    case 429:
      return 'quota: ' + failure.body.error.rate_limit.window;
    case 503:
      return 'temporary: ' + (failure.body.error.code satisfies \`\${string}_UNAVAILABLE\`);
  }
}`;

test('a generated client compiles, and tells auth, scope, quota and temporary failures apart', async () => {
  const folder = scratchFolder();
  writeFileSync(join(folder, 'api.d.ts'), astToString(await openapiTS((await api.call('/v1/openapi.json')).body)));
  writeFileSync(join(folder, 'client.mts'), CLIENT);
  const options = { strict: true, types: [], lib: ['lib.es5.d.ts'], module: ts.ModuleKind.NodeNext };
  const program = ts.createProgram([join(folder, 'client.mts')], options);
  expect(ts.getPreEmitDiagnostics(program).map(({ messageText }) => messageText)).toEqual([]);
  program.emit();
  const { explain } = await import(join(folder, 'client.mjs'));

  const narrow = await api.customer({ key: { scopes: ['pets'] }, limits: [daily(1)] });
  await api.call('/v1/pets', narrow.secret);
  const answers = [
    await api.call(LATEST, 'tg_live_unknown'),
    await api.call(LATEST, narrow.secret),
    await api.call('/v1/pets', narrow.secret),
    await api.call(LATEST, (await api.customer()).secret),
  ];
  expect(answers.map(explain)).toEqual([
    'auth: API_KEY_INVALID',
    'scope: results:read',
    'quota: utc_day',
    'temporary: FEED_SNAPSHOT_UNAVAILABLE',
  ]);
});

const LIBRARIES = { ky, got };

test.concurrent.for([
  ['ky', 'iso'],
  ['ky', 'unix'],
  ['got', 'iso'],
  ['got', 'unix'],
] as const)('%s, unmodified, waits out a 429 with an %s key', async ([library, reset_format], { expect }) => {
  const { secret, workspaceId } = await api.customer({ limits: [sliding(1, 3)], key: { reset_format } });
  await api.call('/v1/pets', secret);
  const answer = await LIBRARIES[library].get(`${api.url()}/v1/pets`, { headers: { 'x-api-key': secret } }).json();
  expect(answer).toMatchObject({ url: '/pets' });
  expect(countStatuses(await allRecords(api, `workspace_id=${workspaceId}`))).toEqual({ 200: 2, 429: 1 });
});
