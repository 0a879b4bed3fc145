import assert from 'node:assert/strict';
import { rename } from '../../server/navigation/rename';
import { MAIN, project } from './navigating';

const OUT = '>> "$PAWL_OUTPUT"';

/** The script starts on line 5. */
const stageWith = (script) =>
  `stages:\n  - id: a\n    outputs: { «$0size»: string, other: string }\n    run: |\n      ${script.replaceAll('\n', '\n      ')}\n`;

/** Renames the name at the cursor, checks that just the marked places change, and gives the note. */
function renamed(marked, files = {}) {
  const here = project({ [MAIN]: marked.replace(/[«»]/g, ''), ...files });
  const { changes, note } = here.ask(rename, 'count').value;
  assert.equal(here.edited(changes)[MAIN], marked.replace(/«.*?»/g, 'count'));
  return note;
}

describe('server: renaming what scripts write and read', () => {
  for (const script of [
    `size=3\necho "«size»=$size" ${OUT}\necho -n «size»=\${size} >$PAWL_OUTPUT`,
    `if test -f a; then echo '«size»=1' ${OUT}; else echo «size»=2 >> "\${PAWL_OUTPUT}"; fi`,
    `echo -e "other=1\\n«size»=2" ${OUT}`,
    `echo $'other=1\\n«size»=2' ${OUT}`,
    `echo "other=$(echo "a=b")\n«size»=$((1 + 2))" \\\n  ${OUT}`,
    `printf 'other=%s\\n«size»=%d\\n' a 1 ${OUT}`,
    `printf '%s=%s\\n' other 1 «size» "$n" ${OUT}`,
    `printf '%s\\n' "other=1" "«size»=2" ${OUT}`,
    `cat ${OUT} <<END\nother=$(date)\n«size»=2\nEND`,
    `cat <<-'END' ${OUT}\n\t«size»=2\n\tEND`,
    `cat <<< "«size»=2" ${OUT}`,
    `echo «size»=1 | tee -a "$PAWL_OUTPUT" > /dev/null`,
    `tee -a "$PAWL_OUTPUT" <<END\n«size»=1\nEND`,
    `{ echo other=1; echo «size»=2; } ${OUT}`,
    `{\n  if true; then\n    { echo «size»=1; }\n  fi\n  echo "«size»<<END"\n  cat notes\n  echo END\n} ${OUT}`,
    `(\n  echo other=1\n  echo «size»=2\n) ${OUT}`,
    `for n in 1 2; do echo "«size»=$n"; done ${OUT}`,
    `case $1 in\n  a) echo «size»=1 ;;\n  *) echo «size»=2 ;;\nesac ${OUT}`,
    `out="$PAWL_OUTPUT"\necho «size»=1 >> "$out"`,
    `exec ${OUT}\necho «size»=1`,
    `save() { echo "«size»=$1" ${OUT}; }\nsave 1`,
    `echo '{"other": "a", "«size»": 1}' > "$PAWL_OUTPUT"`,
    `echo "{\\"«size»\\": $n}" > "$PAWL_OUTPUT"`,
    `cat > "$PAWL_OUTPUT" <<END\n{\n  "other": "}",\n  "«size»": $n\n}\nEND`,
  ])
    it(`changes each write in ${JSON.stringify(script)}`, () =>
      assert.equal(renamed(stageWith(script)), undefined));

  for (const rest of [
    'echo size=1 > .env',
    `echo 'other={"size": 1}' ${OUT}`,
    `echo '{"other": {"size": 1}}' ${OUT}`,
    `printf 'other<<END\\nsize=1\\nEND\\n' ${OUT}`,
    `{ echo size=1 >&2; } ${OUT}`,
    `echo "$name=1" ${OUT}`,
    `cat values.txt ${OUT}`,
    `echo size=1 | sort ${OUT}`,
    `jq -n '{size: 1}' ${OUT}`,
    `pawl step measure -- make measure ${OUT}`,
    'measure --to "$PAWL_OUTPUT"',
    './measure',
    'node measure.mjs',
  ])
    it(`leaves ${JSON.stringify(rest)} as it is, and names its line`, () =>
      assert.equal(
        renamed(stageWith(`echo «size»=1 ${OUT}\n${rest}`)),
        'Look at line 6 of pipeline.yaml, where "size" may still be written or read.',
      ));

  it('names a command, or a probe, in which it finds no write', () => {
    assert.match(
      renamed(stageWith('make')),
      /"a" must now write its output as "count".* line 4 of pipeline.yaml/,
    );
    const probed = `${stageWith(`echo «size»=1 ${OUT}`)}    effect: once\n    probe: `;
    assert.match(renamed(`${probed}make probe\n`), /must now write.* line 7 /);
    assert.equal(renamed(`${probed}[sh, -c, 'echo «size»=1 ${OUT}']\n`), undefined);
  });

  it("names a prompt's prose", () => {
    const head = 'agents: { c: { use: claude } }\nstages:\n  - id: a\n    outputs: { «$0size»: number }\n';
    assert.match(renamed(`${head}    prompt: Give the size.\n`), /line 5 of pipeline.yaml/);
    assert.match(
      renamed(`${head}    prompt-file: a.md\n`, { 'a.md': 'Go.\n\nSet `size`.' }),
      /line 3 of a.md/,
    );
    assert.equal(renamed(`${head}    prompt: Measure it.\n`), undefined);
  });

  it('names where a script reads an input, an output or a stage by its name', () => {
    const inputs = 'inputs: { «$0size»: number }\nstages:\n  - id: a\n';
    assert.match(
      renamed(`${inputs}    env: { ALL: "\${{ inputs }}" }\n    run: jq .size <<< "$ALL"\n`),
      /lines 4 and 5 /,
    );
    assert.match(renamed(`${inputs}    run: pawl run -i size=1\n`), /line 4 /);
    assert.equal(
      renamed(`${inputs}    env: { size: "\${{ inputs.«size» }}" }\n    run: size "$size"\n`),
      undefined,
    );

    const reader = `  - id: b\n    env: { ALL: "\${{ stages.a.outputs }}" }\n    run: make\n`;
    assert.match(renamed(stageWith(`echo «size»=1 ${OUT}`) + reader), /line 7 /);

    const stages = 'stages:\n  - { id: «$0build», run: make build }\n';
    assert.equal(renamed(stages), undefined);
    assert.match(renamed(`${stages}hooks:\n  stop: test "$PAWL_STAGE" = build\n`), /line 4 /);
  });
});
