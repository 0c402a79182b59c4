import { createServer } from 'node:http';
import type { Page } from '@playwright/test';
import { listen } from '../test/support/ports';
import { expect, expectAccessible, test } from './support/fixtures';

const mock = createServer((request, response) =>
  response.end(`${request.url} ${request.headers['x-token'] ?? 'without a token'}`),
);
let url: string;
test.beforeAll(async () => void (url = `http://127.0.0.1:${await listen(mock)}`));
test.afterAll(() => mock.close().closeAllConnections());

const FILE = 'openapi: 3.0.3\npaths:\n  /tides/{port}:\n    get: {summary: Tide table}\n';

const upload = (page: Page, text: string) =>
  page.getByLabel('OpenAPI file').setInputFiles({ name: 'api.yaml', mimeType: 'text/yaml', buffer: Buffer.from(text) });

const press = (page: Page, name: string) => page.getByRole('button', { name, exact: true }).click();

async function startAdding(page: Page, name: string) {
  await page.goto('/admin/upstreams');
  await press(page, 'Add upstream');
  await page.getByLabel('Name', { exact: true }).fill(name);
  await page.getByLabel('URL').fill(url);
}

test('an operator meters an API from its file, edits a cost, uploads again and deletes it', async ({
  page,
  api,
  signIn,
}) => {
  await signIn('operator');
  await startAdding(page, 'tides');
  await page.getByLabel('Secret headers').fill('X-Token: CANARY');
  await upload(page, 'paths: [');
  await press(page, 'Add');
  await expect(page.getByRole('dialog').getByRole('alert')).toContainText('neither JSON nor YAML');
  await upload(page, `${FILE}# ${'x'.repeat(2_000_000)}`);
  await press(page, 'Add');
  await expect(page.getByRole('heading', { name: 'tides', level: 1 })).toBeVisible();
  await expect(page.getByText('Reachable', { exact: true })).toBeVisible();
  await expectAccessible(page);

  await press(page, 'Edit GET /v1/tides/{port}');
  await page.getByLabel('Cost').fill('40');
  await press(page, 'Save');
  await expect(page.getByRole('row', { name: /Tide table/ })).toContainText('40');
  await press(page, 'Upload a new file');
  await upload(page, `${FILE}  /moon:\n    get: {summary: Moon phase}\n`);
  await press(page, 'Replace');
  await expect(page.getByRole('row', { name: /Moon phase/ })).toBeVisible();
  await page.getByLabel('Prefix').fill('sea');
  await press(page, 'Save settings');
  await expect(page.getByRole('row', { name: /Tide table/ })).toContainText('/v1/sea/tides/{port}');
  await page.reload();
  expect(await page.content()).not.toContain('CANARY');

  const { secret } = await api.customer();
  const answer = await api.call('/v1/sea/tides/7', secret);
  expect([answer.text, answer.headers.get('x-ratelimit-remaining')]).toEqual(['/tides/7 CANARY', '2960']);

  await press(page, 'Delete');
  await press(page, 'Delete upstream');
  await expect(page).toHaveURL('/admin/upstreams');
  expect((await api.call('/v1/sea/tides/7', secret)).status).toBe(404);
});

test('with no file the operations are listed by hand, and a clash is explained', async ({ page, api, signIn }) => {
  await signIn('operator');
  await startAdding(page, 'buoys');
  await page.getByLabel('List them by hand').check();
  const operations = page.getByRole('textbox', { name: 'Operations' });
  await operations.fill('GET /usage');
  await press(page, 'Add');
  await expect(page.getByRole('dialog').getByRole('alert')).toContainText('GET /v1/usage is built in');
  await operations.fill('GET /buoys/{id}\npost /buoys scope=buoys:write cost=5');
  await press(page, 'Add');
  await press(page, 'Edit the list');
  await expect(operations).toHaveValue('GET /buoys/{id}\nPOST /buoys scope=buoys:write cost=5');
  await page.goto('/admin/upstreams');
  await expect(page.getByRole('row', { name: /buoys/ })).toContainText('Reachable');
  await expectAccessible(page);
  await api.must('DELETE', '/upstreams/buoys');
});
