import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import type { Page } from '@playwright/test';
import { authenticatorCode } from '../test/support/authenticator';
import { linkIn } from '../test/support/smtp-sink';
import { expect, expectAccessible, test } from './support/fixtures';
import { startTallygate } from './support/tallygate';

const PASSWORD = 'a long password';

const address = (name: string) => `${name}-${randomBytes(4).toString('hex')}@example.com`;
const press = (page: Page, name: string) => page.getByRole('button', { name, exact: true }).last().click();

async function submit(page: Page, fields: Record<string, string>, button: string) {
  await expect(page.getByRole('button', { name: button, exact: true }).last()).toBeEnabled();
  for (const [label, value] of Object.entries(fields)) await page.getByLabel(label, { exact: true }).fill(value);
  await press(page, button);
}

test('the printed link makes the first operator, who can get back in from the command line', async ({ page }) => {
  const server = await startTallygate();
  try {
    const link = /http\S+\/setup\/\w+/.exec(server.output())![0];
    await page.goto(link);
    await expectAccessible(page);
    await submit(
      page,
      { 'Your name': 'Operator', 'E-mail': 'operator@example.com', Password: PASSWORD },
      'Create operator',
    );
    await expect(page).toHaveURL(`${server.url()}/admin`);
    await page.goto(link);
    await expect(page.getByRole('heading')).toHaveText('This link no longer works');

    const localhost = server.url().replace('127.0.0.1', 'localhost');
    await page.goto(`${localhost}/admin/audit?q=staff`);
    await expectAccessible(page);
    await submit(page, { 'E-mail': 'operator@example.com', Password: 'not the password' }, 'Sign in');
    await expect(page.getByText('The e-mail address or the password is not right.')).toBeVisible();
    await submit(page, { Password: PASSWORD }, 'Sign in');
    await expect(page).toHaveURL(`${localhost}/admin/audit?q=staff`);
    await expect(page.getByText('added operator@example.com to the staff as operator')).toBeVisible();
    await expectAccessible(page);
    await page.getByRole('button', { name: /account menu/ }).click();
    await page.getByRole('menuitem', { name: 'Sign out' }).click();
    await expect(page).toHaveURL(`${localhost}/sign-in`);

    await page.context().clearCookies();
    const env = { ...process.env, DATABASE_URL: '', ...server.location };
    // On PostgreSQL the command asks no running server, so it takes the port from its settings.
    if (env.DATABASE_URL) Object.assign(env, { PORT: new URL(server.url()).port });
    const command = ['scripts/launch.mjs', 'sign-in-link', 'operator@example.com'];
    await page.goto(execFileSync(process.execPath, command, { env, encoding: 'utf8' }).trim());
    await expect(page).toHaveURL(`${server.url()}/admin`);
  } finally {
    await server.stop();
  }
});

test('a sign-in link sets the cookie once, and a link checker does not spend it', async ({ api }) => {
  const { workspaceId } = await api.customer();
  const { url } = await api.must('POST', '/sign-in-links', {
    email: address('a'),
    role: 'viewer',
    workspace_id: workspaceId,
  });
  const open = async (method: string) => {
    const { headers } = await fetch(url, { method, redirect: 'manual' });
    return [headers.getSetCookie().length, headers.get('location')];
  };
  expect([await open('HEAD'), await open('GET'), await open('GET')]).toEqual([
    [0, null],
    [1, `/w/${workspaceId}`],
    [0, '/sign-in?link=spent'],
  ]);
});

