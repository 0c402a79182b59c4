import { useEffect, useEffectEvent } from 'react';

const OWNS_ITS_KEYS = 'input, textarea, select, [role=menu], [role=dialog]:not([data-hotkeys])';

/** Single-key shortcuts, by `KeyboardEvent.key`. They rest while a field, menu or dialog has the focus. */
export function useHotkeys(handlers: Record<string, (() => void) | undefined>): void {
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    const handler = handlers[event.key];
    if (!handler || event.defaultPrevented || event.metaKey || event.ctrlKey || event.altKey) return;
    if (event.target instanceof Element && event.target.closest(OWNS_ITS_KEYS)) return;
    event.preventDefault();
    handler();
  });
  useEffect(() => {
    const listener = (event: KeyboardEvent): void => onKey(event);
    document.addEventListener('keydown', listener);
    return () => document.removeEventListener('keydown', listener);
  }, []);
}
