import { type Draft, inputsRead, type Site } from '../emit/draft';
import { envMover } from '../emit/move-to-env';
import { fixOf } from '../emit/text';
import { partsOf } from '../expressions/compile';
import { inBraces, type Lookalike, lookalikesIn } from '../expressions/lookalikes';
import { closestMatch } from '../reporting/suggest';
import { quote } from '../reporting/wording';
import { locate } from '../yaml/locate';

/** The most findings in one text, since each is checked against all of it. */
const MOST = 50;

/** `{{ inputs.x }}` and `${ inputs.x }` are plain text, so the value never arrives. */
export function notAnExpression({ texts }: Draft): void {
  for (const { node, site, isScript } of texts) {
    const { report } = site;
    const slips = lookalikesIn(node.text)
      .slice(0, MOST)
      .map((each) => withoutSuffix(each, site))
      .filter((each) => namesAValue(each, site) && !isForAnother(each, node.text, isScript));
    const move = isScript && slips.length > 0 ? envMover(node, site) : undefined;
    for (const slip of slips) {
      const expression = inBraces(slip.body);
      // Another language's filter, or a misspelt name, would only become an error.
      const { sound } = partsOf(slip.body, site.names);
      const { advice, fix } = move?.(slip, expression) ?? {
        advice: `Write ${expression}.`,
        fix: fixOf(
          `Change to ${quote(expression)}`,
          node,
          [{ start: slip.start, end: slip.end, text: expression }],
          site,
        ),
      };
      report.add(
        'not-an-expression',
        locate(report.source, node, slip),
        `${quote(node.text.slice(slip.start, slip.end))} is not an expression, so Pawl puts no value there. ${sound ? advice : `An expression is CEL in \${{ }}${isScript ? ', and reaches a script through "env"' : ''}.`}`,
        sound ? fix : undefined,
      );
      if (slip.root === 'inputs' && slip.member) inputsRead(site.file.report).add(slip.member);
    }
  }
}

/** With no braces, nothing marks where a name ends: ".txt" is no part of `$inputs.name.txt`. */
function withoutSuffix(slip: Lookalike, site: Site): Lookalike {
  const body = slip.body.replace(/(?<=\..*)\.[\w-]+$/, '');
  if (slip.opener !== '$' || body === slip.body || partsOf(slip.body, site.names).sound) return slip;
  return partsOf(body, site.names).type.kind === 'string'
    ? { ...slip, body, end: slip.start + 1 + body.length }
    : slip;
}

/** Whether it names something that this pipeline has in this place. Other tools have `inputs` too. */
function namesAValue({ root, member }: Lookalike, { names }: Site): boolean {
  const type = names.variables.get(root);
  if (!type) return false;
  if (member === undefined) return type.kind !== 'members' || root === 'item';
  if (type.kind !== 'members') return type.kind === 'dyn' || type.kind === 'map';
  return (
    type.get(member) !== undefined || (root === 'inputs' && closestMatch(member, type.names()) !== undefined)
  );
}

/** Whether it is a variable of a shell, or of a program or template that the text holds. */
function isForAnother({ root, member, opener, start }: Lookalike, text: string, isScript: boolean): boolean {
  if (member === undefined) {
    const isShell =
      opener === '${' ? isScript && text[start + opener.length] !== ' ' : /^\$\(*$/.test(opener);
    // An author who writes it rightly elsewhere in the text means this one.
    if (isShell || new RegExp(String.raw`\$\{\{ *${root}\b`).test(text)) return true;
  }
  const declared = String.raw`\b(?:for|const|let|var|as|read(?: -r)?)[ (]+(?:\w+, *)?${root}\b(?!\.)(?= *(?:$|[=,;)}]|(?:in|of)\b))`;
  const bound = String.raw`(?<![\w.-])${root}(?:=| = |(?:, *\w+)?\)? *=>)|v-for="\(?(?:\w+, *)?${root}\b`;
  const loop = root === 'item' ? String.raw`|\b(?:with_\w+|loop):` : '';
  return new RegExp(`${declared}|${bound}${loop}`, 'm').test(text);
}
