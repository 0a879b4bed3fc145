// The commands New Pipeline and Import Spec.
import { existsSync } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import * as vscode from 'vscode';
import { TEMPLATE_QUESTION, TEMPLATES } from '../../compiler/import/templates';
import type { Preset } from '../../server/protocol';
import { call, type Invocation } from '../call';
import type { Context } from '../context';
import { saveEdits } from '../files';
import { button } from '../outcome';
import { askText, type Buttons, choose, notify, pickFolder } from '../prompts';

const AGENTS: Record<Preset, string> = {
  claude: 'Claude',
  codex: 'Codex',
  gemini: 'Gemini CLI',
  opencode: 'opencode',
  copilot: 'GitHub Copilot',
  goose: 'goose',
  kiro: 'Kiro CLI',
};

const JOBS = TEMPLATES.map(({ name, title, detail }) => ({
  value: name ? ['--template', name] : [],
  label: title,
  description: detail,
}));

export async function newPipeline(context: Context): Promise<void> {
  const name = 'New Pipeline';
  const cwd = await pickFolder(name);
  const file = cwd && (await freeName(name, cwd, 'pipeline.yaml'));
  const flags = file && (await choose(name, TEMPLATE_QUESTION, JOBS));
  if (!flags) return;
  const output = await write(context, file, { name, cwd, command: 'init', flags, subjects: [file] });
  if (!output || flags.length === 0) return;
  const pipeline = { uri: vscode.Uri.file(file).toString() };
  notify(
    'info',
    `Wrote ${basename(file)}. The output names its agent and its tests, and Doctor checks that they are ready.`,
    {
      Doctor: button('pawl.doctor', pipeline),
      ...output,
    },
  );
}

/** From the Explorer's menu, `given` is a spec's folder or a file of tasks. */
export async function importSpec(context: Context, given?: unknown): Promise<void> {
  const name = 'Import Spec';
  const uri = given instanceof vscode.Uri ? given : await pickSpec(name);
  if (!uri) return;
  const spec = basename(uri.fsPath) === 'tasks.md' ? dirname(uri.fsPath) : uri.fsPath;
  const cwd = vscode.workspace.getWorkspaceFolder(uri)?.uri.fsPath ?? (await pickFolder(name));
  if (!cwd) return;
  const agents = Object.entries(AGENTS).map(([value, label]) => ({ value, label }));
  const agent = await choose(name, 'Choose the agent that works and judges', agents);
  const file =
    agent && (await freeName(name, cwd, `${basename(spec).replace(/\.(?:md|json)$/i, '')}.pipeline.yaml`));
  if (!file || !(await saveEdits())) return;
  const flags = ['--agent', agent, '--output', file];
  const output = await write(context, file, { name, cwd, command: 'import', flags, subjects: [spec] });
  if (output)
    notify(
      'info',
      `Imported ${basename(spec)}. The output says what became of its tasks and criteria.`,
      output,
    );
}

/** Kiro, Spec Kit and OpenSpec, then Ralph, then where BMAD puts its stories. */
const SPECS = '{**/tasks.md,**/prd.json,**/stories/*.md,**/implementation-artifacts/[0-9]*.md}';

async function pickSpec(title: string): Promise<vscode.Uri | undefined> {
  const found = await vscode.workspace.findFiles(SPECS, '{**/node_modules/**,**/changes/archive/**}');
  const specs = found
    .map((file) => (basename(file.fsPath) === 'tasks.md' ? vscode.Uri.joinPath(file, '..') : file))
    .map((value) => ({
      value,
      label: basename(value.fsPath),
      description: vscode.workspace.asRelativePath(value),
    }))
    .sort((a, b) => a.description.localeCompare(b.description));
  const chosen = await choose<vscode.Uri | 'folder' | 'file'>(
    title,
    'Choose a spec: a folder with a tasks.md, or a file of tasks',
    [...specs, { value: 'folder', label: 'Another Folder…' }, { value: 'file', label: 'Another File…' }],
  );
  if (typeof chosen !== 'string') return chosen;
  const canSelectFiles = chosen === 'file';
  return (
    await vscode.window.showOpenDialog({ title, canSelectFiles, canSelectFolders: !canSelectFiles })
  )?.[0];
}

/** A path for the new file. Asks the user only if the usual name is taken. */
async function freeName(title: string, folder: string, usual: string): Promise<string | undefined> {
  const isTaken = (name: string): boolean =>
    ['yaml', 'yml'].some((ending) => existsSync(resolve(folder, name.replace(/ya?ml$/, ending))));
  if (!isTaken(usual)) return resolve(folder, usual);
  const name = await askText({
    title,
    prompt: `There is already a ${usual}. Name the new file.`,
    value: 'new.pipeline.yaml',
    valueSelection: [0, 3],
    check(text) {
      if (!/(^|[./\\])pipeline\.ya?ml$/.test(text)) return 'End the name with .pipeline.yaml.';
      return isTaken(text) ? `There is already a ${text}.` : null;
    },
  });
  return name && resolve(folder, name);
}

async function write(context: Context, file: string, invocation: Invocation): Promise<Buttons | undefined> {
  const done = await call(context, invocation);
  if (done) await vscode.window.showTextDocument(vscode.Uri.file(file), { preview: false });
  return done?.output;
}
