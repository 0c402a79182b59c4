import { expect, expectAccessible, test } from './support/fixtures';

test('a member of two workspaces switches between them, also on a phone', async ({ api, page, signIn }) => {
  const first = await api.must('POST', '/workspaces', { name: 'First workspace' });
  const second = await api.must('POST', '/workspaces', { name: 'Second workspace' });
  const email = await signIn('owner', first.id);
  await api.must('POST', '/sign-in-links', { email, role: 'viewer', workspace_id: second.id });
  await page.goto(`/w/${first.id}`);

  await page.getByRole('button', { name: 'switch workspace' }).click();
  await page.getByRole('menuitem', { name: 'Second workspace' }).click();
  await expect(page).toHaveURL(`/w/${second.id}`);
  await expect(page.getByText('Ask an owner or a developer')).toBeVisible();
  await expectAccessible(page);

  await page.setViewportSize({ width: 390, height: 844 });
  const menu = page.getByRole('button', { name: 'Menu', exact: true });
  await menu.click();
  await page.getByRole('button', { name: 'switch workspace' }).click();
  await page.getByRole('menuitem', { name: 'First workspace' }).click();
  await expect(page).toHaveURL(`/w/${first.id}`);
  await menu.click();
  await page.getByRole('link', { name: 'Members' }).click();
  await expect(page.getByRole('heading', { name: 'Members', level: 1 })).toBeVisible();
  await expect(page.getByRole('dialog')).toHaveCount(0);
});

test('the first Tab skips the sidebar', async ({ api, page, signIn }) => {
  const { workspaceId } = await api.customer();
  await signIn('owner', workspaceId);
  await page.goto(`/w/${workspaceId}`);
  await page.keyboard.press('Tab');
  await expect(page.getByRole('link', { name: 'Skip to content' })).toBeFocused();
  await page.keyboard.press('Enter');
  await page.keyboard.press('Tab');
  await expect(page.getByRole('main').locator(':focus')).toHaveCount(1);
});
