// Whether this machine has what a pipeline needs. It makes no run and no store.

import { dirname, resolve } from 'node:path';
import type { Plan } from '../../../compiler/plan';
import { count } from '../../../compiler/reporting/wording';
import { pipelinePath } from '../../reading/runs';
import { type EnvFiles, readEnvFiles } from '../../runner/secrets/env-files';
import { Secrets } from '../../runner/secrets/secrets';
import { locateStore, type Store, storeOfPipeline } from '../../store/find-store';
import { checkAgent } from './agent';
import { checkContainers, checkGit, checkLocking, checkShell } from './machine';
import { needsOf } from './needs';
import { checkRemote } from './remote';
import { closeScratch, type Diagnosis, type DiagnosisResult, openScratch } from './scratch';
import { workerChecks } from './workers';

interface Options {
  /** Once it is aborted, no more checks are given. */
  signal: AbortSignal;
  /** Gets each check as it ends, since an agent can take a while. */
  onCheck(check: Diagnosis): void;
  remote?: string;
}

/** With no pipeline, it checks what any run from the current folder would need. */
export async function diagnose(
  pipeline: { file: string; plan: Plan } | undefined,
  { signal, onCheck, remote }: Options,
): Promise<Diagnosis[]> {
  const plan = pipeline?.plan;
  const workspace = pipeline ? resolve(dirname(pipeline.file), pipeline.plan.root) : resolve();
  const store = (): Store =>
    pipeline ? storeOfPipeline(pipeline.file, pipeline.plan.root) : locateStore(workspace);
  const needs = needsOf(plan, workspace);
  const envFiles = pipeline && readEnvFiles(pipeline.plan, pipelinePath(pipeline.file));
  const secrets = plan && envFiles && new Secrets(plan, 'doctor', envFiles.env);
  const checks: Diagnosis[] = [];
  const take = async (
    kind: Diagnosis['kind'],
    find: () => Promise<DiagnosisResult>,
    name: string = kind,
  ): Promise<void> => {
    const found = signal.aborted ? undefined : await find();
    if (!found || signal.aborted) return;
    const check = { kind, name, ...found, message: secrets?.mask(found.message) ?? found.message };
    checks.push(check);
    onCheck(check);
  };

  await take('git', () => checkGit(plan, workspace));
  await take('locking', () => checkLocking(store));
  await take('containers', () => checkContainers(needs));
  if (envFiles && plan?.envFiles.length) await take('env-file', async () => checkEnvFiles(envFiles));
  for (const { kind, name, find } of workerChecks(plan)) await take(kind, find, name);
  const scratch = openScratch(signal, envFiles?.given);
  if (!scratch.ok) {
    await take('shell', async () => ({ status: 'failed', message: scratch.message }));
    return checks;
  }
  try {
    await take('shell', () => checkShell(needs, scratch.value));
    if (remote !== undefined) await take('remote', () => checkRemote(remote, workspace, scratch.value));
    if (!secrets) return checks;
    for (const use of needs.agents)
      await take('agent', () => checkAgent(use, scratch.value, secrets.masker()), use.agent.name);
    return checks;
  } finally {
    closeScratch(scratch.value);
  }
}

function checkEnvFiles({ names, flaws }: EnvFiles): DiagnosisResult {
  return flaws.length > 0
    ? { status: 'failed', message: flaws.join('\n') }
    : { status: 'passed', message: `It sets ${count(names.length, 'variable')}.` };
}
