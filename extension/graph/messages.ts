// What the extension and the graph's page say to each other. Types only.
import type { GraphView, Targets } from '../../server/protocol';

export type Subject = Targets['pawl.showGraph'];

export interface ToPage {
  subject: Subject;
  /** Null keeps the last graph on the screen. */
  view: GraphView | null;
  /** A note shown above the graph, such as that the pipeline has errors. */
  note: string;
}

export type FromPage = { type: 'ready' } | { type: 'reveal'; stage: string };
