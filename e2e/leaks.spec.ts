import { expect, test } from './support/fixtures';

const CARD = '4242424242424242';

test('a planted secret is on no page and in no export, and the harmless field beside it is', async ({
  api,
  page,
  signIn,
}) => {
  const { workspaceId, secret } = await api.customer();
  const query = `keyword=readable&password=CANARY&api_key=${secret}&note=${CARD}`;
  const answer = await api.call(`/v1/people/CANARY@example.com?${query}`, secret, {
    method: 'POST',
    headers: {
      authorization: 'Bearer CANARY-1',
      cookie: 'session=CANARY',
      referer: `https://app.example.com/?next=${secret}&token=CANARY`,
      'user-agent': 'probe/1 (CANARY@example.com)',
      'x-correlation-id': `job ${secret}`,
      'content-type': 'application/json',
    },
    body: JSON.stringify({ a: { b: [{ c: { Password: 'CANARY' } }] }, paid_with: CARD }),
  });
  const id = answer.headers.get('x-request-id')!;
  const log = `/w/${workspaceId}/requests`;

  /** The response holds the data that the page is built from too, which may be more than it shows. */
  async function expectClean(path: string, shown: string): Promise<void> {
    const text = await (await page.request.get(path)).text();
    expect(text, path).toContain(shown);
    for (const trace of ['CANARY', CARD, secret.slice(8, -4)]) expect(text, path).not.toContain(trace);
  }

  for (const role of ['developer', 'support'] as const) {
    await signIn(role, role === 'developer' ? workspaceId : undefined);
    await expectClean(log, id);
    for (const path of [`${log}?open=${id}`, `${log}/${id}`, `${log}/export`]) await expectClean(path, 'readable');
  }
  await expectClean(`/support?q=${id}`, id);
  await expectClean(`/support/requests/${id}`, 'readable');
});
