# shellcheck shell=bash
# For the tests written in shell. Each function named test_* runs in a subshell that stops at the
# first failure, in an empty folder. Arguments choose tests by prefix. ci/test sets PACKAGE (the
# installed package) and BUILD (the tests' build folder).
# shellcheck disable=SC2034 # the tests use it
root=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
PATH=$PACKAGE/bin:$PATH
export LC_ALL=C

fail() {
  echo "$*"
  exit 1
}

skip() {
  echo "$*"
  exit 77
}

same() { [ "$1" = "$2" ] || fail "expected '$2', got '$1'"; }
contains() { [[ $1 == *"$2"* ]] || fail "expected to find '$2' in: $1"; }
lacks() { [[ $1 != *"$2"* ]] || fail "found '$2' in: $1"; }

# exits STATUS TEXT COMMAND...
# The command must exit with that status, and print the text to standard error.
exits() {
  local status=0 message
  message=$("${@:3}" 2>&1 >/dev/null) || status=$?
  [ "$status" = "$1" ] || fail "${*:3} gave status $status, expected $1: $message"
  contains "$message" "$2"
}

need_gpu() { cudajit devices || { [ -z "${CUDAJIT_TEST_NEED_GPU:-}" ] && skip "NO GPU"; }; }
with_mock_gpus() { CUDAJIT_DRIVER=$BUILD/libmock_driver.so MOCK_GPUS=$1 "${@:2}"; }

as_root() { if [ "$(id -u)" = 0 ]; then "$@"; else sudo -E "$@"; fi; }

# run_in ROOT PROGRAM [ARGUMENT]...
run_in() {
  as_root cp "$2" "$1/cudajit-test"
  as_root "$(PATH=$PATH:/usr/sbin command -v chroot)" "$1" /cudajit-test "${@:3}"
}

run_tests() {
  local passed=0 failed=0 skipped=0 name folder
  for name in $(compgen -A function "test_${1:-}"); do
    folder=$(mktemp -d)
    (set -euo pipefail && mkdir "$folder/work" && cd "$folder/work" && export CUDAJIT_CACHE_DIR=$folder/cache; "$name") >"$folder/log" 2>&1
    case $? in
      0) passed=$((passed + 1)) && echo "ok      ${name#test_}" ;;
      77) skipped=$((skipped + 1)) && echo "SKIPPED ${name#test_}: $(tail -n 1 "$folder/log")" ;;
      *) failed=$((failed + 1)) && echo "FAILED  ${name#test_}" && tail -n 30 "$folder/log" ;;
    esac
    rm -rf "$folder"
  done
  echo "$passed passed, $failed failed, $skipped skipped"
  [ $failed = 0 ] && [ $((passed + skipped)) -gt 0 ]
}
