import type { Actor } from '@/lib/platform/access/actor';
import { notFound } from '@/lib/platform/errors/problem';
import { equal } from '@/lib/log/requests/conditions';
import { everything } from '@/lib/log/requests/log';
import { readableWorkspace } from '@/lib/log/requests/selection';
import { Prisma } from '@/lib/platform/database/generated/client';
import { db, query } from '@/lib/platform/database/store';
import { ordered } from './group-usage';
import type { Coverage, Totals, UsageRow } from './groups';
import { NO_ADDRESS, pendingTotals, type Whose } from './rollups';
import { sumOf, totalsOf } from './tally';
import { tallyBy } from './tally-by';
import { addressGroup, usageRows } from './usage-rows';

const ADDRESSES_SHOWN = 50;

/** The folded and the pending calls with rolled or revoked secrets, beside their secret and key. */
const oldUses = (whose: Whose): Prisma.Sql => Prisma.sql`(
    SELECT workspace_ref, secret_ref, client_ip, requests, last_at FROM old_secret_use
    UNION ALL
    SELECT workspace_ref, old_secret_ref, coalesce(client_ip, ${NO_ADDRESS}::inet), requests::float8, at
    FROM ${pendingTotals(whose)} WHERE old_secret_ref IS NOT NULL
  ) used JOIN key_secret secret ON secret.ref = secret_ref JOIN api_key key ON key.id = secret.key_id`;

interface Calls {
  requests: number;
  last_at: string;
}

interface OldSecret {
  key_id: string;
  secret_ref: number;
  secret_hint: string;
}

export interface OldSecretUse extends OldSecret, Calls {
  /** When it stopped working, or will. */
  ends_at: string | null;
  /** The 50 that called last, latest first. */
  addresses: ({ client_ip: string } & Calls)[];
}

/** The secrets of a workspace, or of one key, that were called after being rolled or revoked. Latest first. */
export async function oldSecretUse(actor: Actor, workspaceId: string, keyId?: string): Promise<OldSecretUse[]> {
  const workspaceRef = await readableWorkspace(actor, workspaceId);
  type Row = OldSecret & { ends_at: Date | null; total: number; client_ip: string; requests: number; last_at: Date };
  const rows = await query<Row>(Prisma.sql`
    SELECT * FROM (
      SELECT key_id, secret_ref, hint AS secret_hint, least(ends_at, revoked_at) AS ends_at, client_ip,
             sum(requests) AS requests, max(last_at) AS last_at, sum(sum(requests)) OVER (PARTITION BY secret_ref) AS total,
             row_number() OVER (PARTITION BY secret_ref ORDER BY max(last_at) DESC)::integer AS place
      FROM ${oldUses([workspaceRef])} WHERE workspace_ref = ${workspaceRef} GROUP BY 1, 2, 3, 4, 5 HAVING sum(requests) > 0
    ) by_address WHERE place <= ${ADDRESSES_SHOWN} ORDER BY last_at DESC`);

  const secrets = new Map<number, OldSecretUse>();
  for (const { key_id, secret_ref, secret_hint, ends_at, total, client_ip, requests, ...row } of rows) {
    if (keyId !== undefined && key_id !== keyId) continue;
    const last_at = row.last_at.toISOString();
    const secret: OldSecretUse = secrets.get(secret_ref) ?? {
      key_id,
      secret_ref,
      secret_hint,
      ends_at: ends_at?.toISOString() ?? null,
      requests: total,
      last_at,
      addresses: [],
    };
    secret.addresses.push({ client_ip: addressGroup(client_ip), requests, last_at });
    secrets.set(secret_ref, secret);
  }
  return [...secrets.values()];
}

/** The rolled or revoked secrets of all workspaces that were called since then. It checks no access. */
export async function oldSecretsUsedSince(
  since: Date,
): Promise<(OldSecret & { workspace_id: string; last_at: string })[]> {
  const rows = await query<OldSecret & { workspace_id: string; last_at: Date }>(Prisma.sql`
    SELECT workspace_id, key_id, secret_ref, hint AS secret_hint, max(last_at) AS last_at
    FROM ${oldUses('each')} WHERE last_at >= ${since.toISOString()}::timestamp GROUP BY 1, 2, 3, 4 HAVING sum(requests) > 0`);
  return rows.map((row) => ({ ...row, last_at: row.last_at.toISOString() }));
}

/** Everything in the log that one secret did: the total, and its 50 busiest addresses. */
export async function secretUseByAddress(
  actor: Actor,
  workspaceId: string,
  secretRef: number,
): Promise<{ data: UsageRow[]; total: Totals } & Coverage> {
  const workspaceRef = await readableWorkspace(actor, workspaceId);
  const key = await db().apiKey.findFirst({
    where: { workspaceId, secrets: { some: { ref: secretRef } } },
    select: { ref: true },
  });
  if (!key) throw notFound('secret');
  const selection = everything(workspaceRef, equal('key_ref', key.ref), equal('secret_ref', secretRef));
  const { tallies, ...coverage } = await tallyBy(selection, 'client_ip', { exact: true });
  return {
    data: await usageRows('client_ip', ordered(tallies, 'requests').slice(0, ADDRESSES_SHOWN)),
    total: totalsOf(sumOf(tallies.values())),
    ...coverage,
  };
}
