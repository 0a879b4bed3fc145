// Lenses, and what the extension asks about pipelines and their runs.
import type { CodeLens, ServerCapabilities } from 'vscode-languageserver';
import { lenses, requirementLenses } from '../features/lenses';
import { withPlaceLenses } from '../features/place-lenses';
import { checkField, pipelineInfo, pipelineView, runView, stageViews, wholeRun } from '../features/views';
import { outlineOf, writtenIndex } from '../outline';
import { fileOf } from '../pipeline';
import { offers } from '../runs/actions';
import { standingOf, supersederOf } from '../runs/standing';
import { onRequest, type Session } from '../session';

/** How many of each pipeline's runs are offered in the palette. */
const OFFERED = 30;

export function wireRuns(session: Session): ServerCapabilities {
  const { connection, workspace, runs } = session;
  connection.onCodeLens(({ textDocument: { uri } }) => {
    const all = lensesIn(session, uri);
    // Other editors lack the extension's commands, so they get only the lenses that show status.
    return session.hasCommands ? all : all.flatMap(asText);
  });

  onRequest(session, 'pawl/checkField', ({ field, text }) => checkField(field, text));
  onRequest(session, 'pawl/runFolder', (target) => runs.folderOf(target));
  onRequest(session, 'pawl/pipelines', ({ uris }) => {
    const files = uris && new Set(uris.map(fileOf));
    const asked = workspace.all().filter(({ file }) => files?.has(file) ?? true);
    return asked.map((pipeline) => pipelineView(pipeline, runs.current(pipeline), runs.reading(pipeline)));
  });
  onRequest(session, 'pawl/pipeline', ({ uri }) => {
    const pipeline = workspace.pipeline(uri);
    if (!pipeline) return { valid: false, errors: 1, first: "It is missing, or it is another tool's file." };
    runs.relocate(pipeline);
    return pipelineInfo(pipeline);
  });
  onRequest(session, 'pawl/stages', ({ uri }) => {
    const pipeline = workspace.pipeline(uri);
    return pipeline ? stageViews(pipeline, runs.reading(pipeline)) : [];
  });
  onRequest(session, 'pawl/match', ({ uri, stage, criteria }) => {
    const pipeline = workspace.pipeline(uri);
    const written = (pipeline && outlineOf(pipeline).stages.get(stage)?.criteria) ?? [];
    return criteria.map((criterion) => writtenIndex(written, criterion));
  });
  onRequest(session, 'pawl/runs', ({ uri, limit }) => {
    const pipeline = workspace.pipeline(uri);
    if (!pipeline) return { runs: [], total: 0 };
    const { runs: listed, total } = runs.newest(pipeline, limit);
    const views = listed.map((each) =>
      each.kind === 'run'
        ? runView(pipeline, each.run)
        : { id: each.id, dir: each.dir, damage: each.reason, newer: each.newer },
    );
    return { runs: views, total };
  });
  onRequest(session, 'pawl/run', ({ uri, dir }) => {
    const pipeline = workspace.pipeline(uri);
    const run = pipeline && runs.find(pipeline, dir);
    return run ? wholeRun(pipeline, run, run === runs.reading(pipeline)) : null;
  });
  onRequest(session, 'pawl/standing', (target) => (runs.trusted ? standingOf(target) : null));
  onRequest(session, 'pawl/superseder', ({ run: { dir } }) => {
    for (const pipeline of workspace.all()) {
      const run = runs.find(pipeline, dir);
      if (run) return supersederOf(run, runs.newest(pipeline, OFFERED).runs);
    }
    return null;
  });
  onRequest(session, 'pawl/offers', ({ command }) =>
    offers(
      command,
      workspace.all().map((pipeline) => ({
        uri: pipeline.uri,
        here: runs.reading(pipeline)?.summary.dir,
        ...runs.newest(pipeline, OFFERED),
      })),
    ),
  );
  return { codeLensProvider: {} };
}

function lensesIn({ workspace, runs }: Session, uri: string): CodeLens[] {
  const file = fileOf(uri);
  const own = workspace.pipeline(uri);
  if (!own)
    return requirementLenses(
      file,
      workspace.all().map((pipeline) => ({ pipeline, run: runs.reading(pipeline) })),
    );
  const latest = runs.latest(own);
  // A file that has only been run as part of another shows that run.
  const caller =
    latest.kind === 'none' ? workspace.readersOf(file).find((other) => runs.reading(other)) : undefined;
  return caller ? lenses(caller, runs.latest(caller), file) : withPlaceLenses(lenses(own, latest), own, runs);
}

function asText({ range, command }: CodeLens): CodeLens[] {
  if (!command || !['', 'pawl.reveal', 'pawl.showRun'].includes(command.command)) return [];
  return [{ range, command: { title: command.title, command: '' } }];
}
