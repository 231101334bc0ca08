#!/usr/bin/env bash
# Tests every way of adding cudajit to a user's build, each from outside the checkout.
. "$(dirname "$0")/../support/suite.sh"
consumers=$root/tests/consumers

# The copy holds what git would commit.
copy_checkout() {
  mkdir "$1"
  git -C "$root" ls-files -z --cached --others --exclude-standard | tar -C "$root" --null -T - -c | tar -C "$1" -x
}

# build_project GPUS [CMAKE OPTION]...
build_project() {
  cp -r "$consumers/project" "my project"
  with_mock_gpus "$1" cmake -S "my project" -B "my build" "${@:2}" | tee configure.log
  cmake --build "my build" -j "$JOBS"
}

loads_on() { with_mock_gpus "$1" "my build/embedding" | xargs -d '\n'; }

test_the_two_files_and_a_makefile() {
  cp "$PACKAGE/include/cudajit.h" "$PACKAGE/lib/libcudajit.a" "$consumers"/hosts/{plain.c,use.h} "$consumers/project/Makefile" .
  make
  ./app
}

test_pkg_config() {
  read -ra flags <<<"$(PKG_CONFIG_PATH=$PACKAGE/lib/pkgconfig pkg-config --cflags --libs cudajit)"
  cc "$consumers/hosts/plain.c" "${flags[@]}"
  ./a.out
}

test_find_package_embeds_and_follows_headers() {
  for generator in Ninja "Unix Makefiles"; do
    rm -rf "my project" "my build"
    build_project "90 75" -G "$generator" -DHOW=package "-DCMAKE_PREFIX_PATH=$PACKAGE"
    contains "$(cat configure.log)" "consumer's GPUs: 90;75"
    same "$(loads_on 86)" "sm_75+ptx70 k<16, 1> sm_86+ptx90 k<16, 1>"
    echo '#define STEP 3' >"my project/hopper.h"
    cmake --build "my build"
    mv "my project" gone
    same "$(loads_on 90)" "sm_90+ptx78 k<16, 3> sm_90+ptx90 k<16, 3>"
    rm -r gone
  done
}

test_the_tarball_in_a_path_with_a_space() {
  tarball=$(XZ_OPT=-0 "$root/dist/make-tarball" "$PACKAGE" out)
  (cd out && sha256sum -c ./*.sha256)
  mkdir "third party"
  tar -xf "$tarball" -C "third party" --strip-components=1
  cmp "third party/share/doc/cudajit/NOTICES.txt" <(cudajit licenses)
  contains "$(cat out/*.spdx)" "PackageName: LLVM and Clang"
  build_project "" -DHOW=package "-DCMAKE_PREFIX_PATH=$PWD/third party"
  contains "$(cat configure.log)" "consumer's GPUs: 61;80"
  same "$(loads_on 89)" "sm_80+ptx70 k<16, 1> sm_89+ptx90 k<16, 1>"
  eval "cc \"\$consumers/hosts/plain.c\" $(PKG_CONFIG_PATH="$PWD/third party/lib/pkgconfig" pkg-config --cflags --libs cudajit)"
  ./a.out
}

# FetchContent ends in add_subdirectory, so the next test's build serves both.
test_add_subdirectory() {
  copy_checkout "vendored cudajit"
  with_mock_gpus 86 cmake -S "$consumers/project" -B build -G Ninja -DHOW=subdirectory "-DFROM=$PWD/vendored cudajit" \
    -DCUDAJIT_LLVM=system -DCMAKE_C_COMPILER=clang-22 -DCMAKE_CXX_COMPILER=clang++-22 >configure.log
  contains "$(cat configure.log)" "consumer's GPUs: 86"
  contains "$(ninja -C build -t commands embedding)" "vendored cudajit/superbuild/seal-member.cmake"
}

# This build has only gcc and GNU binutils, and the parent project sets flags of its own.
test_fetch_content() {
  copy_checkout repository
  git -C repository init -q -b main
  git -C repository add .
  git -C repository -c user.name=test -c user.email=test@example.invalid commit -q -m "A copy"
  build_project 120 -G Ninja -DHOW=fetch "-DFROM=file://$PWD/repository" -DCUDAJIT_LLVM=system -DCUDAJIT_WERROR=ON -DCUDAJIT_CCCL=OFF \
    -DCMAKE_C_COMPILER=gcc -DCMAKE_CXX_COMPILER=g++ -DCMAKE_C_FLAGS=-Os -DCMAKE_CXX_FLAGS=-fno-rtti \
    "-DCUDAJIT_LINKER=$(command -v ld.bfd)" "-DCUDAJIT_OBJCOPY=$(command -v objcopy)"
  contains "$(cat configure.log)" "CUDAJIT_RTTI and CUDAJIT_EXCEPTIONS have no effect"
  built="my build/_deps/cudajit-build"
  exits 1 "'cuda/atomic' file not found" "$built/bin/cudajit" compile - <<<'#include <cuda/atomic>'
  same "$(loads_on 120)" "sm_120+ptx87 k<16, 2> sm_120+ptx90 k<16, 2>"
  same "$(nm -Pg --defined-only "$built/libcudajit.a" | sed '/^cudajit_\|:$/d')" ""
}

run_tests "$@"
