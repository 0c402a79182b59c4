import type { Page } from '@playwright/test';
import { parse } from 'csv-parse/sync';
import { expect, expectAccessible, test as base } from './support/fixtures';
import { workspaceWithTraffic } from './support/traffic';

const test = base.extend<{ customer: Awaited<ReturnType<typeof workspaceWithTraffic>> }>({
  async customer({ api, page, signIn }, provide) {
    const customer = await workspaceWithTraffic(api);
    await signIn('developer', customer.workspaceId);
    await page.goto(`${customer.home}/requests`);
    await expect(page.getByRole('button', { name: 'Filter' })).toBeEnabled();
    await provide(customer);
  },
});

const rows = (page: Page) => page.getByRole('table', { name: 'Requests', exact: true }).locator('tbody tr');

test('facets, chips and the filter form keep the URL true, and Back works', async ({ api, page, customer }) => {
  const statuses = page.getByRole('list', { name: 'Status' });
  await expect(rows(page)).toHaveCount(7);
  await statuses.getByRole('link', { name: '429 2' }).click();
  await expect(page).toHaveURL(/status=429/);
  await expect(rows(page)).toHaveCount(2);
  await expect(statuses.getByRole('link', { name: '200 4' })).toBeVisible();

  await page.keyboard.press('f');
  await page.getByRole('textbox', { name: 'Status' }).fill('4xx');
  await page.getByRole('textbox', { name: 'IP address' }).fill('127.0.0.0/8');
  await page.keyboard.press('Enter');
  await expect(rows(page)).toHaveCount(3);
  const { data } = await api.must('GET', `/requests${new URL(page.url()).search}&workspace_id=${customer.workspaceId}`);
  expect(
    await rows(page)
      .getByRole('link')
      .evaluateAll((links) => links.map(({ id }) => id)),
  ).toEqual(data.map(({ id }: { id: string }) => id));

  await page.getByRole('link', { name: 'Remove the filter Status' }).click();
  await expect(rows(page)).toHaveCount(7);
  await page.goBack();
  await expect(rows(page)).toHaveCount(3);
});

test('groups sort and drill down', async ({ api, page, customer }) => {
  await page.getByRole('navigation', { name: 'Group by' }).getByRole('link', { name: 'By endpoint' }).click();
  const groups = page.getByRole('table', { name: 'Requests by endpoint' });
  await expect(groups.getByRole('link').first()).toHaveText('/v1/games');
  await groups.getByRole('button', { name: 'p95' }).click();
  await expect(groups.getByRole('columnheader', { name: 'p95' })).toHaveAttribute('aria-sort', 'descending');
  const slowest = (await api.must('GET', `/workspaces/${customer.workspaceId}/usage${new URL(page.url()).search}`))
    .data;
  const latencies = slowest.map(({ p95_ms }: { p95_ms: number }) => p95_ms);
  expect(latencies).toEqual(latencies.toSorted((a: number, b: number) => b - a));
  await groups.getByRole('button', { name: 'Errors' }).click();
  await expect(groups.getByRole('link').first()).toHaveText('(unmatched)');
  await groups.getByRole('link').first().click();
  await expect(rows(page)).toHaveText([new RegExp(customer.ids.unknown)]);
});

test('dragging across the histogram sets the range', async ({ page, customer }) => {
  const plot = (await page.getByRole('application', { name: 'Requests by day' }).boundingBox())!;
  await page.mouse.move(plot.x + plot.width * 0.8, plot.y + 40);
  await page.mouse.down();
  await page.mouse.move(plot.x + plot.width - 2, plot.y + 40, { steps: 4 });
  await page.mouse.up();
  await expect(page).toHaveURL(/from=.+T00%3A00.+&to=.+T23%3A59/);
  await expect(rows(page).first()).toContainText(customer.ids.last);
});

