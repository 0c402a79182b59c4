import { unescape } from 'node:querystring';
import { basicPairOf } from '@/lib/metering/redaction/credential';
import { holdsOurKey } from '@/lib/metering/redaction/key-shapes';
import { remembering } from '@/lib/platform/process/remembering';
import { settings } from '@/lib/platform/settings/settings';
import { foldName, isSetByGateway } from '@/lib/gateway/upstreams/header-names';
import { splitQuery } from '@/lib/gateway/routing/key-places';
import { namedInConnection } from './connection-options';
import type { Forwarding } from './target';

const WITHHELD = new RegExp(
  `^(${[
    'host|proxy|x-api-key',
    // These would have the upstream run another operation than the one that was charged.
    'x-(http-)?method(-override)?|x-(original|rewrite)-(url|uri|method)|x-envoy-.*',
    // Only the gateway may say who is calling.
    '(x-)?(original-)?forwarded(-.*)?|(x-real|(x-|true-|x-cluster-|fastly-|fly-)?client|cf-connecting|x-originating)-ip',
  ].join('|')})$`,
);

const isAlwaysWithheld = remembering((name) => isSetByGateway(name) || WITHHELD.test(name));

const DASHBOARD_COOKIE = /^\s*(__secure-|__host-)?tallygate/i;

/** An imported key may be so short that harmless values hold it by chance. */
const DISTINCT_KEY_LENGTH = 12;

/** Whether a caller's header of this folded name never reaches an upstream. */
export function isWithheld(name: string): boolean {
  const { key_header } = settings();
  // Authorization may hold the token of the caller's own user, so its value decides.
  const isKeyHeader = key_header !== null && name === foldName(key_header) && name !== 'authorization';
  return isAlwaysWithheld(name) || isKeyHeader;
}

function holdsKey(name: string, value: string, credential: string): boolean {
  const isDistinct = credential.length >= DISTINCT_KEY_LENGTH || name === 'authorization';
  const holds = (text: string): boolean => holdsOurKey(text) || (isDistinct && text.includes(credential));
  if (holds(value) || (value.includes('%') && holds(unescape(value)))) return true;
  if (name === 'referer') return splitQuery(value.slice(value.indexOf('?') + 1)).keyPairs.length > 0;
  return name === 'authorization' && holds(basicPairOf(value) ?? '');
}

/** What the upstream gets (name, value, …): ours, its configured headers, and the caller's end-to-end ones. */
export function requestHeaders(
  { call, target, publicOrigin, strippedPrefix }: Forwarding,
  configured: string[],
): string[] {
  const { incoming, credential, externalId } = call;
  const { configuredNames } = target;
  // prettier-ignore
  const headers = [
    'x-request-id', call.requestId,
    'x-forwarded-for', call.clientAddress,
    'x-tallygate-workspace-id', call.workspaceId,
    'x-tallygate-key-id', call.keyId,
    'x-tallygate-plan', call.plan,
    ...configured,
  ];
  if (externalId !== null) headers.push('x-tallygate-external-id', encodeURIComponent(externalId));
  const colon = publicOrigin.indexOf(':');
  if (!target.ownNames.has('x-forwarded-proto')) headers.push('x-forwarded-proto', publicOrigin.slice(0, colon));
  if (!target.ownNames.has('x-forwarded-host')) headers.push('x-forwarded-host', publicOrigin.slice(colon + 3));
  if (!target.ownNames.has('x-forwarded-prefix')) headers.push('x-forwarded-prefix', strippedPrefix);

  const hopByHop = namedInConnection(incoming.headers.connection);
  const raw = incoming.rawHeaders;
  for (let at = 0; at < raw.length; at += 2) {
    const [given, value] = [raw[at], raw[at + 1]] as [string, string];
    const name = foldName(given);
    if (isWithheld(name) || configuredNames.has(name) || hopByHop.includes(name)) continue;
    if (name === 'cookie') {
      const kept = value.split(';').filter((pair) => !DASHBOARD_COOKIE.test(pair) && !holdsKey(name, pair, credential));
      if (kept.length > 0) headers.push(given, kept.join(';').trim());
    } else if (!holdsKey(name, value, credential)) headers.push(given, value);
  }
  return headers;
}
