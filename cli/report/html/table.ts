// The HTML table of requirements, each with its evidence, verdict and git tree.
import { count } from '../../../compiler/reporting/wording';
import type { Check, Requirement } from '../../../runtime/reading/report/shape';
import { byFile, condense } from '../condense';
import { type Markup, markup } from '../markup';
import { labels, oneLine, remarks, STANDING_WORDS, shortTree, UNNAMED } from '../wording';
import { badge } from './parts';

export function sentence({ ref, text }: Pick<Requirement, 'ref' | 'text'>): Markup {
  return markup`${ref && markup`<b>${ref.id}</b> `}${text}`;
}

export function requirementTables(requirements: Requirement[]): Markup[] {
  return byFile(requirements).map(
    ([file, members]) => markup`<table>
<caption>From ${file === null ? 'the gates' : markup`<code>${file}</code>`}</caption>
<thead><tr>${['Requirement', 'Evidence', 'Verdict', 'Tree'].map((title) => markup`<th scope="col">${title}</th>`)}</tr></thead>
${members.map(rows)}</table>\n`,
  );
}

function rows(requirement: Requirement): Markup {
  const { standing } = requirement;
  const whole = badge(standing, STANDING_WORDS[standing]);
  const checks = condense(requirement.checks).map(({ check, others }) => cells(check, others));
  const [first = markup`<td class="note">${UNNAMED}</td><td>${whole}</td><td></td>`, ...rest] = checks;
  return markup`<tbody><tr><th scope="rowgroup" rowspan="${rest.length + 1}">${sentence(requirement)}${
    rest.length > 0 && markup`<p><span class="note">In all:</span> ${whole}</p>`
  }</th>${first}</tr>${rest.map((each) => markup`<tr>${each}</tr>`)}</tbody>\n`;
}

function cells(check: Check, others: number): Markup {
  const { evidence, source, stage, standing, tree } = check;
  const tags = labels(check).map(
    (label, index) => markup`<span class="tag ${index === 0 && evidence}">${label}</span> `,
  );
  const what = source && markup`<code title="${source}">${oneLine(source, 120)}</code> `;
  const where = markup`<span class="note">in ${stage}${others > 0 && ` and ${count(others, 'other')}`}</span>`;
  return markup`<td>${tags}${what}${where}${remarks(check).map((remark) => markup`<p class="note said">${remark}</p>`)}</td>
<td>${badge(standing, STANDING_WORDS[standing])}</td><td>${tree && markup`<code title="${tree}">${shortTree(tree)}</code>`}</td>`;
}
