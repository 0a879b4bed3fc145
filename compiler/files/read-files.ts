// A pipeline's file and those that it uses or takes prompts and requirements from. Each is read once, however often it is used.

import { dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import type { Code } from '../codes';
import type { StageRequirements } from '../plan';
import type { Report } from '../reporting/report';
import { quote } from '../reporting/wording';
import { checkShape } from '../shape/check';
import { mendIndents } from '../shape/missed-indent';
import { loadSpec, type RequirementsSet, readRequirementsSet, type SpecAccess } from '../specs/file';
import { pathsOf } from '../specs/refs';
import { reviewFile } from '../specs/review';
import { parseNumber } from '../values/scalars';
import { readYaml } from '../yaml/read';
import { sketchYaml } from '../yaml/sketch';
import { child, type Mapping, type Node, type Scalar, scalar, scalars, weightOf } from '../yaml/tree';
import { measure, NO_SIZE, type Size } from './expanded-size';
import { MAX_DEPTH, MAX_NODES, TOO_DEEP } from './limits';
import { type ListFolder, load, type ReadFile } from './load';

const RELATIVE = " It is relative to this file's folder.";

export interface PipelineFile {
  report: Report;
  /** Whether there is any text. */
  found: boolean;
  /** As much as could be read. */
  root: Node | undefined;
  /** The YAML tree after the schema check. Undefined where an error leaves nothing to check. */
  shaped: Mapping | undefined;
  /** Undefined when it is over a limit. */
  size: Size | undefined;
  /** The files in `uses`, by path as written. One that cannot be read, or that closes a cycle, is left out. */
  used: FilesByPath<PipelineFile>;
  prompts: FilesByPath<PromptFile>;
  /** The files in the top-level `requirements`, if they can be used. */
  requirements: RequirementsSet | undefined;
  /**
   * Reads a stage's requirements for checking only. They are no source of the plan, as the run reads them.
   * Undefined if a path holds an expression.
   */
  peek(requirements: StageRequirements | null): RequirementsSet | undefined;
}

type FilesByPath<File> = Map<string, { file: File; at: Set<Scalar> }>;

interface Files {
  main: PipelineFile;
  /** Every file, each after those that it uses, so that the one asked for is the last. */
  all: PipelineFile[];
  prompts: PromptFile[];
  specs: RequirementsSet[];
}

/** Gives a file's tree, or undefined to end the reading. A sketch is only measured. */
type ReadTree = (report: Report) => { root: Node | undefined; valid: boolean; isSketch?: true } | undefined;

/** Up to this much text is parsed within a second whatever it holds. */
const LONG_TEXT = 64 * 1024;

/** Before it parses a long text, in one file or in many, it holds sketches of all the files to the limits. */
export function readFiles(name: string, read: ReadFile, list: ListFolder): Files {
  let length = 0;
  let sketches: Files | undefined;
  const isRefused = (): boolean => sketches !== undefined && !sketches.main.size;
  const files = followFiles(name, read, list, (report) => {
    length += report.source.text.length;
    if (length > LONG_TEXT && !sketches) sketches = sketchFiles(name, read, list);
    return isRefused() ? undefined : readYaml(report, mendIndents);
  });
  return sketches && isRefused() ? sketches : files;
}

function sketchFiles(name: string, read: ReadFile, list: ListFolder): Files {
  let room = MAX_NODES;
  return followFiles(name, read, list, (report) => {
    const root = sketchYaml(report, room);
    room -= root?.weight ?? 0;
    return root && { root, valid: true, isSketch: true };
  });
}

function followFiles(name: string, read: ReadFile, list: ListFolder, readTree: ReadTree): Files {
  const done = new Map<string, PipelineFile>();
  const prompts = new Map<string, PromptFile>();
  const specs = new Map<string, RequirementsSet>();
  const peeked = new Map<string, RequirementsSet>();
  const specFiles = new Map<string, ReturnType<SpecAccess['open']>>();
  const reading: string[] = [];
  let workspace = '';

  function open(path: string): PipelineFile {
    const { report, found } = load(path, read);
    const tree = report.failed ? { root: undefined, valid: false } : readTree(report);
    const { root, valid, isSketch }: Partial<ReturnType<ReadTree>> = tree ?? {};
    const file: PipelineFile = {
      report,
      found,
      root: isSketch ? undefined : root,
      shaped: undefined,
      size: tree && NO_SIZE,
      used: new Map(),
      prompts: new Map(),
      requirements: undefined,
      peek,
    };
    if (root && valid && checkVersion(root, report)) {
      workspace ||= resolve(dirname(path), scalar(root, 'root')?.text ?? '.');
      file.requirements = followRequirements(root, report);
      reading.push(resolve(path));
      file.size = measure(root, report, {
        sizeOf: (at) => follow(file, at),
        weightOf: (at) => followPrompt(file, at),
        requirements: file.requirements?.pinned,
      });
      reading.pop();
      const shaped = file.size && !isSketch ? checkShape(root, report) : undefined;
      if (shaped?.kind === 'mapping') file.shaped = shaped;
    }
    done.set(resolve(path), file);
    return file;
  }

  function follow({ report, used }: PipelineFile, at: Scalar): Size | undefined {
    const path = pathOf(at, report);
    if (!path) return NO_SIZE;
    const folder = dirname(report.source.file);
    const start = reading.indexOf(resolve(path));
    if (start >= 0) {
      report.add('cycle', at, spellCycle(reading.slice(start).map((each) => relative(folder, each))));
      return NO_SIZE;
    }
    if (reading.length === MAX_DEPTH) {
      report.add('limit', at, TOO_DEEP);
      return undefined;
    }
    const file = done.get(resolve(path)) ?? open(path);
    note(used, file, at, 'bad-uses', report);
    return file.size;
  }

  function followPrompt(holder: PipelineFile, at: Scalar): number {
    const path = pathOf(at, holder.report);
    if (!path) return 0;
    const file = prompts.get(resolve(path)) ?? readPromptFile(path, read);
    prompts.set(resolve(path), file);
    note(holder.prompts, file, at, 'bad-prompt-file', holder.report);
    return file.text?.weight ?? 0;
  }

  function followRequirements(root: Node, report: Report): RequirementsSet | undefined {
    const node = child(root, 'requirements');
    const written = scalars(node);
    const paths = written.flatMap((at) => pathOf(at, report) ?? []);
    if (paths.length === 0 || paths.length < written.length) return undefined;
    const legacy = node?.kind === 'scalar' && versionOf(root) === 1;
    const set = readSet(specs, paths, openSpec, legacy);
    if (!set.problem) {
      for (const file of set.files) reviewFile(file);
      return set;
    }
    const { at, message, cause } = set.problem;
    const path = written[at] as Scalar;
    const where = cause === 'missing' ? RELATIVE : '';
    report.add('bad-requirements', path, `${quote(path.text)} cannot be used. ${message}${where}`);
    return undefined;
  }

  /** A file that several pipelines name has one report. */
  function openSpec(path: string): ReturnType<SpecAccess['open']> {
    const file = specFiles.get(resolve(path)) ?? loadSpec(path, read);
    specFiles.set(resolve(path), file);
    return file;
  }

  function peek(requirements: StageRequirements | null): RequirementsSet | undefined {
    const templates = pathsOf(requirements);
    const paths = templates.flatMap(([path, more]) =>
      typeof path === 'string' && !more ? resolve(workspace, path) : [],
    );
    if (paths.length === 0 || paths.length < templates.length) return undefined;
    return readSet(peeked, paths, (path) => loadSpec(path, read), Array.isArray(requirements));
  }

  function readSet(
    known: typeof specs,
    paths: string[],
    open: SpecAccess['open'],
    legacy: boolean,
  ): RequirementsSet {
    const named = paths.map((path) => ({ path, name: relative(workspace, path).replaceAll(sep, '/') }));
    const key = JSON.stringify([legacy, ...named.map(({ name }) => name)]);
    const set = known.get(key) ?? readRequirementsSet(named, { open, list }, legacy);
    known.set(key, set);
    return set;
  }

  const main = open(name);
  return {
    main,
    all: [...done.values()].filter((file) => file.found || file === main),
    prompts: [...prompts.values()].filter(({ found }) => found),
    specs: [...specs.values()].filter(({ problem }) => !problem),
  };
}

/** Undefined for blank text or an expression, which is reported when the stage is emitted. */
function pathOf({ text }: Scalar, { source }: Report): string | undefined {
  if (text.trim() === '' || text.includes('${{')) return undefined;
  return isAbsolute(text) ? text : join(dirname(source.file), text);
}

function note<File extends PipelineFile | PromptFile>(
  named: FilesByPath<File>,
  file: File,
  at: Scalar,
  code: Code,
  report: Report,
): void {
  if (file.found) named.set(at.text, { file, at: (named.get(at.text)?.at ?? new Set<Scalar>()).add(at) });
  else {
    const [problem] = file.report.diagnostics();
    const where = problem?.code === 'limit' ? '' : RELATIVE;
    report.add(code, at, `${quote(at.text)} cannot be used. ${problem?.message}${where}`);
  }
}

/** Marks each `uses` and `prompt-file` whose file has an error, since the editor may be showing only the caller. */
export function markFailedFiles({ report, used, prompts }: PipelineFile): void {
  for (const [code, named] of [
    ['bad-uses', used],
    ['bad-prompt-file', prompts],
  ] as const) {
    for (const [path, { file, at }] of named) {
      const first = file.report.diagnostics().find(({ severity }) => severity === 'error');
      if (!first) continue;
      for (const place of at)
        report.add(code, place, `${quote(path)} has an error on line ${first.line}. Mend it there.`);
    }
  }
}

function spellCycle(paths: string[]): string {
  const [first, ...rest] = paths.map((path) => quote(path));
  if (rest.length === 0)
    return `${first} uses itself, so it would never end. To go round again, use "repeat".`;
  return `These files use each other in a cycle: ${first} uses ${[...rest, first].join(', which uses ')}. Remove one of those.`;
}

export interface PromptFile {
  report: Report;
  /** Whether there is any text. */
  found: boolean;
  /** The whole file as a YAML scalar. Undefined if it cannot be read as text. */
  text: Scalar | undefined;
}

function readPromptFile(path: string, read: ReadFile): PromptFile {
  const { report, found } = load(path, read);
  const { text } = report.source;
  const whole = { start: 0, end: text.length };
  if (!report.failed && text.trim() === '')
    report.add('empty-file', whole, "This file is empty. Write the agent's task in it.");
  const node: Scalar = { kind: 'scalar', text, style: 'plain', ...whole, weight: weightOf(text), height: 0 };
  return { report, found, text: report.failed ? undefined : node };
}

const LANGUAGE_VERSION = 2;

/** The version of the language that a file is written in. */
export function versionOf(pipeline: Node | undefined): number {
  return parseNumber(scalar(pipeline, 'version')?.text ?? '') ?? 1;
}

/** Refuses a pipeline whose `version` is newer than this Pawl's, so that it gets no other errors. */
function checkVersion(root: Node, report: Report): boolean {
  const version = scalar(root, 'version');
  const wanted = parseNumber(version?.text ?? '') ?? LANGUAGE_VERSION;
  if (!version || !Number.isInteger(wanted) || wanted <= LANGUAGE_VERSION) return true;
  const message = `This pipeline is written in version ${wanted} of the language, and this Pawl knows version ${LANGUAGE_VERSION}. Install a newer Pawl.`;
  report.add('newer-version', version, message);
  return false;
}
