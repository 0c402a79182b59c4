import { expect, expectAccessible, test } from './support/fixtures';
import { startTallygate } from './support/tallygate';

test('a checklist leads a new operator to a first call, and the overview then warns of an untrusted proxy', async ({
  page,
}) => {
  const empty = await startTallygate();
  try {
    await page.goto(
      (await empty.must('POST', '/sign-in-links', { email: 'operator@example.com', role: 'operator' })).url,
    );
    await expect(page.getByText('0 of 6 done')).toBeVisible();
    await expect(page.getByRole('link', { name: 'Import draws or switch it off' })).toBeVisible();
    await expectAccessible(page);

    const ways = page.getByRole('listitem').filter({ hasText: 'Give it something to serve' });
    await expect(ways).toContainText(/gateway.*SDK.*feed/);
    for (const [link, heading] of [
      ['Add an upstream', 'Upstreams'],
      ['Create a meter token', 'Tokens'],
      ['Import draws', 'Feed'],
    ] as const) {
      await ways.getByRole('link', { name: link }).click();
      await expect(page.getByRole('heading', { level: 1, name: heading })).toBeVisible();
      await page.goBack();
    }

    const { secret } = await empty.customer();
    await page.reload();
    await expect(page.getByText('2 of 6 done')).toBeVisible();
    await page.getByRole('link', { name: 'Open its dashboard' }).click();
    await expect(page.getByText(`curl '${empty.url()}/v1/usage'`)).toBeVisible();
    await page.goto(`${empty.url()}/admin`);

    for (let calls = 0; calls < 20; calls++)
      await empty.call('/v1/usage', secret, { headers: { 'x-forwarded-for': '203.0.113.7' } });
    await page.reload();
    await expect(page.getByText('of 6 done')).toBeHidden();
    await expect(page.getByRole('table', { name: 'Top consumers' })).toContainText('Test workspace');
    await expect(page.getByText('A proxy may be hiding')).toBeVisible();
    await expectAccessible(page);
  } finally {
    await empty.stop();
  }
});
