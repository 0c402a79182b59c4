import type { Actor } from '@/lib/access/actor';
import { type Settings, settings, updateSettings } from '@/lib/settings/settings';
import { transaction } from '@/lib/store/store';
import { refuseHeldBuiltInPaths } from './clashes';

/** `updateSettings`, refusing to turn the feed on while an upstream holds one of the built-in paths. */
export async function changeSettings(actor: Actor, input: unknown): Promise<Settings> {
  await transaction(async () => {
    await updateSettings(actor, input);
    if ((input as Partial<Settings>).feed_enabled) await refuseHeldBuiltInPaths();
  });
  return settings();
}
