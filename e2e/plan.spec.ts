import { expect, expectAccessible, test } from './support/fixtures';

test('an owner reads their terms and use, and asks for a larger plan', async ({ page, api, signIn }) => {
  const { workspaceId, secret } = await api.customer({
    limits: [{ scope: 'workspace', window: 'utc_day', limit: 5000 }],
  });
  await api.must('POST', `/workspaces/${workspaceId}/boosts`, { window: 'utc_day', amount: 250, reason: 'Launch day' });
  await api.must('PUT', '/plans/private-deal', { name: 'Private deal', limits: [], listed: false });
  await api.call('/v1/usage', secret);
  await signIn('owner', workspaceId);
  await page.goto(`/w/${workspaceId}/plan`);
  await expect(page.getByRole('meter', { name: 'Daily limit' })).toHaveAttribute('aria-valuemax', '5250');
  await expect(page.getByRole('table', { name: 'Custom limits and boosts' })).toContainText('Launch day');
  await expect(page.getByText('Private deal')).toHaveCount(0);
  await expectAccessible(page);

  const csv = await page.request.get((await page.getByRole('link', { name: 'Download CSV' }).getAttribute('href'))!);
  expect(await csv.text()).toContain(new Date().toISOString().slice(0, 7));

  await page.getByRole('button', { name: 'Request Pro' }).click();
  await page.getByRole('button', { name: 'Send' }).click();
  await page.waitForURL(/\/messages\/thr_/);
  const { data } = await api.must('GET', `/workspaces/${workspaceId}/threads`);
  expect(data).toMatchObject([{ kind: 'upgrade', status: 'open', details: { plan: 'pro' } }]);
  expect((await api.must('GET', `/workspaces/${workspaceId}`)).plan).toBe('free-beta');
});
