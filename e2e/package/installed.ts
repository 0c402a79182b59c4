import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from '@playwright/test';
import { startTallygate } from '../support/tallygate';

let scratch: string;
test.beforeAll(() => void (scratch = mkdtempSync(join(tmpdir(), 'tallygate-package-'))));
test.afterAll(() => rmSync(scratch, { recursive: true, force: true }));

/** The tarball, or with `INSTALL_FROM=git` the last commit. */
function packageSource() {
  if (process.env.INSTALL_FROM === 'git') return `git+${pathToFileURL(process.cwd())}`;
  execFileSync('npm', ['pack', '--silent', '--pack-destination', scratch]);
  return join(
    scratch,
    readdirSync(scratch).find((name) => name.endsWith('.tgz'))!,
  );
}

const filesIn = (folder: string) =>
  readdirSync(folder, { recursive: true, encoding: 'utf8' }).map(
    (name) => `${name} ${statSync(join(folder, name)).mtimeMs}`,
  );

test('the installed command serves the prebuilt app, backs up, restores, and writes only to DATA_DIR', async ({
  page,
}) => {
  const cwd = join(scratch, 'empty');
  mkdirSync(cwd);
  execFileSync('npm', ['install', '--prefix', '.', '--no-audit', '--no-fund', packageSource()], { cwd });
  const installed = new Set(filesIn(cwd));
  const program = join(cwd, 'node_modules/.bin/tallygate');
  const run = (DATA_DIR: string, ...args: string[]) =>
    execFileSync(program, args, { cwd, encoding: 'utf8', env: { PATH: process.env.PATH, DATA_DIR } as never });
  const errors: string[] = [];
  page.on('pageerror', (error) => errors.push(String(error)));
  page.on('response', (answer) => void (answer.status() >= 400 && errors.push(answer.url())));

  const [archive, restored] = [join(scratch, 'demo.backup'), join(scratch, 'restored')];
  const demo = await startTallygate({}, { run: [program, 'demo'], cwd });
  const { secret } = await demo.customer();
  const { status } = await demo.call('/v1/results/latest', secret);
  await demo.stop();
  expect(status).toBe(200);

  const first = await startTallygate({}, { run: [program, 'start'], cwd });
  const customer = await first.customer();
  const openapi = 'openapi: 3.1.0\ninfo: {title: Pets, version: "1"}\npaths: {/pets: {get: {}}}';
  await first.must('PUT', '/upstreams/pets', { url: 'http://127.0.0.1:9', openapi });
  const requestId = (await first.call('/v1/usage', customer.secret)).headers.get('x-request-id')!;
  run(first.dataDir, 'backup', archive);
  expect(await first.stop()).toBe(0);

  run(restored, 'restore', archive);
  const second = await startTallygate({ DATA_DIR: restored }, { run: [program, 'start'], cwd });
  try {
    const { url } = await second.must('POST', '/sign-in-links', { email: 'operator@example.com', role: 'operator' });
    await page.goto(url);
    for (const [path, text] of [
      ['/admin/upstreams', 'pets'],
      ['/docs/reference', '/v1/pets'],
      [`/w/${customer.workspaceId}`, 'Test workspace'],
      [`/w/${customer.workspaceId}/requests/${requestId}`, requestId],
    ] as const) {
      await page.goto(second.url() + path);
      await expect(page.getByText(text).filter({ visible: true }).first()).toBeVisible();
    }
  } finally {
    await second.stop();
  }
  expect(errors).toEqual([]);
  expect(filesIn(cwd).filter((file) => !installed.has(file))).toEqual([]);
});
