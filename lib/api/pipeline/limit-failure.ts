import { remainingOf, toLimitState } from '@/lib/meter/decide';
import { limitReached, limitRemedy, limitTooLow } from '@/lib/meter/describe-limit';
import { tightest } from '@/lib/meter/headers';
import type { Decision } from '@/lib/meter/reserve';
import type { Failure } from '../problem-body';

/** The error for a request that its limits refused, or null. */
export function limitFailure({ verdict, refused, readings, retryAfter }: Decision, cost: number): Failure | null {
  if (verdict === 'admitted' || !refused) return null;
  if (verdict === 'too-low') return { code: 'LIMIT_TOO_LOW', message: limitTooLow(refused.limit, cost) };

  const { scope, window, seconds, limit, used, remaining, reset_at } = toLimitState(refused);
  const [day, month] = [tightest(readings, 'utc_day'), tightest(readings, 'utc_month')];
  return {
    code: 'RATE_LIMIT_EXCEEDED',
    message: limitReached(refused.limit, remaining),
    fields: {
      rate_limit: {
        scope,
        window,
        seconds,
        limit,
        used,
        remaining,
        reset_at,
        retry_after_seconds: retryAfter,
        daily_remaining: day && remainingOf(day),
        monthly_remaining: month && remainingOf(month),
        hint: limitRemedy(refused.limit),
      },
    },
  };
}