test('an invited member loses access as soon as they are removed', async ({ api, browser, mail, page, signIn }) => {
  const { workspaceId } = await api.customer();
  const email = address('invitee');
  await signIn('owner', workspaceId);
  await page.goto(`/w/${workspaceId}/members`);
  await press(page, 'Invite member');
  await submit(page, { 'E-mail': email }, 'Invite');
  await press(page, 'Done');
  await expect(page.getByRole('table', { name: 'Open invitations' })).toContainText(email);
  await expectAccessible(page);

  const guest = await (await browser.newContext()).newPage();
  await guest.goto(linkIn(await mail.waitFor(email, /^Join/)));
  await expectAccessible(guest);
  await submit(guest, { 'Your name': 'Invitee', Password: PASSWORD }, 'Accept invitation');
  await expect(guest).toHaveURL(`${api.url()}/w/${workspaceId}`);

  await page.reload();
  await press(page, `Change role of ${email}`);
  await page.getByLabel('Viewer').check();
  await press(page, 'Save');
  await expect(page.getByRole('row', { name: email })).toContainText('Viewer');
  await press(page, `Remove ${email}`);
  await press(page, 'Remove');
  await expect(page.getByText(email)).toHaveCount(0);
  expect((await guest.reload())?.status()).toBe(404);
  await guest.context().close();

  await press(page, 'Leave workspace');
  await press(page, 'Leave');
  await expect(page.getByText('A workspace needs an owner.')).toBeVisible();
  await page.goto(`/w/${workspaceId}/activity`);
  await submit(page, { 'Search the entries': 'removed' }, 'Search');
  await expect(page.getByRole('row')).toHaveText([/What happened/, new RegExp(`removed ${email}`)]);
  await expectAccessible(page);
});

test('someone signs up, turns on two-factor and resets their password', async ({ api, mail, page }) => {
  const email = address('newcomer');
  const signUp = page.getByRole('link', { name: 'Sign up for a key' });
  await page.goto('/docs');
  await expect(signUp).toHaveCount(0);
  await api.must('PATCH', '/settings', { sign_up_open: true });
  try {
    await page.reload();
    await signUp.click();
    await expect(page).toHaveURL(/\/sign-up$/);
    await submit(page, { 'E-mail': email }, 'Send the link');
    await page.goto(linkIn(await mail.waitFor(email, /^Finish/)));
    await submit(
      page,
      { 'Your name': 'Newcomer', 'Workspace name': 'Signed up', Password: PASSWORD },
      'Create account',
    );
    await expect(page).toHaveURL(/\/w\/ws_/);
  } finally {
    await api.must('PATCH', '/settings', { sign_up_open: false });
  }

  await page.goto('/account');
  await submit(page, { 'Your password': PASSWORD }, 'Set up two-factor');
  const key = await page.getByText(/^[A-Z2-7]{32,}$/).innerText();
  await expectAccessible(page);
  await submit(page, { Code: authenticatorCode(key) }, 'Turn on two-factor');
  await expect(page.getByRole('heading', { name: 'Two-factor On' })).toBeVisible();

  await page.context().clearCookies();
  await page.goto('/reset-password');
  await submit(page, { 'E-mail': email }, 'Send the link');
  await page.goto(linkIn(await mail.waitFor(email, /^Reset/)));
  await submit(page, { Password: 'another password' }, 'Save and sign in');
  await expect(page).toHaveURL(/\/sign-in\/two-factor/);
  await submit(page, { Code: authenticatorCode(key) }, 'Continue');
  await expect(page).toHaveURL(/\/w\/ws_/);
});

test('an operator adds staff, makes and revokes a token, and signs out another device', async ({
  api,
  mail,
  page,
  signIn,
}) => {
  const [operator, email] = [await signIn('operator'), address('staff')];
  await page.goto('/admin/tokens');
  await press(page, 'Create token');
  await submit(page, { Name: email }, 'Create');
  const headers = { authorization: `Bearer ${await page.getByLabel('Admin token', { exact: true }).innerText()}` };
  await press(page, 'Done');
  await expectAccessible(page);
  expect((await api.call('/api/admin/plans', undefined, { headers })).status).toBe(200);
  await press(page, `Revoke ${email}`);
  await press(page, 'Revoke');
  await expect(page.getByRole('row', { name: email })).toContainText('Revoked');
  expect((await api.call('/api/admin/plans', undefined, { headers })).status).toBe(401);

  await fetch((await api.must('POST', '/sign-in-links', { email: operator, role: 'operator' })).url, {
    redirect: 'manual',
  });
  await page.goto('/account');
  await press(page, 'Sign out other devices');
  await expect(page.getByRole('table', { name: 'Devices' }).getByRole('row')).toHaveText([/Device/, /This device/]);

  await page.goto('/admin/staff');
  await expectAccessible(page);
  await press(page, 'Add staff');
  await submit(page, { 'E-mail': email }, 'Add');
  await page.goto(linkIn(await mail.waitFor(email, /staff/)));
  await submit(page, { 'Your name': 'Support', Password: PASSWORD }, 'Save and sign in');
  await expect(page).toHaveURL('/support');
});