test('the panel explains a refusal, and follows j, k and Escape', async ({
  page,
  context,
  customer: { ids, home, secret },
}) => {
  await context.grantPermissions(['clipboard-read', 'clipboard-write']);
  const panel = page.getByRole('dialog');
  await page.keyboard.press('j');
  await expect(panel).toContainText(ids.last);
  await page.keyboard.press('j');
  await expect(page).toHaveURL(new RegExp(`open=${ids.refused}`));

  // Not a reload: while the router catches up with two quick keys, the address is for a moment that of the first.
  await page.goto(`${home}/requests?open=${ids.refused}`);
  await expect(panel).toContainText('Nothing was left of the workspace’s limit of 3 requests a UTC day.');
  await expect(panel).toContainText(/It would have passed from .+, 00:00:00 UTC/);
  await expect(panel).toContainText('x-ratelimit-remaining: 0');
  await expect(panel.getByRole('link', { name: 'Ask support about this' })).toHaveAttribute(
    'href',
    `${home}/messages/new?request=${ids.refused}`,
  );
  await panel.getByRole('button', { name: 'Copy as curl' }).click();
  await expect(panel.getByRole('button', { name: 'Copied' })).toBeVisible();
  const command = await page.evaluate(() => navigator.clipboard.readText());
  expect(command).toContain('/v1/games');
  expect(command).not.toContain(secret);
  await expectAccessible(page);

  await page.keyboard.press('k');
  await expect(panel).toContainText(ids.last);
  await page.keyboard.press('Escape');
  await expect(page.getByRole('link', { name: ids.last })).toBeFocused();
  await expect(page).toHaveURL(`${home}/requests`);

  // After keys less than 50 ms apart, the address is written late, which would cancel a link followed before then.
  await page.keyboard.press('Enter');
  await expect(page).toHaveURL(`${home}/requests?open=${ids.last}`);
  await panel.getByRole('link', { name: 'What used it up?' }).click();
  await expect(page.getByRole('link', { name: 'Test key 3' })).toBeVisible();
});

test('a request is found by either ID, redacted, and any field becomes a filter', async ({
  page,
  customer: { ids, home, secret },
}) => {
  const search = page.getByRole('searchbox', { name: 'Request or correlation ID' });
  await search.fill(secret);
  await search.press('Enter');
  await expect(page.getByText('That is a key.')).toBeVisible();
  await search.fill('order-17');
  await search.press('Enter');
  await expect(rows(page)).toHaveText([new RegExp(ids.first)]);

  await search.blur();
  await page.keyboard.press('/');
  await page.getByRole('textbox', { name: 'Request ID' }).fill(`{"request_id": "${ids.first.toLowerCase()}"}`);
  await page.keyboard.press('Enter');
  await expect(page).toHaveURL(`${home}/requests/${ids.first}`);
  await expect(page.getByText('password: [redacted]')).toBeVisible();
  expect(await page.content()).not.toContain('CANARY');

  await page.getByRole('link', { name: 'GB', exact: true }).click();
  await expect(page).toHaveURL(/param=country%3DGB/);
  await expect(rows(page)).toHaveCount(1);
});

test('an ID replaces a grouping, and one that is cut short is named', async ({ page, customer: { ids, home } }) => {
  await page.goto(`${home}/requests?group_by=status&sort=p95_ms`);
  await expect(page.getByRole('button', { name: 'Filter' })).toBeEnabled();
  const search = page.getByRole('searchbox', { name: 'Request or correlation ID' });
  await search.fill(ids.first.slice(0, -3));
  await search.press('Enter');
  await expect(page.getByText('That request ID is cut short')).toBeVisible();
  await search.fill(ids.first);
  await search.press('Enter');
  await expect(rows(page)).toHaveText([new RegExp(ids.first)]);
});

