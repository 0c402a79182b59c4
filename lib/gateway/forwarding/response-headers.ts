import type { IncomingHttpHeaders } from 'node:http';
import { RATE_LIMIT_HEADERS } from '@/lib/metering/limits/headers';
import { varyByKey } from '@/lib/gateway/routing/key-places';
import { foldName, HOP_BY_HOP } from '@/lib/gateway/upstreams/header-names';
import { remembering } from '@/lib/platform/process/remembering';
import { namedInConnection } from './connection-options';
import { publicLink, publicLinks } from './links';
import type { Forwarding } from './target';

export type UpstreamHeaders = Record<string, string | string[] | undefined>;

const DROPPED = new RegExp(
  `^(${[
    ...HOP_BY_HOP,
    // Ours take their place. We send no Retry-After with an upstream's response.
    ...RATE_LIMIT_HEADERS.filter((name) => name !== 'Retry-After').map(foldName),
    'content-length|cache-control|x-content-type-options|content-security-policy(-report-only)?',
    'access-control-.*|(x-)?(request|correlation)-id|x-tallygate-.*',
    // These act on the whole origin, which the dashboard shares.
    'set-cookie2?|set-login|clear-site-data|strict-transport-security|public-key-pins(-report-only)?|expect-ct|alt-svc',
    'nel|report-to|reporting-endpoints|service-worker-allowed|origin-agent-cluster|(accept|critical)-ch',
    // These would have a CDN or proxy in front of us cache the response, or serve something else.
    'cdn-.*|.*-cache-control|surrogate-.*|edge-control|x-accel-(expires|redirect)|x-sendfile',
  ].join('|')})$`,
);

const PRIVATE_DIRECTIVE = /^(max-age=\d+|no-cache|must-revalidate|no-transform|immutable)$/;

/** Whether an upstream's header of this folded name never reaches the caller. */
export const isDropped = remembering((name) => DROPPED.test(name));

const isBrowser = (sent: IncomingHttpHeaders): boolean =>
  sent['sec-fetch-site'] !== undefined || sent['user-agent']?.startsWith('Mozilla/') === true;

/** Keeps what the upstream tells the caller's own cache, and shuts shared caches out. */
function cacheControl(given: UpstreamHeaders, sent: IncomingHttpHeaders): string {
  // Chromium offers one key's ETag in another key's request, whatever Vary says. An upstream whose ETags are versions
  // would answer 304, and the browser would hand over the first key's body.
  if (given.etag !== undefined && isBrowser(sent)) return 'no-store';
  if (!given['cache-control']) return 'private';
  const directives = String(given['cache-control'])
    .toLowerCase()
    .split(/\s*,\s*/);
  if (directives.includes('no-store')) return 'no-store';
  return ['private', ...directives.filter((directive) => PRIVATE_DIRECTIVE.test(directive))].join(', ');
}

function publicValue(name: string, value: string, status: number, forwarding: Forwarding): string {
  if (name === 'link') return publicLinks(value, forwarding);
  if (name === 'location') return publicLink(value, forwarding, status >= 300 && status < 400);
  return name === 'content-location' ? publicLink(value, forwarding, false) : value;
}

/** What the caller gets of the upstream's headers (name, value, …), without the body's length. */
export function responseHeaders(status: number, given: UpstreamHeaders, forwarding: Forwarding): string[] {
  const { call, operation } = forwarding;
  // prettier-ignore
  const headers = [
    'content-security-policy', 'sandbox',
    'x-content-type-options', 'nosniff',
    'cache-control', cacheControl(given, call.incoming.headers),
    'vary', varyByKey(),
  ];
  const exposed = given['access-control-expose-headers'];
  if (exposed) headers.push('access-control-expose-headers', String(exposed));
  const hopByHop = namedInConnection(given.connection);
  for (const name in given) {
    const [value, folded] = [given[name], foldName(name)];
    if (value === undefined || isDropped(folded) || hopByHop.includes(folded)) continue;
    if (operation.notices.includes(folded)) continue;
    if (typeof value === 'string') headers.push(name, publicValue(name, value, status, forwarding));
    else for (const one of value) headers.push(name, publicValue(name, one, status, forwarding));
  }
  return headers;
}
