import { z } from 'zod';
import type { Actor } from '@/lib/access/actor';
import { authorize } from '@/lib/access/authorize';
import { email } from '@/lib/accounts/fields';
import { invite } from '@/lib/accounts/invitations';
import { createSignInLink } from '@/lib/accounts/sign-in-links';
import { isProblem } from '@/lib/errors/problem';
import { validate } from '@/lib/errors/validate';
import { createWorkspace } from '@/lib/workspaces/edit-workspace';
import type { Workspace } from '@/lib/workspaces/workspace';

const ownerSchema = z.object({ email, way: z.enum(['invitation', 'sign_in_link']) });

/** `url` is null when an invitation was mailed. */
export type OwnerAccess = z.output<typeof ownerSchema> & { url: string | null };

export interface OpenedWorkspace {
  workspace: Workspace;
  owner?: OwnerAccess;
  /** Why the owner was not added. The workspace exists all the same. */
  refusal?: string;
}

export async function addOwner(actor: Actor, workspaceId: string, input: unknown): Promise<OwnerAccess> {
  authorize(actor, 'instance:manage');
  const { email, way } = validate(ownerSchema, input);
  const { url } = await (way === 'invitation'
    ? invite(actor, workspaceId, { email, role: 'owner' })
    : createSignInLink(actor, { email, role: 'owner', workspace_id: workspaceId }));
  return { email, way, url };
}

/** Two steps, because an invitation's mail cannot be part of a transaction. A bad address stops both. */
export async function createWithOwner(actor: Actor, fields: unknown, owner: unknown): Promise<OpenedWorkspace> {
  authorize(actor, 'instance:manage');
  validate(ownerSchema.nullable(), owner);
  const workspace = await createWorkspace(actor, fields);
  if (owner === null) return { workspace };
  try {
    return { workspace, owner: await addOwner(actor, workspace.id, owner) };
  } catch (error) {
    if (isProblem(error)) return { workspace, refusal: error.message };
    throw error;
  }
}
