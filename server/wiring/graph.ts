// The graph of a pipeline or of one of its runs.
import type { ServerCapabilities } from 'vscode-languageserver';
import type { Plan } from '../../compiler/plan';
import { onRequest, type Session } from '../session';

export function wireGraph(session: Session): ServerCapabilities {
  const { workspace, runs } = session;
  /** Each file's last valid plan, which is drawn while the file has errors. */
  const lastPlans = new Map<string, Plan>();

  onRequest(session, 'pawl/graph', async ({ uri, dir }) => {
    // Dagre is loaded only for an editor that draws a graph.
    const { graphView } = await import('../features/graph');
    const pipeline = workspace.pipeline(uri);
    if (!pipeline) return null;
    if (pipeline.plan) lastPlans.set(pipeline.file, pipeline.plan);
    const chosen = dir === undefined ? undefined : runs.find(pipeline, dir);
    const run = chosen ?? runs.reading(pipeline);
    // An active or chosen run is drawn from its own plan. Otherwise the graph follows the text being edited.
    const keepsItsPlan = chosen || run?.summary.status === 'running' || run?.summary.status === 'waiting';
    const plan = (keepsItsPlan ? undefined : lastPlans.get(pipeline.file)) ?? run?.plan;
    return plan ? graphView(pipeline, plan, run) : null;
  });
  return {};
}
