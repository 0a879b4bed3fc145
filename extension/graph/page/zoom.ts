// How large the graph is drawn.
import type { Layout } from './boxes';
import { byId } from './dom';

/** `auto` fits the graph as far as it stays readable, and `fit` however small that makes it. */
export type Zoom = number | 'auto' | 'fit';

const SMALLEST = 0.05;
const READABLE = 0.75;
const LARGEST = 3;
/** The canvas's margin, on both sides. */
const MARGINS = 44;

export function scaleOf(zoom: Zoom, { width, height }: Layout): number {
  if (typeof zoom === 'number') return Math.min(LARGEST, Math.max(SMALLEST, zoom));
  const { offsetWidth, offsetHeight } = byId('viewport');
  const [across, down] = [(offsetWidth - MARGINS) / width, (offsetHeight - MARGINS) / height];
  if (zoom === 'fit') return Math.max(SMALLEST, Math.min(1, across, down));
  // A graph too tall to fit readably must be scrolled anyway, so only its width is fitted.
  return Math.max(READABLE, Math.min(1, across, down < READABLE ? 1 : down));
}

/** Sets the scale, keeping the centre of the view in place. */
export function magnify(scale: number): void {
  const [viewport, canvas] = [byId('viewport'), byId('canvas')];
  const before = Number(canvas.style.zoom || scale);
  const { scrollLeft, scrollTop, clientWidth, clientHeight } = viewport;
  canvas.style.zoom = String(scale);
  if (before === scale) return;
  const keep = (start: number, size: number): number => ((start + size / 2) * scale) / before - size / 2;
  viewport.scrollTo(keep(scrollLeft, clientWidth), scrollTop && keep(scrollTop, clientHeight));
}
