'use server';

import { headers } from 'next/headers';
import { redirect } from 'next/navigation';
import { keepCookies } from '@/app/session';
import { endSession } from '@/lib/accounts/sessions';

export async function signOut(): Promise<void> {
  await keepCookies(await endSession(await headers()));
  redirect('/sign-in');
}
