import { expect, test } from '@playwright/test';
import { makeFixtures, PRIVATE, unique } from '../test/roles/fixtures';
import { MANAGEMENT_CALLS } from '../test/roles/management-table';
import { type Answer, sendAction, type Sender, sendHandler, sendManagementCall, sendPage } from '../test/roles/send';
import { ACTIONS, type Caller, CALLERS, HANDLERS, PAGES } from '../test/roles/table';
import { ADMIN_TOKEN } from '../test/support/client';
import { startSmtpSink } from '../test/support/smtp-sink';
import { startTallygate } from './support/tallygate';

const ROWS = (
  [
    [PAGES, sendPage],
    [HANDLERS, sendHandler],
    [MANAGEMENT_CALLS, sendManagementCall],
    [ACTIONS, sendAction],
  ] as const
).flatMap(([table, send]) => Object.entries(table).map(([target, allowed]) => ({ target, allowed, send })));

type Row = (typeof ROWS)[number];

// The operator's walk changes settings, so the walks have a server of their own.
let server: Awaited<ReturnType<typeof startTallygate>>;
let mail: Awaited<ReturnType<typeof startSmtpSink>>;
const fixturesOf = new Map<Caller, Sender['fixtures']>();

test.beforeAll(async () => {
  mail = await startSmtpSink();
  server = await startTallygate({ SMTP_URL: mail.url, MAIL_FROM: 'api@example.com' });
  await server.must('PATCH', '/settings', { sign_up_open: true });
  await Promise.all(CALLERS.map(async (caller) => fixturesOf.set(caller, await makeFixtures(server))));
});

test.afterAll(() => Promise.all([server.stop(), mail.stop()]));

async function credentialsOf(caller: Caller, workspace_id: string): Promise<Record<string, string>> {
  if (caller === 'nobody') return {};
  if (caller === 'token') return { authorization: `Bearer ${ADMIN_TOKEN}` };
  if (caller === 'links-token') {
    const { secret } = await server.must('POST', '/tokens', { name: 'Site', links_only: true });
    return { authorization: `Bearer ${secret}` };
  }
  const person = {
    email: `${unique(caller)}@example.com`,
    role: caller === 'outsider' ? 'owner' : caller,
    workspace_id,
  };
  const { headers } = await fetch((await server.must('POST', '/sign-in-links', person)).url, { redirect: 'manual' });
  return { cookie: headers.getSetCookie()[0]!.split(';')[0]! };
}

function outcomeOf({ status, location, text }: Answer) {
  if (location === '/sign-in' || location.startsWith('/sign-in?next=')) return 'sign-in';
  if (status >= 500 || status === 403 || text.includes('Reload the page to see whether'))
    return `failed with ${status}`;
  return status === 401 || status === 404 ? status : 'let in';
}

function refusalFor({ headers }: Sender, { send }: Row) {
  if (send === sendManagementCall) return headers.authorization ? 404 : 401;
  return headers.cookie ? 404 : 'sign-in';
}

for (const caller of CALLERS) {
  test(`every page, export, management call and action, as ${caller}`, async () => {
    const fixtures = fixturesOf.get(caller)!;
    const home = caller === 'outsider' ? (await server.customer()).workspaceId : fixtures.workspace;
    const sender = { url: server.url(), headers: await credentialsOf(caller, home), fixtures };
    const lastAct = async () => (await server.must('GET', '/audit?limit=1')).data;
    const wrong: string[] = [];

    async function check(from: Sender, row: Row, expected: ReturnType<typeof outcomeOf>) {
      const answer = await row.send(from, row.target);
      if (outcomeOf(answer) !== expected) wrong.push(`${row.target}: ${outcomeOf(answer)}, not ${expected}`);
      // Members may see their own workspace's name around a refusal.
      const stranger = !PAGES['/w/[workspace]']!.includes(caller);
      if (expected !== 'let in' && stranger && answer.text.includes(PRIVATE)) wrong.push(`${row.target}: leaks`);
    }

    const before = await lastAct();
    for (const row of ROWS.filter(({ allowed }) => !allowed.includes(caller))) {
      await check(sender, row, refusalFor(sender, row));
      if (caller === 'outsider' && /\bworkspace\b.*(\[\w+\]|member\b[,)]|invitation\))/.test(row.target)) {
        // Another workspace's record under the outsider's own workspace.
        await check({ ...sender, fixtures: { ...fixtures, workspace: home } }, row, refusalFor(sender, row));
      }
    }
    expect(await lastAct(), 'a refusal changes nothing').toEqual(before);

    for (const row of ROWS.filter(({ allowed }) => allowed.includes(caller))) await check(sender, row, 'let in');
    expect(wrong).toEqual([]);
  });
}
