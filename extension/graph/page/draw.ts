// Draws boxes and edges, at a scale. A box keeps its element from one picture to the next, and with it the focus.
import type { Box, Layout } from './boxes';

const RING = 'M8 1.5a6.5 6.5 0 1 0 0 13a6.5 6.5 0 1 0 0-13';
/** Each status has a shape of its own, so that none is told by colour alone. */
const SIGNS: Partial<Record<Box['status'], string>> = {
  pending: RING,
  running: 'M8 1.5a6.5 6.5 0 1 1-6.5 6.5',
  waiting: 'M8 1l7 7-7 7-7-7zM8 5v3.5M8 10.8v.2',
  passed: `${RING}M5 8.2l2.2 2.2 3.8-4.4`,
  qualified: `${RING}M8 4.5v4M8 11.2v.2`,
  changed: 'M3 6h10M3 10h10M10.5 2.5l-5 11',
  limited: `${RING}M8 4.5V8l2.5 1.5`,
  failed: `${RING}M5.5 5.5l5 5M10.5 5.5l-5 5`,
  skipped: `${RING}M5 8h6`,
  cancelled: `${RING}M6 6h4v4H6z`,
  interrupted: 'M8 2l6.5 12h-13zM8 6.5v3M8 11.6v.2',
  more: 'M8 3v10M3 8h10',
};
/** The length of the straight piece under an arrowhead. */
const TIP = 7;

const drawn = new Map<string, { button: HTMLButtonElement; look: string }>();

export function buttonOf(key: string): HTMLButtonElement | undefined {
  return drawn.get(key)?.button;
}

export function draw({ width, height, edges }: Layout, boxes: Box[]): void {
  Object.assign(byId('canvas').style, { width: `${width}px`, height: `${height}px` });
  byId('edges').replaceChildren(
    ...edges.map(({ points }) => shape('path', { d: curve(points), 'marker-end': 'url(#tip)' })),
  );

  const list = byId('stages');
  const focused = document.activeElement;
  const keys = new Set(boxes.map(({ key }) => key));
  for (const [key, { button }] of drawn) if (!keys.has(key) && drawn.delete(key)) button.remove();
  let next = list.firstElementChild;
  for (const box of boxes) {
    const button = paint(box);
    if (button === next) next = button.nextElementSibling;
    else list.insertBefore(button, next);
  }
  // An element that is moved loses the focus.
  if (focused instanceof HTMLElement && focused !== document.activeElement && document.hasFocus())
    (focused.isConnected ? focused : byId('viewport')).focus({ preventScroll: true });
}

function paint(box: Box): HTMLButtonElement {
  const { key, kind, status, x, y, width, height, lines, label } = box;
  const look = JSON.stringify(box);
  const known = drawn.get(key);
  if (known?.look === look) return known.button;
  const button = known?.button ?? document.createElement('button');
  drawn.set(key, { button, look });

  Object.assign(button, {
    type: 'button',
    className: `box ${kind} ${status}`,
    title: label,
    ariaLabel: label,
  });
  Object.assign(button.style, { left: `${x}px`, top: `${y}px`, width: `${width}px`, height: `${height}px` });
  button.dataset.key = key;
  const sign = shape('svg', { viewBox: '0 0 16 16', 'aria-hidden': 'true' });
  sign.append(shape('path', { d: SIGNS[status] ?? RING }));
  button.replaceChildren(
    sign,
    ...Object.entries(lines).flatMap(([name, text]) => (text ? span(name, text) : [])),
  );
  return button;
}

/** An edge's SVG path, which passes each point heading down. */
function curve(points: Layout['edges'][number]['points']): string {
  // An edge between neighbouring rows skips its middle point, since one curve is smoother than two.
  const before = points.slice(0, points.length === 3 ? 1 : -1);
  const path = [...before, ...points.slice(-1).flatMap((end) => [{ ...end, y: end.y - TIP }, end])];
  const steps = path.map(({ x, y }, index) => {
    const last = path[index - 1];
    return last ? `C${last.x} ${(last.y + y) / 2} ${x} ${(last.y + y) / 2} ${x} ${y}` : `M${x} ${y}`;
  });
  return steps.join('');
}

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

export function byId(id: string): HTMLElement {
  const element = document.getElementById(id);
  if (!element) throw new Error(`The page has no #${id}.`);
  return element;
}

/** Sets text only if it changed, since a screen reader announces a status each time that it is set. */
export function setText(element: Element, text: string): void {
  if (element.textContent !== text) element.textContent = text;
}

function span(className: string, textContent: string): HTMLElement {
  return Object.assign(document.createElement('span'), { className, textContent });
}

function shape(tag: 'svg' | 'path', attributes: Record<string, string>): SVGElement {
  const element = document.createElementNS('http://www.w3.org/2000/svg', tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}
