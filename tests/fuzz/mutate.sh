#!/usr/bin/env bash
# usage: tests/fuzz/mutate.sh FIRST COUNT [FOLDER]
# Runs mutate.c with the package in dist/out/, on our own short CUDA sources and on the short OpenCL
# sources in FOLDER. The default is piglit's. What it finds is saved in build/mutations/.
set -euo pipefail
[ $# -ge 2 ] || { echo "usage: $0 FIRST COUNT [FOLDER]" >&2 && exit 2; }
tests=$(realpath "$(dirname "$0")/..")
opencl=$(realpath "${3:-$("$tests/corpus/fetch-opencl")/piglit}")
package=${PACKAGE:-$tests/../dist/out}
found=$tests/../build/mutations
export LC_ALL=C

cd "$tests"
mkdir -p "$found"
cc -O1 -D_GNU_SOURCE -I "$package/include" fuzz/mutate.c "$package/lib/libcudajit.a" -ldl -lpthread -lm -o "$found/mutate"
mapfile -t sources < <(
  find cases bench/kernels kernels -name '*.cu' -size -1000c -exec grep -L '#include' {} + | sort
  find "$opencl" -name '*.cl' -size -2500c -not -path '*/generated_tests/*' | sort
)
exec "$found/mutate" "$1" "$2" "$found" "${sources[@]}"
