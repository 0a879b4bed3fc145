- id: pawl-validate
  name: Validate Pawl pipelines
  description: Checks every pipeline when a YAML or Markdown file changes.
  # As a "node" hook, newer pre-commit would install it with `npm install -g git+URL`, which cannot build it.
  language: script
  entry: scripts/from-source.mjs validate
  # A change to a file that a pipeline uses, or to its requirements, can break a pipeline that has not changed.
  files: \.(ya?ml|md)$
  pass_filenames: false
