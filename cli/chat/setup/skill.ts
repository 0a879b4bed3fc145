// The skill that teaches an agent to use Pawl. It is short, and points to the manual for the rest.

/** `pawl` is the command that starts Pawl in this project. */
export function skillText(pawl: string): string {
  return `---
name: pawl
description: Write, validate and run Pawl pipelines (pipeline.yaml), bind a requirement to a test, and read why a gate or a run failed. Use it for any work on a Pawl pipeline, and when Pawl's gates refuse a stop.
---

# Pawl

A pipeline is a list of stages. A stage does work, and passes only when each criterion of its gate has evidence.

## Write a pipeline

\`${pawl} init\` writes a first \`pipeline.yaml\`. \`${pawl} import SPEC\` makes one from a spec's tasks.

\`\`\`yaml
version: 2

agents:
  coder: { use: claude }

stages:
  - id: implement
    prompt: Keep the cart when a card is declined. # Or "run", for a command.
    retry: 3
    gate:
      - require: The project shall pass its tests.
        run: npm test
      - require: If a card is declined, then the checkout shall keep the cart.
        tests:
          run: node --test --test-reporter=junit --test-reporter-destination="$PAWL_REPORT"
          match: declined card
        fails-first: true
\`\`\`

## Bind a requirement to a test

Write one "shall" sentence in \`require\`. Under \`tests\`, \`run\` writes a JUnit report to \`$PAWL_REPORT\`, and \`match\` names the tests
that prove the sentence. \`fails-first\` has a new test fail without the work. For a sentence in a spec, set \`requirements: FILE\`
and write \`ref: ID\` in place of \`require\`. \`${pawl} requirements FILE\` lists the ids.

## Validate, check and run

- \`${pawl} validate\` reports every mistake. Run it after each edit of a pipeline.
- \`${pawl} check --all --base HEAD\` checks the gates on the files as they are, and does no work.
- \`${pawl} run --detach\` starts a run, which changes files and may start agents. Start one only when asked.

## Read a failure

\`${pawl} status\` names the stage and the criterion, and \`${pawl} logs --stage STAGE\` has their output. Mend the cause, and then
\`${pawl} resume\`. A run that waits needs a person: tell the user, and never approve, reject or answer for them.

A hook checks the gates when you stop. Mend the code: never weaken a test, the pipeline or the hook to pass. If you cannot, say why and stop.

The MCP server \`pawl\` has tools for most of this. \`${pawl} docs\` lists the manual's pages, and \`${pawl} docs gates\` prints one.
`;
}
