import type { Actor } from '@/lib/access/actor';
import { can } from '@/lib/access/authorize';
import { publicUrl } from '@/lib/process/config';
import type { RequestOffers } from './request-actions';

export function offersFor(actor: Actor, workspaceId: string): RequestOffers {
  const origin = publicUrl();
  if (can(actor, 'support:use')) return { origin, next: 'evidence' };
  return { origin, next: can(actor, 'messages:write', workspaceId) ? 'ask-support' : null };
}
