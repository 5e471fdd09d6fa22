# Save as .github/workflows/scan.yml in a repository that has agents' logs under logs/.
name: Scan

on:
  push:

permissions:
  contents: read
  security-events: write

jobs:
  scan:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      # Name the repository that you get atrx from, and a commit of it.
      - run: cargo install --locked --git https://github.com/OWNER/atrx --rev REVISION atrx
      - run: atrx scan logs --sarif --redact --output atrx.sarif
      - uses: github/codeql-action/upload-sarif@v4
        # An incomplete scan fails the step above, and its findings are still worth having.
        if: ${{ !cancelled() }}
        with:
          sarif_file: atrx.sarif
