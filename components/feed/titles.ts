import type { Part } from '@/lib/feed/import/terms';

export const PART_TITLES: Record<Part, string> = { date: 'Date', numbers: 'Numbers', bonus: 'Bonus', label: 'Label' };

export const DATE_ORDER_TITLES: Record<string, string> = { dmy: 'Day first', mdy: 'Month first', ymd: 'Year first' };
