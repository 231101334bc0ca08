#!/usr/bin/env bash
# Links the archive into every kind of host program.
. "$(dirname "$0")/../support/suite.sh"
hosts=$root/tests/consumers/hosts
archive=$PACKAGE/lib/libcudajit.a

# link COMPILER SOURCE [FLAG]... makes ./app.
link() { "$1" -O2 -Wall -Wextra -Werror -D_GNU_SOURCE=1 -I "$PACKAGE/include" "$hosts/$2" "$archive" "${@:3}" -ldl -lpthread -lm -o app; }
host() { link "$@" && ./app; }
names() { nm -P "$@" | awk 'NF > 1 { sub(/@.*/, "", $1); print $1 }' | sort -u; }

test_only_our_symbols_are_defined() {
  contains "$(names -g --defined-only "$archive")" cudajit_compile
  same "$(names -g --defined-only "$archive" | sed '/^cudajit_/d')" ""
}

test_only_the_c_librarys_symbols_are_undefined() {
  {
    for library in libc.so.6 libm.so.6 ld-linux-x86-64.so.2; do names -D --defined-only "$(gcc -print-file-name=$library)"; done
    names -g --defined-only "$archive" "$(gcc -print-file-name=libc_nonshared.a)"
    printf '%s\n' __dso_handle _GLOBAL_OFFSET_TABLE_ # from the start-up files and the linker
  } | sort -u >provided
  names -u "$archive" >needed
  grep -qx dlsym needed
  same "$(comm -23 needed provided)" ""
}

test_nothing_runs_at_start_or_at_exit() {
  sections=$(readelf -SW "$archive")
  contains "$sections" .text.cudajit
  for section in init_array fini_array .ctors .dtors; do lacks "$sections" $section; done
  lacks "$(names -u "$archive")" atexit
}

test_a_compile_opens_no_file() {
  link gcc plain.c
  strace -f -e trace=%file -o trace ./app
  same "$(sed -E '/ld\.so|\/lib(c|m|dl|pthread)\.so|execve|AT_EMPTY_PATH|exited with|\/(proc|sys)\//d' trace)" ""
}

test_c_by_gcc() { host gcc plain.c -std=c99 -pedantic -Wconversion; }
test_c_by_clang() { host clang-22 plain.c -std=c99 -pedantic -Wconversion; }

test_the_header_as_old_and_strict_cxx() {
  for compiler in g++ clang++-22; do
    $compiler -std=c++98 -Wall -Wextra -Wold-style-cast -Wconversion -Werror -fsyntax-only -x c++ - \
      -I "$PACKAGE/include" <<<'#include "cudajit.h"'
  done
}

test_cxx_with_and_without_rtti_and_exceptions() {
  for rtti in -frtti -fno-rtti; do
    for exceptions in -fexceptions -fno-exceptions; do host g++ plain.cpp $rtti $exceptions -fuse-ld=gold; done
  done
}

test_cxx_with_the_old_string_abi() { host g++ plain.cpp -D_GLIBCXX_USE_CXX11_ABI=0; }
test_cxx_with_a_static_libstdcxx() { host g++ plain.cpp -static-libstdc++ -static-libgcc; }

test_cxx_with_libcxx() {
  host clang++-22 plain.cpp -stdlib=libc++ -fuse-ld=lld
  host clang++-22 plain.cpp -stdlib=libc++ -fuse-ld=lld -fno-rtti -fno-exceptions
}

test_each_linker_with_and_without_pie() {
  for linker in bfd gold lld; do
    host clang-22 plain.c -fuse-ld=$linker -fPIE -pie -Wl,--gc-sections,--fatal-warnings
    host clang-22 plain.c -fuse-ld=$linker -fno-pie -no-pie -Wl,--fatal-warnings
    contains "$(readelf -lW app | grep GNU_STACK)" "RW "
  done
}

test_link_time_optimisation() {
  host g++ plain.cpp -flto
  host clang-22 plain.c -flto=thin -fuse-ld=lld
}

test_plugins_load_unload_and_coexist() {
  link gcc plugin.c -shared -fPIC -Wl,-z,text,-z,defs
  mv app first.so
  cp first.so second.so
  gcc "$hosts/plugin_host.c" -ldl -o host
  ./host ./first.so
  ./host ./first.so ./second.so
}

test_an_isolator_in_a_plugin_lets_go_of_a_large_hosts_memory() {
  megabytes=$("$root/tests/bench/guest" 1 | sed -n 's/.*largest process | \([0-9]*\).*/\1/p')
  [ "$megabytes" -gt 0 ] && [ "$megabytes" -lt 500 ]
}

test_a_host_with_another_llvm() {
  for kind in static shared; do
    read -ra flags <<<"$(llvm-config-14 --link-$kind --ldflags --libs --system-libs nvptx | tr '\n' ' ')"
    link clang-22 other_llvm.c -fuse-ld=lld -rdynamic -isystem "$(llvm-config-14 --includedir)" "${flags[@]}" -lstdc++
    same "$(./app 2>&1; echo $?)" 0
  done
}

test_a_host_with_its_own_zstd() {
  host gcc own_zstd.c -l:libzstd.a
  host gcc own_zstd.c -lzstd -rdynamic
}

test_a_program_that_only_loads_holds_no_compiler() {
  link gcc load_only.c -s
  [ "$(stat -c %s app)" -lt 300000 ]
  CUDAJIT_DRIVER=$PWD/none exits 1 "no NVIDIA driver" ./app <"$root/tests/fixtures/format-1.cjp"
}

test_a_header_of_another_release_does_not_link() {
  symbol=cudajit_header_needs_archive_$(cudajit --version | sed 's/.* //; y/./_/')
  grep -q "$symbol\$" "$PACKAGE/include/cudajit.h"
  sed "s/$symbol/cudajit_header_needs_archive_0_0_9/" "$PACKAGE/include/cudajit.h" >cudajit.h
  for compiler in gcc "clang-22 -fuse-ld=lld -flto"; do
    # shellcheck disable=SC2086 # a command with flags
    exits 1 cudajit_header_needs_archive_0_0_9 $compiler -O2 -fdata-sections -Wl,--gc-sections -I . \
      "$hosts/load_only.c" "$archive"
  done
}

run_tests "$@"
