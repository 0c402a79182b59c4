/** The rules for limits and headers, written the slow and obvious way: a list of every admitted request. */
export interface NaiveLimit {
  scope: string;
  window: string;
  limit: number;
  seconds?: number;
  expires_at?: string;
}

const nameOf = ({ scope, window, seconds }: NaiveLimit) => [scope, window, seconds].filter(Boolean).join('_');
const period = (window: string, time: number) => new Date(time).toISOString().slice(0, window === 'utc_day' ? 10 : 7);

function periodEnd(window: string, time: number) {
  const date = new Date(time);
  return window === 'utc_day' ? date.setUTCHours(24, 0, 0, 0) : Date.UTC(date.getUTCFullYear(), date.getUTCMonth() + 1);
}

export class NaiveMeter {
  plan: NaiveLimit[] = [];
  overrides: NaiveLimit[] = [];
  boosts: { window: string; amount: number; at: number }[] = [];
  dailyLimits = new Map<number, number | null>();
  /** A sliding window counts only what was admitted while a limit named it. */
  spent: { at: number; key: number; cost: number; quota: number; windows: string[] }[] = [];

  limits(key: number, now: number) {
    const current = this.overrides.filter(({ expires_at }) => !expires_at || Date.parse(expires_at) > now);
    const byName = new Map([...this.plan, ...current].map((limit) => [nameOf(limit), { ...limit }]));
    for (const { window, amount, at } of this.boosts) {
      const boosted = byName.get(`workspace_${window}`);
      if (boosted && period(window, at) === period(window, now)) boosted.limit += amount;
    }
    const own = this.dailyLimits.get(key);
    if (own != null)
      byName.set('api_key_utc_day', {
        scope: 'api_key',
        window: 'utc_day',
        limit: Math.min(own, byName.get('api_key_utc_day')?.limit ?? own),
      });
    return [...byName.values()];
  }

  used(limit: NaiveLimit, key: number, now: number) {
    let used = 0;
    for (const one of this.spent.filter((entry) => limit.scope === 'workspace' || entry.key === key)) {
      if (!limit.seconds) used += period(limit.window, one.at) === period(limit.window, now) ? one.quota : 0;
      else if (one.windows.includes(nameOf(limit)) && one.at > now - limit.seconds * 1000) used += one.cost;
    }
    return used;
  }

  /** The first moment from now on at which `amount` more fits. */
  fitsAt(limit: NaiveLimit, key: number, amount: number, now: number) {
    if (!limit.seconds) return periodEnd(limit.window, now);
    const moments = [now, ...this.spent.map(({ at }) => at + limit.seconds! * 1000).filter((time) => time > now)];
    return (
      moments.find((time) => this.used(limit, key, time) + amount <= limit.limit) ??
      moments.findLast((time) => this.used(limit, key, time - 1) > 0) ??
      now
    );
  }

  blocking(key: number, cost: number, now: number) {
    return this.limits(key, now).filter((limit) => cost > 0 && this.used(limit, key, now) + cost > limit.limit);
  }

  /** The status and headers of one call. `status` is the handler's, if it runs. */
  call(key: number, cost: number, status: number, now: number): Record<string, string | number | null> {
    const limits = this.limits(key, now);
    const blocking = this.blocking(key, cost, now);
    if (blocking.length > 0) status = blocking.some(({ limit }) => cost > limit) ? 403 : 429;
    else this.spent.push({ at: now, key, cost, quota: status === 502 ? 0 : cost, windows: limits.map(nameOf) });

    const states = limits.map((limit) => {
      const remaining = Math.max(0, limit.limit - this.used(limit, key, now));
      const refuses = status === 429 && blocking.some((one) => nameOf(one) === nameOf(limit));
      return { ...limit, remaining, refuses, resetAt: this.fitsAt(limit, key, refuses ? cost : remaining + 1, now) };
    });
    const fewest = states.toSorted((a, b) => a.remaining - b.remaining || b.resetAt - a.resetAt);
    const main =
      states.filter(({ refuses }) => refuses).sort((a, b) => b.resetAt - a.resetAt)[0] ??
      fewest.find(({ remaining }) => remaining === 0) ??
      fewest.find(({ window }) => window === 'utc_day') ??
      fewest[0]!;
    const month = main.window === 'utc_month' ? main : fewest.find(({ window }) => window === 'utc_month');
    return {
      status,
      'x-ratelimit-limit': `${main.limit}`,
      'x-ratelimit-remaining': `${main.remaining}`,
      'x-ratelimit-reset': key === 0 ? new Date(main.resetAt).toISOString() : `${Math.ceil(main.resetAt / 1000)}`,
      'ratelimit-reset': key === 0 ? new Date(main.resetAt).toISOString() : `${Math.ceil((main.resetAt - now) / 1000)}`,
      'x-ratelimit-month-remaining': month ? `${month.remaining}` : null,
      'x-should-retry': status === 429 && !main.seconds ? 'false' : null,
      'ratelimit-policy': limits.map((limit) => `"${nameOf(limit)}";q=${limit.limit}`).join(', '),
    };
  }
}
