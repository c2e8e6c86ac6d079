#!/usr/bin/env bash
# Usage: pull-request.sh SOURCE BASE NUMBER ADDRESS
# Prints, as Markdown, what pull request NUMBER changes in SOURCE since the revision BASE. Markdown can show only a picture
# that is on the web, so this one is pushed to a ref of its own. ADDRESS is the repository's, as in https://github.com/me/game.
set -euo pipefail
source=$1 base=$2 number=$3 address=$4
out=${PCGKIT_OUT:-report/diff}

"${PCGKIT:-pcgkit}" diff "$source" --against "$base" --out "$out" --quiet

picture=$(git hash-object -w "$out/diff.png")
tree=$(printf '100644 blob %s\tdiff.png\n' "$picture" | git mktree)
commit=$(git -c user.name=pcgkit -c user.email=pcgkit@localhost commit-tree "$tree" -m "The picture of pull request $number")
# A pull request from a fork may not push.
if git push --quiet --force origin "$commit:refs/pcgkit/pull-$number" >&2; then
    sed "s|](diff.png)|]($address/raw/$commit/diff.png)|" "$out/diff-summary.md"
else
    sed 's|^!\[.*](diff.png)$|The picture is `diff/diff.png` in the report that this job keeps.|' "$out/diff-summary.md"
fi
