import type { Severity } from './diagnostic';

const ofSeverity = (severity: Severity) => (summary: string) => ({ severity, summary });
const [error, warning, hint] = [ofSeverity('error'), ofSeverity('warning'), ofSeverity('hint')];

/** Every diagnostic's code, with what it means and why that matters, in Markdown. docs/rules.md and SARIF show it. */
export const CODES = {
  'unreadable-file': error('The file is missing, is a folder, or may not be read.'),
  encoding: error('The file is neither UTF-8 nor UTF-16 with a byte-order mark, or holds a NUL character.'),
  limit: error('The pipeline is over a limit on its size, its depth, or its number of stages or instances.'),
  'empty-file': error('A pipeline or a prompt file holds nothing.'),
  'yaml-syntax': error('The YAML cannot be read. The rest of the file is checked once that is mended.'),
  'tab-indent': error('A line is indented with a tab, which YAML does not allow.'),
  'needs-quotes': error(
    'YAML would misread an unquoted value, such as one that holds `: ` or starts with `!`.',
  ),
  'cut-text': warning('A ` #` seems to cut unquoted text short, since YAML reads the rest as a comment.'),
  'joined-lines': warning(
    'Lines that are meant apart become one: a script with no `|`, commands written as a list, or globs with no dashes.',
  ),
  'unclear-lines': hint('YAML joins the lines of a script, which may or may not be meant as one command.'),
  'duplicate-key': error('A key is set twice, so one of its values would be lost.'),
  'bad-alias': error('An alias or a merge has no anchor that it can use.'),
  'newer-version': error('The pipeline is written in a version of the language that needs a newer Pawl.'),
  'unknown-key': error('A key does not exist, so it would be ignored.'),
  'misplaced-key': error('A key belongs somewhere else, most often at another indent.'),
  'extra-indent': warning(
    'A key or an item is indented so far that it becomes part of the text above it, or a variable under `env`.',
  ),
  'missed-indent': warning(
    'A key is not indented under the one that it is meant for, and means something else where it stands.',
  ),
  'missing-key': error('A key that is required is not there.'),
  'wrong-type': error('A value is of the wrong kind, such as a list where a mapping belongs.'),
  'bad-value': error('A value is not one that its key allows.'),
  'conflicting-keys': error(
    'Keys exclude each other: two kinds of work, instances or evidence, a writer in a `read` group, `retry` on `once` work, a secret under `env`, a prompt in a `container`, or two ways to reach an agent.',
  ),
  'not-on-a-worker': error(
    'A stage with `runs-on` asks for what cannot hold on a worker: `effect: once`, a workspace that is shared, an isolated stage inside it, or `isolation.link` or `copy`.',
  ),
  'no-effect': error('A key would be ignored where it stands.'),
  'duplicate-id': error('Two stages, criteria or items of one list have the same name.'),
  'unknown-stage': error('`needs` or an expression names a stage that is not there.'),
  'unknown-agent': error(
    "An agent is not among the file's `agents`, or a prompt does not say which one it is for.",
  ),
  cycle: error('Stages wait for each other, or files use each other, so none could start.'),
  'empty-stage': error('A stage has no work and no gate.'),
  'no-evidence': error('A criterion has no evidence, so nothing can show that it holds.'),
  'no-sentence': hint('A criterion does not say what it proves, so a report can show only its evidence.'),
  'reserved-variable': error('`env` or `secrets` names a variable that Pawl sets.'),
  'bad-glob': error(
    'A glob would match nothing: it is absolute, has `..` or a backslash between folders, is several in one, is an exception to nothing, or names what `checkpoint.exclude` leaves out.',
  ),
  'bad-program': error("A command that is a list does not start with a program's name."),
  'bad-path': error('A path under `isolation` is not one plain path inside the workspace.'),
  'bad-uses': error('The file in `uses` cannot be read, or has an error.'),
  'bad-prompt-file': error('The file in `prompt-file` cannot be read, or has an error.'),
  'unused-setup': warning(
    'The file in `uses` has `root`, `hooks` or `env-file`, which apply only when it is run alone.',
  ),
  'unused-policy': hint(
    'The file in `uses` has `checkpoint`, `isolation`, `budget` or `worktree`, which apply only when it is run alone.',
  ),
  'needs-checkpoints': error(
    '`protect`, `guard`, `restore`, `isolated`, `runs-on`, `isolation`, `worktree`, `include` or `exclude` needs the file checkpoints that `files: none` turns off.',
  ),
  'skippable-approval': warning(
    'An effect follows an approval that `if` can skip, or that `on-fail: continue` passes over, so it can happen unapproved.',
  ),
  'takes-turns': hint('Stages or instances look parallel, but each needs the workspace to itself.'),
  'ungated-merge': hint('Isolated stages run side by side, and no gate checks their merged work.'),
  'unguarded-tests': hint(
    "A gate that runs no test accepts an agent's changes to the tests, so a later gate's guard does not see them.",
  ),
  'expression-syntax': error('An expression cannot be parsed.'),
  'expression-name': error('An expression names an input, output, field or function that is not there.'),
  'expression-type': error('An expression mixes types, or compares with a value that can never occur.'),
  'expression-in-script': error('An expression stands in a script, where its value could run as a command.'),
  'expression-not-allowed': error('An expression stands where none is evaluated.'),
  'not-an-expression': warning(
    'Text such as `{{ inputs.x }}` or `${ inputs.x }` lacks the `${{ }}` of an expression, so it never gets its value.',
  ),
  'unfinished-stage': error('An expression reads a stage that may not have finished.'),
  'missing-default': error(
    'An expression reads an output of a stage that may be skipped or fail, and so give none.',
  ),
  'bad-requirements': error('A file or folder in `requirements` cannot be read, or holds no criteria.'),
  'unknown-ref': error('A `ref` names no criterion of the requirements file.'),
  'unwritten-ref': warning(
    'A `ref` names a criterion that is not yet in a requirements file which the run may still write.',
  ),
  'uncovered-requirement': warning(
    'No gate names a criterion of the requirements file, so a run can pass without it.',
  ),
  'bad-ignore': warning('A comment that should silence a warning does not.'),
  'unused-input': warning('No expression reads an input, so giving it changes nothing.'),
  'unexpanded-variable': warning(
    'A value under `env` has a `$NAME` that is meant to be expanded, but it is passed on as text.',
  ),
  'unset-variable': warning(
    'A command reads a `PAWL_` variable that is misspelt, or that Pawl does not set or expand there.',
  ),
  'unused-agent': warning('No prompt and no judge goes to an agent.'),
  'unheld-permission': warning('An agent can do what its `permissions` deny, or leave to a person.'),
  'cannot-fail': warning('A check passes whatever the work did, so it proves nothing.'),
  'futile-retry': warning('Another attempt would end as the first did, so `retry` only costs time.'),
  'undeclared-effect': warning(
    'A command acts outside the workspace, but its stage has no `effect`, so a resume or a retry would do it again unasked.',
  ),
  shellcheck: warning(
    'ShellCheck found a likely mistake in a script for sh or bash. `pawl validate` and the editor run it where it is installed.',
  ),
  'ears-syntax': error('A `require` is not a requirement in any EARS pattern.'),
  'ears-modal': warning('A sentence has `must` or `should` where EARS has `shall`.'),
  'ears-scenario': warning('A sentence is a Given/When/Then scenario, and not a requirement.'),
  'ears-order': warning("A sentence's clauses are out of order."),
  'ears-vague': warning('A sentence has a vague word or an escape clause, which no evidence can settle.'),
  'ears-placeholder': warning('A sentence has `TBD` or `NEEDS CLARIFICATION`, so it cannot be checked yet.'),
  'ears-unparsed': hint('A sentence is in another script, and is kept as written.'),
  'ears-form': warning('A criterion of a requirements file is in no EARS pattern.'),
  'ears-style': hint('Most criteria of a requirements file have no `shall`, so their form is not checked.'),
  'unread-criterion': hint('Text in a requirements file looks like a criterion, and was not read as one.'),
  'unclear-id': warning(
    'A criterion of a requirements file repeats an id, or its number is not its position.',
  ),
};

export type Code = keyof typeof CODES;
