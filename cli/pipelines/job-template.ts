// The pipeline that `pawl init --template` writes: a job's stages, under the settings that all jobs share.
import { Document, isScalar, type Scalar, type YAMLMap } from 'yaml';
import { branchKeys, unattendedComment } from '../../compiler/import/agent-work';
import { comment, ISOLATION_COMMENT, isolationOf } from '../../compiler/import/project-tests';
import type { JobName } from '../../compiler/import/templates';
import type { Preset } from '../../compiler/plan';
import type { Project } from '../projects/project';
import { JOBS } from './jobs';

export function jobTemplate(name: JobName, project: Project, agent: Preset): string {
  const document = new Document(undefined, { aliasDuplicateObjects: false });
  const { description, inputs, stages, judged } = JOBS[name].write(document, project);
  const { keys, comments } = branchKeys(project.branching);
  const contents = document.createNode({
    version: 2,
    name,
    description,
    inputs,
    ...keys,
    isolation: isolationOf(project),
    agents: { coder: { use: agent }, reviewer: judged ? { use: agent } : undefined },
    defaults: { agent: 'coder', timeout: '30m' },
    stages,
  }) as YAMLMap<Scalar<string>>;
  const above: Record<string, string> = {
    ...comments,
    description: 'This and the inputs open the description that `pawl report --format pr` writes.',
    isolation: ISOLATION_COMMENT,
    agents: unattendedComment(judged ? 'reviewer' : 'coder'),
  };
  for (const { key, value } of contents.items) {
    key.spaceBefore = !isScalar(value) || key.value === 'worktree';
    key.commentBefore = comment(above[key.value] ?? '');
  }
  document.contents = contents;
  return document.toString({ lineWidth: 0, blockQuote: 'literal', flowCollectionPadding: false });
}
