import { accountExpiryJob } from '@/lib/accounts/expiry';
import { alertJobs } from '@/lib/alerts/raise';
import { abandonedEditionsJob } from '@/lib/feed/editions';
import { outboxJobs } from '@/lib/notify/deliver';
import { pruneLedger } from '@/lib/meter/prune';
import { logDaysJob } from '@/lib/requests/retention';
import { upkeepJob } from '@/lib/store/embedded/upkeep';
import type { Job } from '@/lib/store/jobs';
import { expiryJob } from '@/lib/usage/expiry';
import { foldJob } from '@/lib/usage/fold';
import { purgeJob } from '@/lib/usage/purge';

/** The periodic jobs. One instance at a time runs them. */
export function jobs(): Job[] {
  return [
    accountExpiryJob,
    pruneLedger,
    foldJob,
    logDaysJob,
    expiryJob,
    purgeJob,
    upkeepJob,
    abandonedEditionsJob,
    ...alertJobs(),
    ...outboxJobs,
  ];
}
