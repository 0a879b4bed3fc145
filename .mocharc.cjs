const { availableParallelism } = require('node:os');

module.exports = {
  require: ['tsx/cjs', './test/support/scratch.ts'],
  spec: ['test/**/*.test.ts'],
  ignore: ['test/agents/**', 'test/containers/**', 'test/extension/**', 'test/install/**', 'test/workers/**'],
  parallel: true,
  // Tests often wait for a process or the disk, so one for each core would leave cores idle.
  jobs: availableParallelism() + 2,
  // It only ends a test that hangs, so it leaves room for a busy machine.
  timeout: 180_000,
  reporter: 'dot',
  'forbid-only': true,
};
