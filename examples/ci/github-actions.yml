# Copy this to .github/workflows/generator.yml, in a repository with a pcgkit.toml at its top.
# It builds pcgkit from tools/pcgkit, a submodule or a copy of its source.
name: Generator

on: [push, pull_request]

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          submodules: true
      - name: Install pcgkit
        run: cargo install --locked --path tools/pcgkit
      - name: Check the generator
        run: pcgkit check --out report --format csv,json,png,html
      - name: Show the summary
        if: ${{ !cancelled() && hashFiles('report/check-summary.md') != '' }}
        run: cat report/check-summary.md >> "$GITHUB_STEP_SUMMARY"
      - name: Keep the report
        if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: pcgkit-report
          path: report/
