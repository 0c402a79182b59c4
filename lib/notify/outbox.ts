import { z } from 'zod';
import type { Actor } from '@/lib/access/actor';
import { audit } from '@/lib/access/audit';
import { Problem } from '@/lib/errors/problem';
import { validate } from '@/lib/errors/validate';
import type { Letter } from '@/lib/mail/letter';
import { mailIsSetUp } from '@/lib/mail/send';
import type { Delivery as DeliveryRow, Prisma } from '@/lib/store/generated/client';
import { newId } from '@/lib/store/ids';
import { type Page, pageQuery, toPage } from '@/lib/store/page';
import { db, transaction } from '@/lib/store/store';
import { type Audience, authorizeChannel, readChannel, STAFF, STAFF_ROW } from './channel';

const TESTS_AN_HOUR = 20;

export interface Notification {
  /** A webhook's `type`, such as `alert.quota`. */
  event: string;
  /** The workspace that it is about. */
  workspaceId: string | null;
  letter: Letter;
  data: object;
}

/** Tells a workspace's owners, or all staff, in the ways that they chose. Call it in the transaction of the event. */
export async function notify(audience: Audience, notification: Notification): Promise<number> {
  const { mail, endpoint } = await readChannel(audience);
  const mails = mail ? await queueMail(audience, await addressesOf(audience), notification) : 0;
  if (!endpoint) return mails;
  const payload = { type: notification.event, timestamp: new Date().toISOString(), data: notification.data };
  await db().delivery.createMany({
    data: newRow(audience, notification, 'webhook', new URL(endpoint.url).host, payload),
  });
  return mails + 1;
}

/** Mails these people, where mail is set up. */
export async function queueMail(
  audience: Audience,
  addresses: string[],
  notification: Omit<Notification, 'data'>,
): Promise<number> {
  if (!mailIsSetUp()) return 0;
  const data = addresses.map((address) => newRow(audience, notification, 'mail', address, notification.letter));
  return (await db().delivery.createMany({ data })).count;
}

export async function addressesOf(audience: Audience): Promise<string[]> {
  const where =
    audience === STAFF
      ? { staffRole: { not: null } }
      : { memberships: { some: { workspaceId: audience, role: 'owner' } } };
  return (await db().user.findMany({ where, select: { email: true } })).map(({ email }) => email);
}

function newRow(
  audience: Audience,
  { event, workspaceId }: Omit<Notification, 'data'>,
  medium: Delivery['medium'],
  recipient: string,
  payload: object,
): Prisma.DeliveryCreateManyInput {
  return {
    id: newId('dlv'),
    audience: audience ?? STAFF_ROW,
    workspaceId,
    event,
    medium,
    recipient,
    payload,
    dueAt: new Date(),
  };
}

export async function sendTestNotification(actor: Actor, audience: Audience): Promise<{ queued: number }> {
  await authorizeChannel(actor, audience);
  return transaction(async () => {
    const act = { action: 'notifications.tested', workspaceId: audience ?? undefined, target: audience ?? STAFF_ROW };
    const recent = await db().auditEntry.count({
      where: { action: act.action, target: act.target, at: { gt: new Date(Date.now() - 3_600_000) } },
    });
    if (recent >= TESTS_AN_HOUR)
      throw new Problem('RATE_LIMIT_EXCEEDED', `At most ${TESTS_AN_HOUR} tests can be sent in an hour.`);
    const queued = await notify(audience, {
      event: 'test',
      workspaceId: audience,
      letter: { subject: 'A test notification', paragraphs: ['Notifications reach you at this address.'] },
      data: { workspace_id: audience },
    });
    if (queued === 0)
      throw new Problem('CONFLICT', 'There is nowhere to send it: no mail goes out, and there is no webhook.');
    await audit(actor, { ...act, summary: 'sent a test notification' });
    return { queued };
  });
}

export const deliverySchema = z
  .object({
    id: z.string().describe('A webhook’s `webhook-id`, the same on every attempt.'),
    event: z.string(),
    medium: z.enum(['mail', 'webhook']),
    recipient: z.string(),
    status: z.enum(['pending', 'sent', 'failed']),
    attempts: z.int(),
    last_error: z.string().nullable(),
    created_at: z.iso.datetime(),
    next_attempt_at: z.iso.datetime().nullable(),
  })
  .meta({ id: 'Delivery' });

export type Delivery = z.output<typeof deliverySchema>;

function toDelivery(row: Omit<DeliveryRow, 'payload'>): Delivery {
  return {
    id: row.id,
    event: row.event,
    medium: row.medium as Delivery['medium'],
    recipient: row.recipient,
    status: row.sentAt ? 'sent' : row.dueAt ? 'pending' : 'failed',
    attempts: row.attempts,
    last_error: row.lastError,
    created_at: row.createdAt.toISOString(),
    next_attempt_at: row.dueAt?.toISOString() ?? null,
  };
}

/** Newest first. */
export async function listDeliveries(actor: Actor, audience: Audience, input: unknown = {}): Promise<Page<Delivery>> {
  await authorizeChannel(actor, audience);
  const { limit, cursor } = validate(pageQuery, input);
  const rows = await db().delivery.findMany({
    where: { audience: audience ?? STAFF_ROW, id: { lt: cursor } },
    omit: { payload: true },
    orderBy: { id: 'desc' },
    take: limit + 1,
  });
  return toPage(rows.map(toDelivery), limit, (delivery) => delivery.id);
}
