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
      # pcgkit is built only when its source has changed.
      - name: Look for pcgkit in the cache
        id: cache
        uses: actions/cache/restore@v4
        with:
          path: ~/.cargo/bin/pcgkit
          key: pcgkit-${{ runner.os }}-${{ runner.arch }}-${{ hashFiles('tools/pcgkit/**', '!tools/pcgkit/.git') }}
      - name: Install a Rust toolchain
        if: steps.cache.outputs.cache-hit != 'true'
        run: rustup toolchain install stable --profile minimal
      - name: Install pcgkit
        if: steps.cache.outputs.cache-hit != 'true'
        run: cargo +stable install --locked --path tools/pcgkit
      # It is saved now, since a job whose check fails would save nothing at its end.
      - name: Put pcgkit in the cache
        if: steps.cache.outputs.cache-hit != 'true'
        uses: actions/cache/save@v4
        with:
          path: ~/.cargo/bin/pcgkit
          key: ${{ steps.cache.outputs.cache-primary-key }}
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
