import { remembering } from '@/lib/platform/process/remembering';

/** Headers that describe one connection, and so are never passed on in either direction. */
export const HOP_BY_HOP = [
  'connection',
  'http2-settings',
  'keep-alive',
  'proxy-authenticate',
  'proxy-authorization',
  'proxy-connection',
  'te',
  'trailer',
  'transfer-encoding',
  'upgrade',
];

/** Many servers read `X_Api_Key` as `X-API-Key`, so names are compared in this form. */
export const foldName = remembering((name) => name.toLowerCase().replaceAll('_', '-'));

const SET_BY_GATEWAY = new Set([...HOP_BY_HOP, 'content-length', 'expect', 'x-forwarded-for', 'x-request-id']);

/** Whether the gateway alone decides this request header. Takes a folded name. */
export const isSetByGateway = (name: string): boolean => SET_BY_GATEWAY.has(name) || name.startsWith('x-tallygate-');
