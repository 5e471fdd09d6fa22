# Save as .github/workflows/rules.yml in a repository of rules.
name: Rules

on:
  pull_request:

permissions:
  contents: read

jobs:
  gate:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          # The gate reads the base revision from the history.
          fetch-depth: 0
          persist-credentials: false
      # Name the repository that you get atrx from, and a tag or commit of it.
      - uses: OWNER/atrx@REVISION
        with:
          path: rules
          benign: corpus/benign.jsonl