test('a small phone sorts by latency, fits a 429’s page, and comes back to the same list', async ({
  api,
  page,
  customer,
}) => {
  await page.setViewportSize({ width: 320, height: 640 });
  await page.goto(`${customer.home}/requests?status=429`);
  await expect(page.getByRole('button', { name: 'Filter' })).toBeEnabled();
  await page.getByRole('button', { name: 'Latency' }).click();
  await expect(page.getByRole('columnheader', { name: 'Latency' })).toHaveAttribute('aria-sort', 'descending');
  const [slowest] = (await api.must('GET', `/requests?workspace_id=${customer.workspaceId}&status=429&sort=latency_ms`))
    .data;
  await expect(rows(page).first()).toContainText(slowest.id);

  await page.goto((await page.getByRole('link', { name: slowest.id }).getAttribute('href'))!);
  await expect(page.getByRole('heading', { name: 'What used the window' })).toBeVisible();
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(320);
  await expect(page.getByRole('main').getByRole('link', { name: 'Requests', exact: true })).toHaveAttribute(
    'href',
    `${customer.home}/requests?status=429&sort=latency_ms`,
  );
});

test('the live tail shows new requests, and pauses while one is open', async ({ api, page, customer }) => {
  await page.getByRole('button', { name: 'Live tail' }).click();
  await expect(page).toHaveURL(/live=true/);
  await api.call('/v1/usage', customer.secret);
  await page.getByRole('table').getByRole('link', { name: '/v1/usage' }).click();
  await expect(page.getByRole('button', { name: 'Live tail (paused)' })).toBeAttached();
  await page.keyboard.press('Escape');
  await api.call('/v1/usage', customer.secret);
  await expect(rows(page)).toHaveCount(9);
});

test('older requests are a page away', async ({ api, page, customer }) => {
  await Promise.all(Array.from({ length: 50 }, () => api.call('/v1/usage', customer.secret)));
  await page.reload();
  await expect(rows(page)).toHaveCount(50);
  await page.getByRole('link', { name: 'Older' }).click();
  await expect(rows(page)).toHaveCount(7);
});

test('the export holds the filtered requests, as text', async ({ page, customer }) => {
  await page.getByRole('navigation', { name: 'Mode' }).getByRole('link', { name: 'Sandbox' }).click();
  await expect(rows(page)).toHaveCount(1);
  const file = await page.request.get((await page.getByRole('link', { name: 'Export CSV' }).getAttribute('href'))!);
  expect(parse(await file.body(), { columns: true, bom: true })).toMatchObject([
    { id: customer.ids.sandbox, key_name: "'=1+1" },
  ]);

  const refused = await page.request.get(`${customer.home}/requests/export?client_ip=nowhere`);
  expect([refused.status(), await refused.text()]).toEqual([400, expect.stringContaining('client_ip')]);
});

test('no match, past retention, a bad filter and another’s request each say what they are', async ({
  api,
  page,
  customer,
}) => {
  const other = await workspaceWithTraffic(api);
  const states = {
    '?status=500': 'No requests match',
    '?from=2020-01-01&to=2020-01-31': 'These requests are no longer kept',
    '?client_ip=nowhere': 'client_ip: must be an IP address or a CIDR range',
    '?endpoint=%00&key_id=constructor&group_by=x': 'A filter is not valid',
    [`?open=${other.ids.first}`]: 'is not in the log',
    [`/${other.ids.first}`]: 'No request of yours has this ID',
  };
  for (const [rest, text] of Object.entries(states)) {
    const response = await page.goto(`${customer.home}/requests${rest}`);
    expect(response?.status()).toBe(rest.startsWith('/') ? 404 : 200);
    await expect(page.getByText(text)).toBeVisible();
  }
});

test('a request that staff open in the panel shows in the activity, and no other does', async ({
  page,
  signIn,
  customer: { home, ids },
}) => {
  await signIn('support');
  await page.goto(`${home}/requests`);
  await expect(page.getByRole('button', { name: 'Filter' })).toBeEnabled();
  const audited = page.waitForResponse((response) => response.url().includes(`open=${ids.refused}`));
  await page.getByRole('link', { name: ids.refused }).click();
  await audited;
  await expect(async () => {
    await page.goto(`${home}/activity`);
    expect(await page.getByText(/looked at the request req_/).allTextContents()).toEqual([
      expect.stringContaining(ids.refused),
    ]);
  }).toPass();
});
