import { STATUS_CODES } from 'node:http';
import { type ErrorCode, ERRORS } from '@/lib/errors/catalogue';
import { publicUrl } from '@/lib/process/config';

export const PROBLEM_TYPE = 'application/problem+json';

/** An error that is answered without being thrown. A Problem is one too. */
export interface Failure {
  code: ErrorCode;
  message?: string;
  fields?: Record<string, unknown>;
}

/** The one shape of every error (RFC 9457). */
export function problemBody({ code, message = ERRORS[code].meaning, fields }: Failure, requestId: string): string {
  const { status } = ERRORS[code];
  return JSON.stringify({
    type: status === 429 ? 'https://tools.ietf.org/html/rfc6585#section-4' : `${publicUrl()}/docs/errors#${code}`,
    title: STATUS_CODES[status],
    status,
    detail: message,
    error: { code, message, request_id: requestId, ...fields },
  });
}
