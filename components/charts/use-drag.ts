import { type ComponentProps, type PointerEvent, useState } from 'react';

type Span = [first: number, last: number];

/** Selects among `count` equal columns that begin `inset` pixels into an element, by a click or a drag. */
export function useDrag(
  count: number,
  inset: number,
  onSelect: (...span: Span) => void,
): { span: Span | null; handlers: ComponentProps<'div'> } {
  const [ends, setEnds] = useState<Span | null>(null);
  const span: Span | null = ends && [Math.min(...ends), Math.max(...ends)];

  function indexAt({ currentTarget, clientX }: PointerEvent): number {
    const { left, width } = currentTarget.getBoundingClientRect();
    const index = Math.floor(((clientX - left - inset) / (width - inset)) * count);
    return Math.min(Math.max(index, 0), count - 1);
  }

  return {
    span,
    handlers: {
      onPointerDown(event) {
        if (event.button !== 0 || count === 0) return;
        event.currentTarget.setPointerCapture(event.pointerId);
        setEnds([indexAt(event), indexAt(event)]);
      },
      onPointerMove(event) {
        if (ends) setEnds([ends[0], indexAt(event)]);
      },
      onPointerUp() {
        if (span) onSelect(...span);
        setEnds(null);
      },
      onPointerCancel: () => setEnds(null),
    },
  };
}
