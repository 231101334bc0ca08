# cmake -DFOLDER=<Clang's headers> -DARCHITECTURE=x86_64|aarch64 -DOUT=<file.c> -P embed-intrinsics.cmake
#
# Host code may include <immintrin.h>, <arm_neon.h> or their relatives, and GCC's copies do not suit Clang.
# Only the command needs these headers, so they are not in the archive.
if(ARCHITECTURE STREQUAL aarch64)
  set(names arm_acle.h arm_bf16.h arm_fp16.h arm_neon.h arm_vector_types.h)
else()
  file(GLOB names RELATIVE "${FOLDER}" "${FOLDER}/*intrin.h" "${FOLDER}/__wmmintrin_*.h" "${FOLDER}/mm3dnow.h")
  list(FILTER names EXCLUDE REGEX "^(intrin|(arm|htm|larch|lasx|lsx|s390|vec|vel|gpu|amdgpu|nvptx|xcore).*)\\.h$")
endif()
set(data "")
set(table "")
foreach(name IN LISTS names)
  string(MAKE_C_IDENTIFIER "cj_${name}" symbol)
  string(APPEND data "extern const char ${symbol}[];\n"
    "__asm__(\".section .rodata; ${symbol}: .incbin \\\"${FOLDER}/${name}\\\"; .byte 0; .previous\");\n")
  string(APPEND table "  {\"${name}\", ${symbol}, 0},\n")
endforeach()
list(LENGTH names count)
file(WRITE "${OUT}" "#include \"cudajit.h\"\n${data}const cudajit_header intrinsics_headers[] = {\n${table}};\n"
  "const size_t intrinsics_header_count = ${count};\n")
