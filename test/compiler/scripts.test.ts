import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fc from 'fast-check';
import { outsideEffect } from '../../compiler/shell/effects';
import { scan } from '../../compiler/shell/scan';
import { sureSuccess } from '../../compiler/shell/sure-success';

const effects = (script) => scan(script).commands.flatMap(({ words }) => outsideEffect(words)?.name ?? []);

describe('an outside effect', () => {
  for (const [script, name] of [
    ['make && sudo -E TOKEN=x git -C "$DIR" push --tags', 'git push'],
    ['if ! timeout 5m npm \\\n  publish; then exit 1; fi', 'npm publish'],
    ['id="$(curl -sSXPOST "$URL" | jq -r .id)"', 'curl -X POST'],
    ['curl --request delete "$URL"', 'curl -X delete'],
    ['curl -fsS "$HOOK" --json @body.json', 'curl --json'],
    ['cat <<E | kubectl -n prod apply --dry-run=none -f -\ngit push\nE', 'kubectl apply'],
    ["cat <<-E\n\tit's here\n\tE\n(cd infra; /usr/bin/terraform -chdir=x apply)", 'terraform apply'],
    ['echo ${#A} a#b $((1 << 2))\nv=`docker push app`', 'docker push'],
  ])
    it(`is seen in ${JSON.stringify(script)}`, () => assert.deepEqual(effects(script), [name]));

  for (const script of [
    '# git push\nmake # && npm publish',
    'echo "now; git push" \'; npm publish\' git push',
    "cat > notes <<'E'\ngit push\nE",
    'git stash push; git push -n; git push . a:b; git log --grep push',
    'npm run publish-docs; npm publish --dry-run; kubectl apply --dry-run=client -f x; terraform plan',
    'curl -fsS "$URL"; curl -X GET -d q=1 "$URL"; curl -G -d q=1 "$URL"; curl -d x http://127.0.0.1:80/',
    'pawl step --once ship -- git push',
    'case "$1" in "git push") make ;; esac',
  ])
    it(`is not seen in ${JSON.stringify(script)}`, () => assert.deepEqual(effects(script), []));
});

describe('a script that cannot fail', () => {
  const isSure = (script, strict = true) => sureSuccess(scan(script).commands, strict) !== undefined;

  it('is told from one that can', () => {
    const sure = [
      ':',
      'exit 0',
      'echo "a; b"\n# make',
      'cd app\nmake 2>&1 ||\n  true',
      'a && echo yes || echo no',
    ];
    const unsure = [
      'make\nkill "$PID" || true',
      'make; exit 0',
      ': "${A:?}"',
      'set -u; echo "$A"',
      'cd out && echo there',
      'echo a > b/c',
      'true | grep x',
      'if a; then true; else false; fi',
    ];
    assert.deepEqual(
      [...sure, ...unsure].filter((script) => isSure(script)),
      sure,
    );
    assert.ok(isSure('make; exit 0', false));
  });

  it('really exits 0 in bash', () => {
    const command = fc.constantFrom(
      'true',
      'false',
      ': "a; false"',
      'exit 0',
      'exit 3',
      'set +e',
      'set -e',
      '! true',
      '(false)',
      'a=$(false)',
    );
    const pair = fc.tuple(command, fc.constantFrom('\n', '; ', ' && ', ' || ', ' | '));
    const scripts = fc
      .sample(fc.tuple(fc.array(pair, { maxLength: 3 }), command), { seed: 1, numRuns: 3000 })
      .map(([pairs, last]) => pairs.flat().join('') + last);
    const sure = [...new Set(scripts)].filter((script) => isSure(script));
    assert.ok(sure.length > 100);
    const each = 'for s; do (set -eo pipefail; eval "$s") >/dev/null 2>&1; [ $? = 0 ] || echo "$s"; done';
    assert.equal(spawnSync('bash', ['-c', each, '-', ...sure], { encoding: 'utf8' }).stdout, '');
  });
});

describe('the scanner', () => {
  it('gets to the end of any text', () => {
    const piece = fc.constantFrom(...'"\'`\\$(){}<>|&;#\n aE-'.split(''), '$(', '<<E', '$((', "$'");
    fc.assert(
      fc.property(fc.array(piece, { maxLength: 40, size: 'max' }), (pieces) => {
        const text = pieces.join('');
        const { commands, regions } = scan(text);
        for (const { start, end } of [...commands.flatMap(({ words }) => words), ...regions])
          assert.ok(start <= end && end <= text.length);
      }),
      { seed: 1, numRuns: 2000 },
    );
    assert.deepEqual(effects(`git push; ${'"$('.repeat(100_000)}`), ['git push']);
  });
});
