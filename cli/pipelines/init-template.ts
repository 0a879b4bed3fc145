// The pipeline that `pawl init` writes: a gate of the project's own checks, or else a small example.
import { Document, type YAMLMap } from 'yaml';
import {
  commentOn,
  ISOLATION_COMMENT,
  isolationOf,
  testsCriterion,
} from '../../compiler/import/project-tests';
import type { Project } from '../projects/project';

const SENTENCES = [
  ['build', 'The project shall build without errors.'],
  ['typecheck', 'The project shall have no type errors.'],
  ['lint', 'The code shall have no lint findings.'],
] as const;

const HEADER = `# Stages run in order. Each passes only when its work succeeds and every criterion of its gate holds.
# \`pawl validate\` checks this file, \`pawl run\` runs it, and \`pawl resume\` continues a run that stopped.
version: 2
`;

const EXAMPLE = `inputs:
  name: { description: Who to greet, default: world }

stages:
  - id: greet
    env:
      NAME: \${{ inputs.name }}
    run: echo "greeting=Hello, $NAME" >> "$PAWL_OUTPUT"
    outputs:
      greeting: string
    gate:
      - require: The person shall have a name.
        expect: inputs.name != ''
      - require: The greeting shall name the person.
        expect: outputs.greeting.contains(inputs.name)

outputs:
  greeting: { value: stages.greet.outputs.greeting }
`;

const WORK = `stages:
  - id: change
    # Put the work here. On a retry, the file $PAWL_FEEDBACK says which criteria failed, and why.
    run: echo "Nothing to change yet"
    # retry: 3
    gate:
`;

/** A criterion for each of the project's own checks. A stage with no work can have no baseline, and so asks for `plain` ones. */
export function projectCriteria(document: Document, { commands, tests }: Project, plain = false): object[] {
  return [
    ...SENTENCES.flatMap(([task, sentence]) =>
      commands[task] ? { require: sentence, run: commands[task] } : [],
    ),
    ...(tests ? [testsCriterion(document, tests, plain)] : []),
  ];
}

export function initTemplate(project: Project): string {
  const gate = projectCriteria(new Document(), project);
  if (gate.length === 0) return `${HEADER}\n${EXAMPLE}`;
  const isolation = isolationOf({ tests: project.tests, branching: null });
  const top = new Document({ isolation });
  commentOn(top.contents as YAMLMap, 'isolation', ISOLATION_COMMENT);
  const criteria = yamlOf(new Document(gate)).replace(/^(?=.)/gm, '      ');
  return `${HEADER}\n${isolation ? `${yamlOf(top)}\n` : ''}${WORK}${criteria}`;
}

function yamlOf(document: Document): string {
  return document.toString({ lineWidth: 0 });
}
