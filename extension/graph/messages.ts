// What the extension and the graph's page say to each other. Types only.
import type { GraphView, Targets } from '../../server/protocol';

export type Subject = Targets['pawl.showGraph'];

export interface ToPage {
  subject: Subject;
  /** Null leaves the last picture where it is. */
  view: GraphView | null;
  /** Why the picture may not be what the person expects. */
  note: string;
}

export type FromPage = { type: 'ready' } | { type: 'reveal'; stage: string };
