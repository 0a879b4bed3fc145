// The outline of one file: its inputs, agents and outputs, and its stages with their criteria.
import { type DocumentSymbol, type SymbolInformation, SymbolKind } from 'vscode-languageserver';
import { GROUP_KEYS, WORK_KEYS } from '../../compiler/emit/work';
import type { Source, Span } from '../../compiler/files/source';
import { EVIDENCE_KEYS } from '../../compiler/kinds';
import { child, entries, entry, head, mappings, type Node, scalar, scalars } from '../../compiler/yaml/tree';
import { documentAt, type Project, rangeOf, sourceSpan } from './document';
import { PLAIN } from './markup';

const SECTIONS = { inputs: SymbolKind.Variable, agents: SymbolKind.Object, outputs: SymbolKind.Property };

export function symbols(project: Project, uri: string): DocumentSymbol[] | null {
  const { root, report } = documentAt(project, uri)?.yaml ?? {};
  if (!report) return null;
  const { source } = report;
  const sections = Object.entries(SECTIONS).flatMap(([name, kind]) => {
    const section = entry(root, name);
    if (!section) return [];
    const children = entries(section.value).map(({ key, value }) => {
      const detail = value.kind === 'scalar' ? value : (scalar(value, 'type') ?? scalar(value, 'use'));
      return symbol(source, key.text, detail?.text, kind, through(key, value), key);
    });
    return [
      symbol(
        source,
        name,
        '',
        SymbolKind.Namespace,
        through(section.key, section.value),
        section.key,
        children,
      ),
    ];
  });
  return [...sections, ...stagesIn(root, source, new Set())].sort(
    (a, b) => a.range.start.line - b.range.start.line,
  );
}

/** A flat list, for an editor that does not support nested symbols. */
export function flatten(tree: DocumentSymbol[], uri: string, containerName = ''): SymbolInformation[] {
  return tree.flatMap(({ name, kind, range, children = [] }) => [
    { name, kind, location: { uri, range }, containerName },
    ...flatten(children, uri, name),
  ]);
}

/** A stage that aliases repeat is listed once. */
function stagesIn(holder: Node | undefined, source: Source, seen: Set<Node>): DocumentSymbol[] {
  return mappings(child(holder, 'stages')).flatMap((node) => {
    if (seen.has(node)) return [];
    seen.add(node);
    const id = scalar(node, 'id');
    const work = WORK_KEYS.find((key) => child(node, key));
    const criteria = mappings(child(node, 'gate')).map((each) => criterion(each, source));
    const children = [...stagesIn(node, source, seen), ...criteria];
    const kind = work && GROUP_KEYS.includes(work) ? SymbolKind.Module : SymbolKind.Function;
    return [
      symbol(source, id?.text, scalar(node, 'name')?.text ?? work, kind, node, id ?? head(node), children),
    ];
  });
}

function criterion(node: Node, source: Source): DocumentSymbol {
  const words = (of: Node | undefined): string[] => scalars(of).map(({ text }) => text);
  const evidence = EVIDENCE_KEYS.find((key) => child(node, key));
  const [refs, written] = [words(child(node, 'ref')), child(node, evidence ?? '')];
  const name =
    scalar(node, 'require')?.text ??
    (refs.length > 0 ? `ref ${refs.join(', ')}` : words(child(written, 'run') ?? written).join(' '));
  return symbol(source, name, evidence, SymbolKind.Boolean, node, head(node));
}

/** The span from a key to the end of its value. An alias's value lies before its key, and is ignored. */
function through(key: Span, value: Span): Span {
  return { start: key.start, end: Math.max(key.end, value.end) };
}

/** VS Code drops the whole outline for an empty name, or for a selection outside its range. */
function symbol(
  source: Source,
  name: string | undefined,
  detail: string | undefined,
  kind: SymbolKind,
  whole: Span,
  selection: Span,
  children: DocumentSymbol[] = [],
): DocumentSymbol {
  const inside = whole.start <= selection.start && selection.end <= whole.end;
  return {
    name: PLAIN.text(name ?? '') || '(unnamed)',
    detail: PLAIN.text(detail ?? ''),
    kind,
    range: rangeOf(sourceSpan(source, whole)),
    selectionRange: rangeOf(
      sourceSpan(source, inside ? selection : { start: whole.start, end: whole.start }),
    ),
    children,
  };
}
