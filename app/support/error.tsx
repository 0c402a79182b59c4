'use client';

export { Unavailable as default } from '@/components/ui/unavailable';
