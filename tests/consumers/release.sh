#!/usr/bin/env bash
# The tests that apply only to the release archive. ci/release sets OLD_GLIBC and DEBIAN_13.
. "$(dirname "$0")/../support/suite.sh"
sysroot=$OLD_GLIBC/x86_64-conda-linux-gnu/sysroot

link_on_old_glibc() {
  clang-22 "--sysroot=$sysroot" "--gcc-install-dir=$(echo "$OLD_GLIBC"/lib/gcc/*/*)" -static-libgcc -fuse-ld=lld -O2 \
    -I "$PACKAGE/include" "$root/tests/consumers/hosts/plain.c" "$PACKAGE/lib/libcudajit.a" "$@" -ldl -lpthread -lm -o app
}

test_one_binary_on_glibc_2_17_debian_12_and_debian_13() {
  link_on_old_glibc
  same "$(objdump -T app "$PACKAGE/bin/cudajit" | grep -o 'GLIBC_[0-9.]*' | sort -V | tail -n 1)" GLIBC_2.17
  same "$(readelf -d app | sed -n 's/.*NEEDED.*\[\(.*\)\]/\1/p' | sed '/^\(lib\(c\|m\|dl\|pthread\)\.so\|ld-linux\)/d')" ""
  ./app
  contains "$(cat "$DEBIAN_13/etc/debian_version")" 13.
  kernel=$root/tests/kernels/black_scholes.cu
  ptx=$(cudajit compile - <"$kernel")
  for system in "$sysroot" "$DEBIAN_13"; do
    run_in "$system" app
    same "$(run_in "$system" "$PACKAGE/bin/cudajit" compile - <"$kernel")" "$ptx"
  done
}

test_a_static_link_on_glibc_2_17() {
  link_on_old_glibc -static -Wl,--fatal-warnings
  ./app
}

test_both_providers_give_the_same_ptx() {
  for kernel in "$root"/tests/kernels/*.cu; do
    [[ $kernel != *hashcat* ]] || continue
    for gpu in sm_50 sm_90; do
      arguments=(compile "$kernel" -DTILE=8 -std=c++20 "-arch=$gpu")
      cudajit "${arguments[@]}" >source.ptx
      "$root/dist/out/bin/cudajit" "${arguments[@]}" >system.ptx
      cmp source.ptx system.ptx
    done
  done
}

run_tests "$@"
