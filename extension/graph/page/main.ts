// The graph's page. VS Code throws it away whenever it is hidden, so all that it shows is in its state.
import type { FromPage, ToPage } from '../messages';
import { type Box, boxesOf, move } from './boxes';
import { buttonOf, byId, draw, magnify, scaleOf, setText, type Zoom } from './draw';

interface State extends Partial<ToPage> {
  zoom: Zoom;
  scroll?: { left: number; top: number };
}

declare function acquireVsCodeApi(): {
  postMessage(message: FromPage): void;
  getState(): State | undefined;
  setState(state: State): void;
};

const STEP = 1.25;

const editor = acquireVsCodeApi();
const viewport = byId('viewport');
let state: State = editor.getState() ?? { zoom: 'auto' };
let boxes: Box[] = [];

function remember(change: Partial<State>): void {
  state = { ...state, ...change };
  editor.setState(state);
}

function render(): void {
  const { view, note = '' } = state;
  setText(byId('note'), note);
  if (!view) return;
  const { name, run, layout } = view;
  const isFirst = boxes.length === 0;
  setText(byId('name'), name);
  setText(byId('run'), run ? `run ${run.run.id}${run.run.place ? ` · ${run.run.place.text}` : ''}` : '');
  setText(
    byId('status'),
    run ? [run.label, run.spent.split(' · ')[0]].filter(Boolean).join(' · ') : 'The plan',
  );
  boxes = boxesOf(layout);
  draw(layout, boxes);
  resize();
  if (!isFirst) return;
  if (state.scroll) viewport.scrollTo(state.scroll);
  else buttonOf(firstToShow()?.key ?? '')?.scrollIntoView({ block: 'center', inline: 'center' });
}

/** The box to scroll to: the first failed, waiting or running stage, or else the first stage. */
function firstToShow(): Box | undefined {
  const isBusy = ({ status }: Box): boolean => ['failed', 'waiting', 'running'].includes(status);
  return (
    boxes.find((box) => box.kind === 'stage' && isBusy(box)) ?? boxes.find(({ kind }) => kind === 'stage')
  );
}

function resize(): void {
  if (state.view) magnify(scaleOf(state.zoom, state.view.layout));
  byId('fit').ariaPressed = String(state.zoom === 'fit');
}

function zoomTo(zoom: Zoom): void {
  remember({ zoom });
  resize();
}

function zoomBy(factor: number): void {
  if (state.view) zoomTo(scaleOf(state.zoom, state.view.layout) * factor);
}

function boxAt(target: EventTarget | null): Box | undefined {
  const key = target instanceof Element ? target.closest('button')?.dataset.key : undefined;
  return boxes.find((box) => box.key === key);
}

const TOOLS = [
  { id: 'in', keys: ['+', '='], use: () => zoomBy(STEP) },
  { id: 'out', keys: ['-'], use: () => zoomBy(1 / STEP) },
  { id: 'fit', keys: ['0'], use: () => zoomTo(state.zoom === 'fit' ? 'auto' : 'fit') },
];
for (const { id, use } of TOOLS) byId(id).addEventListener('click', use);

document.addEventListener('keydown', (event) => {
  const { key, target, ctrlKey, metaKey, altKey } = event;
  if (ctrlKey || metaKey || altKey) return;
  TOOLS.find(({ keys }) => keys.includes(key))?.use();
  if (!key.startsWith('Arrow') || !state.view) return;
  event.preventDefault();
  const from = boxAt(target);
  const to = from ? move(key, from, boxes, state.view.layout.edges) : firstToShow();
  if (to) buttonOf(to.key)?.focus();
});
viewport.addEventListener('click', ({ target }) => {
  const box = boxAt(target);
  if (box) editor.postMessage({ type: 'reveal', stage: box.stage });
});
viewport.addEventListener(
  'wheel',
  (event) => {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    zoomBy(STEP ** (-event.deltaY / 100));
  },
  { passive: false },
);
viewport.addEventListener('scrollend', () =>
  remember({ scroll: { left: viewport.scrollLeft, top: viewport.scrollTop } }),
);
new ResizeObserver(resize).observe(viewport, { box: 'border-box' });

window.addEventListener('message', ({ data, origin }: MessageEvent<ToPage>) => {
  if (origin !== window.origin) return;
  remember({ ...data, view: data.view ?? state.view });
  render();
});

render();
editor.postMessage({ type: 'ready' });
