# Copy this to .github/workflows/generator.yml, in a repository with a pcgkit.toml at its top.
# It builds pcgkit from tools/pcgkit, a submodule or a copy of its source.
name: Generator

on: [push, pull_request]

permissions:
  # For the picture of a pull request, and for its comment. Without them, the job's page still has the finding.
  contents: write
  pull-requests: write

jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          submodules: true
          # A pull request is checked out as a merge, whose first parent is what `diff` compares with.
          fetch-depth: 2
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
      - name: Say what the pull request changes
        if: ${{ !cancelled() && github.event_name == 'pull_request' }}
        env:
          GH_TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.number }}
        run: |
          tools/pcgkit/examples/ci/pull-request.sh mine HEAD^1 "$NUMBER" "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" > "$RUNNER_TEMP/diff.md"
          cat "$RUNNER_TEMP/diff.md" >> "$GITHUB_STEP_SUMMARY"
          gh pr comment "$NUMBER" --body-file "$RUNNER_TEMP/diff.md" --edit-last --create-if-none || echo "A fork may not comment."
      - name: Keep the report
        if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: pcgkit-report
          path: report/
