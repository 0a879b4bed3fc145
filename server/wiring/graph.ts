// The graph of a pipeline or of one of its runs.
import type { ServerCapabilities } from 'vscode-languageserver';
import type { Plan } from '../../compiler/plan';
import { onRequest, type Session } from '../session';

export function wireGraph(session: Session): ServerCapabilities {
  const { workspace, runs } = session;
  /** By file. It stands in while the file has errors. */
  const lastPlans = new Map<string, Plan>();

  onRequest(session, 'pawl/graph', async ({ uri, dir }) => {
    // Dagre is loaded only for an editor that draws a graph.
    const { graphView } = await import('../features/graph');
    const pipeline = workspace.pipeline(uri);
    if (!pipeline) return null;
    if (pipeline.plan) lastPlans.set(pipeline.file, pipeline.plan);
    const chosen = dir === undefined ? undefined : runs.find(pipeline, dir);
    const run = chosen ?? runs.reading(pipeline);
    // Once the latest run is at rest the graph follows the text, which is what a person is then working on.
    const keepsItsPlan = chosen || run?.summary.status === 'running' || run?.summary.status === 'waiting';
    const plan = (keepsItsPlan ? undefined : lastPlans.get(pipeline.file)) ?? run?.plan;
    return plan ? graphView(pipeline, plan, run) : null;
  });
  return {};
}
