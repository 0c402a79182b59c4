import { FastResponse } from 'srvx';
import { feedStatus } from '@/lib/feed/status';

export function GET(): Response {
  return new FastResponse(JSON.stringify(feedStatus()), { headers: { 'Content-Type': 'application/json' } });
}
