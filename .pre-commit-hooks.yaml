# pre-commit's `rust` language installs the package at a repository's root, and this root is a
# workspace with no package. The hooks are scripts that build atrx on first use instead.
- id: atrx-validate
  name: atrx validate
  description: Check the changed rules against the schema and the lints.
  entry: tools/run-atrx validate
  language: script
  files: ^rules/.*\.ya?ml$
  require_serial: true

- id: atrx-test
  name: atrx test
  description: Run the test cases of the changed rules.
  entry: tools/run-atrx test
  language: script
  files: ^rules/.*\.ya?ml$
  require_serial: true

- id: atrx-gate
  name: atrx gate
  description: Fail on what the commit makes worse.
  entry: tools/run-atrx gate
  args: [rules, --base-ref, HEAD]
  language: script
  pass_filenames: false
  # pre-commit doesn't count a deleted file as changed, and deleting a rule can lose an attack.
  # It names no `stages`, since pre-commit renamed them in 3.2, and no spelling suits both sides.
  always_run: true
