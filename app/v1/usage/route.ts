import { FastResponse } from 'srvx';
import { meteredCall } from '@/lib/api/operation';

export function GET(request: Request): Response {
  const { plan, limits } = meteredCall(request);
  return FastResponse.json({ plan, limits: limits() });
}
