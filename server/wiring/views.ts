// The extension's requests about a run's graph and changes, and about where it can be resumed, rewound or forked.
import { dirname, resolve } from 'node:path';
import { LSPErrorCodes, ResponseError, type ServerCapabilities } from 'vscode-languageserver';
import type { Plan } from '../../compiler/plan';
import { messageOf } from '../../runtime/errors';
import { follow } from '../../runtime/reading/detail';
import { fileOnDisk, readRunDiff, readRunFile } from '../../runtime/reading/diff';
import { readMergePlan } from '../../runtime/reading/merge-plan';
import { planUndo, readRestores } from '../../runtime/reading/restores';
import { locateStore, storeOfPipeline } from '../../runtime/store/find-store';
import { reviewView } from '../features/review';
import { runChoices } from '../features/views';
import { fileOf } from '../pipeline';
import type { Requests } from '../protocol';
import { onRequest, type Session } from '../session';

/** The largest file to show, since it is sent in one message. */
const MOST_MIB = 50;

/** For a request that starts git, and so needs trust. A ResponseError reaches the user without a prefix. */
const onTrusted: typeof onRequest = (session, method, handler) =>
  onRequest(session, method, async (params) => {
    try {
      if (!session.runs.trusted) throw new Error('Runs are not read until you trust this workspace.');
      return await handler(params);
    } catch (error) {
      throw new ResponseError(LSPErrorCodes.RequestFailed, messageOf(error));
    }
  });

export function wireViews(session: Session): ServerCapabilities {
  const { workspace, runs } = session;
  onTrusted(session, 'pawl/runChoices', ({ run }) => runChoices(follow(run.dir)()));
  onTrusted(session, 'pawl/changes', ({ run, stage, checkpoint }) =>
    readRunDiff(run.dir, { stage, checkpoint }),
  );
  onTrusted(session, 'pawl/mergePlan', ({ run }) => readMergePlan(follow(run.dir)()));
  onTrusted(session, 'pawl/review', reviewView);
  onTrusted(session, 'pawl/file', content);
  onTrusted(session, 'pawl/restores', ({ run, after }) => readRestores(run.dir, after));
  onTrusted(session, 'pawl/undoing', ({ run, checkpoint }) => planUndo(run.dir, checkpoint));
  onTrusted(session, 'pawl/storeFolder', ({ uri }) =>
    storeFolder(fileOf(uri), workspace.pipeline(uri)?.plan?.root),
  );

  onTrusted(session, 'pawl/storeFolders', () =>
    runs.onePerStore(workspace.all()).map(({ file, plan }) => storeFolder(file, plan?.root)),
  );
  onTrusted(session, 'pawl/showViews', ({ dirs }) => runs.showViews(dirs, workspace.all()));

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
    return plan ? graphView(pipeline, plan, run, run === runs.reading(pipeline)) : null;
  });
  return {};
}

async function content({ dir, tree, path, folder }: Requests['pawl/file']['params']): Promise<string | null> {
  const file = await (folder ? fileOnDisk(folder, path) : readRunFile(dir, tree, path));
  if (file && file.size > MOST_MIB * 1024 * 1024)
    throw new Error(`${path} is over ${MOST_MIB} MiB, which is too large to show. Use "pawl diff".`);
  return file && (await file.read()).toString('base64');
}

function storeFolder(file: string, root = '.'): string {
  const workspace = resolve(dirname(file), root);
  return locateStore(workspace).dir === storeOfPipeline(file, root).dir ? workspace : dirname(file);
}
