import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { description } from '../../cli/report/pr/description';
import { readProposal } from '../../runtime/reading/report/proposal';
import { project } from '../support/project';
import { reportAs, tokensOf } from './support';

const AGENT = 'agents: { coder: { protocol: stdin, command: [sh, agent.sh] } }\ndefaults: { agent: coder }';

async function described(p, name) {
  const markdown = await reportAs(p, 'pr');
  if (process.env.PAWL_TEST_SAMPLES) writeFileSync(`${process.env.PAWL_TEST_SAMPLES}/${name}.md`, markdown);
  assert.ok(markdown.length < 65_536);
  assert.ok(!markdown.includes(p.dir), markdown);
  return markdown;
}

describe('report --format pr', () => {
  it("describes one stage, with the agent's words as text and no secret, path or edit of a person's", async () => {
    const p = project(
      `version: 2
description: Fixes a bug.
secrets: [KEY]
inputs: { bug: string, region: { default: private-region } }
${AGENT}
stages:
  - id: fix
    env: { REGION: "\${{ inputs.region }}" }
    prompt: "Mend the total. It goes wrong so: \${{ inputs.bug }}"
    gate:
      - { require: The total shall be right., run: grep -q right total.txt, fails-first: true }
      - { require: The change shall be small., approve: Is it? }
`,
      {
        'total.txt': 'wrong\n',
        'notes.txt': 'mine\n',
        '.gitignore': '*.log\n',
        'agent.sh': `echo right > total.txt; echo x > build.log; printf '\\0' > new.bin
pawl usage --cost 0.5 --tokens 1200
echo "## Summary"; echo "I changed \\\`$PWD/total.txt\\\` with $KEY, see $PAWL_ARTIFACTS/notes.md and $HOME/.npm/log."
echo; echo '- **Fixes** #1, closes octo/repo#2, cc @octocat \`a\`@b <img src=x> [link](http://example.com)'
echo '</details>'; echo '==='; echo '- [ ] box'; printf '%s\\n' '\`\`\`json' '{"a":1}' '\`\`\`'`,
      },
    );
    p.env.KEY = 'hunter2-hunter2';
    p.write({ 'draft.txt': 'mine\n' });
    await p.json(3, 'run', '-i', 'bug=It is off by one, says @ann. hunter2-hunter2');
    assert.match(await described(p, 'waiting'), /WARNING[\s\S]*`fix` waits for an approval/);
    p.write({ 'notes.txt': 'edited\n' });
    await p.json(0, 'approve');
    p.write({ 'notes.txt': 'edited again\n' });
    delete p.env.KEY;
    const markdown = await described(p, 'one');
    assert.match(markdown, /^Fixes a bug\.\n\n\*\*Bug:\*\* It is off by one, says `@ann`\. /);
    assert.match(markdown, /- Mend the total\n\n2 files changed, \+1 −1:/);
    assert.match(markdown, /\| `new\.bin` \(new\) \| binary \|\n\| `total\.txt` \| \+1 −1 \|/);
    assert.match(markdown, /I changed `total\.txt` with /);
    assert.match(
      markdown,
      /✅ \| The total shall be right\. \| `grep -q right total\.txt` passed\. It failed before/,
    );
    assert.match(markdown, /0\.50 USD, 1,200 tokens/);
    assert.doesNotMatch(
      markdown,
      /hunter2|KEY|private-region|notes\.txt|draft|build\.log|\.npm|attempts\/|WARNING|"a"/,
    );
    const tokens = tokensOf(markdown);
    assert.deepEqual(
      tokens.filter(({ type }) => /html|link|image/.test(type)),
      [],
    );
    assert.deepEqual(
      tokens.filter(({ type, content }) => type === 'text' && /@|#\d/.test(content)),
      [],
    );
    assert.equal(tokens.filter(({ type }) => type === 'heading_open').length, 2);

    p.write({ 'total.txt': 'right, and edited\n' });
    assert.match(
      await described(p, 'edited'),
      /total\.txt` passed\. It failed before the work\. Other changes came after it\./,
    );
  });

  it('folds 40 modules, explains those that failed, and takes the files from the branch', async () => {
    const modules = Array.from({ length: 40 }, (_, index) => `m${index + 1}`);
    const p = project(
      `version: 2
description: Ports each module to the new logger.
checkpoint: { files: commit }
${AGENT}
stages:
  - id: port
    for-each: ${JSON.stringify(modules)}
    on-fail: continue
    env: { MODULE: "\${{ item }}" }
    prompt: Port \${{ item }} to the new logger.
    gate:
      - require: The module shall use the new logger.
        run: grep -q new "src/$MODULE.js" || { echo "$PWD/src/$MODULE.js still has the old one"; exit 1; }
        recheck: false
`,
      {
        ...Object.fromEntries(modules.map((name) => [`src/${name}.js`, 'old\n'])),
        'agent.sh': `case $MODULE in m7|m8|m30) echo broken ;; *) echo new ;; esac > "src/$MODULE.js"
echo "Replaced the old logger in $MODULE."`,
      },
    );
    p.write({ 'draft.txt': 'mine\n' });
    const { branch, dir } = await p.json(0, 'run');
    const markdown = await described(p, 'forty');
    assert.match(markdown, /^> \[!WARNING\]\n> This is not complete: 3 stages failed/);
    assert.match(markdown, /- Port each of these to the new logger \(37 of 40\): `m1`, /);
    assert.match(markdown, /<summary>37 files changed, \+37 −37</);
    assert.match(markdown, /- `port` for `m7`, `m8`, `m30` failed on .* That work is left out\./);
    assert.doesNotMatch(markdown, /draft\.txt|src\/m8\.js|logger in m7/);
    assert.ok(markdown.replace(/<details>[\s\S]*?<\/details>/g, '').split('\n').length < 35, markdown);

    assert.match(markdown, /passed for 37 of 40, and failed for `m7`, `m8`, `m30`\./);

    // Every section overflows, with text that grows most when it is escaped.
    const { proposal } = await readProposal(dir);
    const { report, work } = proposal;
    const long = (index) => `${index} ${'<語_'.repeat(700)}`;
    const many = (make) => Array.from({ length: 300 }, (_, index) => make(long(index), index));
    const [passed, failed] = ['m1', 'm7'].map((name) =>
      report.stages.find(({ id }) => id === `port[${name}]`),
    );
    const stages = many((id, index) => ({
      ...(index % 2 ? passed : failed),
      ...{
        id,
        name: id,
        parent: null,
        criteria: [],
        reason: id,
        output: id,
        usage: index < 5 ? { cost: 1 } : {},
      },
    }));
    const huge = description({
      description: long(0),
      inputs: many((name) => ({ name, value: name })),
      work: Object.fromEntries(many((id) => [id, { ...work[passed.id], reply: id, acceptedChecks: [id] }])),
      result: {
        ...proposal.result,
        files: many((path) => ({ path, kind: 'added', from: null, lines: null })),
      },
      report: { ...report, stages, requirements: many((text) => ({ ...report.requirements[0], text })) },
    });
    assert.ok(Buffer.byteLength(huge) < 65_536, String(Buffer.byteLength(huge)));
    for (const noun of ['input', 'stage', 'file', 'account', 'item', 'note', 'requirement'])
      assert.match(huge, new RegExp(`… and \\d+ more ${noun}s`));

    p.git('branch', '-f', branch, `${branch}~1`);
    assert.match(await described(p, 'moved'), /The branch has moved[\s\S]*37 files changed/);
  });

  it('names changed checks that a person accepted', async () => {
    const p = project(
      `version: 2
${AGENT}
stages:
  - id: rename
    name: Greet in French
    prompt: Say bonjour.
    gate: [{ require: The project shall pass its tests., run: sh test/greeting.test.sh }]
`,
      {
        greeting: 'hello\n',
        'test/greeting.test.sh': 'grep -q hello greeting\n',
        'agent.sh': 'echo bonjour > greeting; echo "grep -q bonjour greeting" > test/greeting.test.sh',
      },
    );
    await p.json(3, 'run');
    await p.json(0, 'approve', '-m', 'The greeting is meant to change');
    assert.match(
      await described(p, 'accepted'),
      /## Review with care\n\n- `rename`: .*greeting\.test\.sh.* approved: The greeting is meant to change/,
    );
  });
});
