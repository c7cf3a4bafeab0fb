# What .ci/run and .ci/nightly share. They source it at the top of the repository.
# Both need Debian on x64 with Node, npm, git, Python and micromamba, and root for what apt must install.
set -uo pipefail
export NO_COLOR=1

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
passed=0
failed=0

deno() { npx -y deno@2.9.6 "$@"; }

# Runs one step. It counts as the "N passed, N failed" that ends its output, or else as one check.
step() {
  echo "--- $* (at $SECONDS s)"
  "$@" 2>&1 | tee "$scratch/log"
  local code=${PIPESTATUS[0]} good=0 bad=0
  if [[ $(tail -n 1 "$scratch/log") =~ ^([0-9]+)\ passed,\ ([0-9]+)\ failed$ ]]; then
    good=${BASH_REMATCH[1]} bad=${BASH_REMATCH[2]}
  elif ((code == 0)); then
    good=1
  fi
  if ((code != 0)); then
    echo "FAILED: $*"
    ((bad > 0)) || bad=1
  fi
  passed=$((passed + good)) failed=$((failed + bad))
}

# Prints the sum of all steps, and fails if one of them did.
summarize() {
  echo "--- done (at $SECONDS s)"
  echo "$passed passed, $failed failed"
  ((failed == 0))
}

from_debian() {
  dpkg -s "$@" >/dev/null 2>&1 && return
  apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "$@" >/dev/null
}

# Without these, the tests of ACLs and extended attributes are skipped.
install_acl_tools() { from_debian acl attr; }

peers=$scratch/peers
install_peers() {
  micromamba create -q -y -p "$peers" -c conda-forge ripgrep=15 actionlint &&
    npm install --silent --prefix "$peers/npm" @ast-grep/cli@0.51.3
}

# A task, unlike `deno run`, first installs all of package.json.
run_tests() { deno task --quiet test "$@"; }

on_executable() { DOWSE_COMMAND=$1 run_tests --on deno tests/e2e tests/release; }

# Runs the comparisons with ripgrep, GNU grep, git and ast-grep, after install_peers. Those of the library run on the
# runtimes that $1 names. The other two only start dist/dowse, which is the same whichever runtime starts it.
compare_with_peers() {
  local of_library
  mapfile -t of_library < <(find tests/oracles -name '*.test.ts' | grep -vE '/(stand_in|front_ends|sdks)\.' | sort)
  step with_peers --on deno tests/oracles/{stand_in,front_ends}.test.ts
  step with_peers --on "$1" "${of_library[@]}"
}

with_peers() {
  DOWSE_RG_PATH=$peers/bin/rg DOWSE_AST_GREP=$peers/npm/node_modules/.bin/ast-grep DOWSE_COMMAND=dist/dowse \
    run_tests "$@"
}
