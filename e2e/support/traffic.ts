import type { Client } from '../../test/support/client';

/** A workspace whose seven requests are three served, one unknown path, two refused for quota and one from a sandbox key. */
export async function workspaceWithTraffic(api: Client) {
  const customer = await api.customer({ limits: [{ scope: 'workspace', window: 'utc_day', limit: 3 }] });
  const sandbox = await api.must('POST', `/workspaces/${customer.workspaceId}/keys`, { name: '=1+1', mode: 'sandbox' });
  const call = async (path: string, secret = customer.secret, headers = {}) =>
    (await api.call(path, secret, { headers })).headers.get('x-request-id')!;
  const ids = {
    sandbox: await call('/v1/countries', sandbox.secret),
    first: await call('/v1/games?country=GB&password=CANARY', customer.secret, { 'x-correlation-id': 'order-17' }),
    second: await call('/v1/games'),
    third: await call('/v1/countries'),
    unknown: await call('/v1/nothing-here'),
    refused: await call('/v1/games'),
    last: await call('/v1/games'),
  };
  return { ...customer, ids, home: `/w/${customer.workspaceId}` };
}
