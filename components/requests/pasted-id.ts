/** The request ID in a paste, which may be a whole response or log line. */
export function pastedRequestId(text: string): string | undefined {
  return /req_[0-9a-z]{26}/i.exec(text)?.[0];
}
