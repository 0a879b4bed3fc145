// One job of work, as a pipeline for Pawl and as a workflow for GitHub's tools. No two stages have the same text.

const PIPELINE = `name: services
inputs:
  target: { enum: [staging, production], default: staging }
env:
  CI: "true"
stages:
`;

const stage = (n) => `  # Builds and tests service ${n}.
  - id: service-${n}
    if: inputs.target == 'staging' || ${n > 0 ? `stages.service-${n - 1}.outputs.size > ${n}` : "inputs.target == 'production'"}
    timeout: 10m
    env:
      SERVICE: service-${n}
      TARGET: \${{ inputs.target }}-${n}
    run: |
      npm ci --workspace "services/$SERVICE"
      npm run build --workspace "services/$SERVICE" -- --target "$TARGET"
      echo "size=$(wc -c < dist/service-${n}.js)" >> "$PAWL_OUTPUT"
    outputs:
      size: { type: number, default: 0 }
    gate:
      - require: When service ${n} is built, the service shall pass its tests.
        run: npm test --workspace services/service-${n}
      - require: The bundle shall be smaller than ${100_000 + n} bytes.
        expect: outputs.size < ${100_000 + n}

`;

const WORKFLOW = `name: services
on:
  workflow_dispatch:
    inputs:
      target: { type: choice, options: [staging, production], default: staging }
env:
  CI: "true"
jobs:
`;

const job = (n) => `  # Builds and tests service ${n}.
  service-${n}:
    needs: ${n > 0 ? `service-${n - 1}` : 'start'}
    if: inputs.target == 'staging' || needs.${n > 0 ? `service-${n - 1}.outputs.size > ${n}` : "start.result == 'success'"}
    runs-on: ubuntu-latest
    timeout-minutes: 10
    env:
      SERVICE: service-${n}
      TARGET: \${{ inputs.target }}-${n}
    outputs: { size: "\${{ steps.build.outputs.size }}" }
    steps:
      - id: build
        run: |
          npm ci --workspace "services/$SERVICE"
          npm run build --workspace "services/$SERVICE" -- --target "$TARGET"
          echo "size=$(wc -c < dist/service-${n}.js)" >> "$GITHUB_OUTPUT"
      - { name: Service ${n} passes its tests, run: npm test --workspace services/service-${n} }
      - { name: The bundle is too large, if: "steps.build.outputs.size >= ${100_000 + n}", run: exit 1 }

`;

const START = '  start: { runs-on: ubuntu-latest, steps: [{ run: npm --version }] }\n';
const LINES_EACH = stage(0).split('\n').length - 1;

const repeated = (part, lines, copy) =>
  Array.from({ length: Math.round(lines / LINES_EACH) }, (_, i) => part(i))
    .join('')
    .replaceAll('service-', `service${copy}-`);

/** Each has about `lines` lines. Files with another `copy` have other names in them. */
export const pipeline = (lines, copy = '') => PIPELINE + repeated(stage, lines, copy);
export const workflow = (lines, copy = '') => WORKFLOW + START + repeated(job, lines, copy);
