import type { Actor } from '@/lib/access/actor';
import { Problem } from '@/lib/errors/problem';
import { mailIsSetUp } from '@/lib/mail/send';
import { type Settings, updateSettings } from '@/lib/settings/settings';
import { refuseHeldBuiltInPaths } from '@/lib/upstreams/clashes';

/** Changes settings, unless the rest of the instance could not honour them. */
export function changeSettings(actor: Actor, input: unknown): Promise<Settings> {
  return updateSettings(actor, input, async (changes) => {
    if (changes.sign_up_open && !mailIsSetUp())
      throw new Problem('CONFLICT', 'sign_up_open: needs mail to verify addresses; set SMTP_URL and MAIL_FROM', {
        param: 'sign_up_open',
      });
    if (changes.feed_enabled) await refuseHeldBuiltInPaths();
  });
}
