# The licence notices, the SBOM, and the layout of the package.
include("${CMAKE_CURRENT_LIST_DIR}/cmake/cudajit-functions.cmake")

# Each component lists its name, version, SPDX licence, supplier and download location.
set(component_cudajit cudajit ${PROJECT_VERSION} "Apache-2.0 WITH LLVM-exception" "The cudajit authors" NOASSERTION)
set(component_llvm "LLVM and Clang, with headers of libc++" ${cudajit_llvm_version} "Apache-2.0 WITH LLVM-exception" "The LLVM Project" ${cudajit_llvm_origin})
set(component_llvm-third-party "Third-party code in LLVM" ${cudajit_llvm_version}
  "Spencer-94 AND BSD-3-Clause AND BSD-2-Clause AND Unicode-DFS-2016 AND CC0-1.0" "The LLVM Project" ${cudajit_llvm_origin})
set(component_zstd zstd ${cudajit_zstd_version} BSD-3-Clause "Meta Platforms, Inc." ${cudajit_zstd_origin})
set(component_cccl "Headers of CCCL (libcu++, CUB and Thrust)" ${cudajit_cccl_version}
  "Apache-2.0 WITH LLVM-exception AND Apache-2.0 AND BSD-3-Clause AND BSD-2-Clause AND BSL-1.0 AND NCSA AND MIT"
  "NVIDIA Corporation" ${cudajit_cccl_origin})
set(component_gcc-runtime "libstdc++ and libgcc" ${cudajit_gcc_version} "GPL-3.0-or-later WITH GCC-exception-3.1"
  "Free Software Foundation" NOASSERTION)
set(component_mingw-w64 "The run-time libraries of MinGW-w64" 12 "ZPL-2.1 AND MIT AND BSD-3-Clause AND HPND AND SunPro"
  "The MinGW-w64 project" NOASSERTION)
set(component_zlib zlib system Zlib "Jean-loup Gailly and Mark Adler" NOASSERTION)

string(TIMESTAMP now UTC)
string(SHA256 build_id "${cudajit_llvm_archives};${cudajit_cxx_runtime}")
string(UUID document NAMESPACE 6ba7b811-9dad-11d1-80b4-00c04fd430c8 NAME "cudajit ${build_id} ${now}" TYPE SHA1)
set(sbom "SPDXVersion: SPDX-2.3
DataLicense: CC0-1.0
SPDXID: SPDXRef-DOCUMENT
DocumentName: cudajit-${PROJECT_VERSION}
DocumentNamespace: urn:uuid:${document}
Creator: Tool: cudajit-${PROJECT_VERSION}
Created: ${now}
Relationship: SPDXRef-DOCUMENT DESCRIBES SPDXRef-cudajit
")
set(notices "")
foreach(id IN LISTS cudajit_notices)
  list(POP_FRONT component_${id} name version licence supplier origin)
  set(notice_file "${CMAKE_CURRENT_LIST_DIR}/licenses/${id}.txt")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${notice_file}")
  file(READ "${notice_file}" notice)
  string(APPEND notices "######## ${name} (${version}) ########\n\n${notice}\n")
  string(APPEND sbom "
PackageName: ${name}
SPDXID: SPDXRef-${id}
PackageVersion: ${version}
PackageSupplier: Organization: ${supplier}
PackageDownloadLocation: ${origin}
FilesAnalyzed: false
PackageLicenseConcluded: ${licence}
PackageLicenseDeclared: ${licence}
PackageCopyrightText: NOASSERTION
")
  if(NOT id STREQUAL cudajit)
    string(APPEND sbom "Relationship: SPDXRef-cudajit STATIC_LINK SPDXRef-${id}\n")
  endif()
endforeach()
file(WRITE "${PROJECT_BINARY_DIR}/cudajit.spdx" "${sbom}")
file(WRITE "${PROJECT_BINARY_DIR}/NOTICES.new" "${notices}")
file(COPY_FILE "${PROJECT_BINARY_DIR}/NOTICES.new" "${PROJECT_BINARY_DIR}/NOTICES.txt" ONLY_IF_DIFFERENT)

if(CUDAJIT_INSTALL)
  include(CMakePackageConfigHelpers)
  write_basic_package_version_file("${PROJECT_BINARY_DIR}/cudajit-config-version.cmake" COMPATIBILITY AnyNewerVersion)
  set(system_libraries "")
  if(NOT WIN32)
    set(system_libraries " -ldl -lpthread -lm")
  endif()
  configure_file("${CMAKE_CURRENT_LIST_DIR}/cudajit.pc.in" "${PROJECT_BINARY_DIR}/cudajit.pc" @ONLY)
  install(FILES "${PROJECT_SOURCE_DIR}/cudajit.h" "${CMAKE_CURRENT_LIST_DIR}/cpp/cudajit.hpp" DESTINATION include)
  if(WIN32)
    # lld writes import libraries in the format that both MSVC and MinGW read.
    install(TARGETS cudajit)
    install(FILES $<TARGET_LINKER_FILE:cudajit> DESTINATION lib RENAME cudajit.lib)
  else()
    install(FILES $<TARGET_FILE:cudajit> DESTINATION lib)
  endif()
  install(FILES "${PROJECT_SOURCE_DIR}/impl/nvrtc/nvrtc.h" DESTINATION include/cudajit-nvrtc)
  if(CUDAJIT_CC)
    install(FILES $<TARGET_FILE:cudajit::runtime> DESTINATION lib)
    install(DIRECTORY "${PROJECT_BINARY_DIR}/include/cudajit-cuda" DESTINATION include)
  endif()
  if(CUDAJIT_NVRTC AND WIN32)
    install(FILES $<TARGET_FILE:cudajit_libnvrtc12> $<TARGET_FILE:cudajit_libnvrtc13> DESTINATION lib/cudajit-nvrtc)
    foreach(name nvrtc.lib libnvrtc.dll.a)
      install(FILES $<TARGET_LINKER_FILE:cudajit_libnvrtc13> DESTINATION lib/cudajit-nvrtc RENAME ${name})
    endforeach()
  elseif(CUDAJIT_NVRTC)
    install(TARGETS cudajit_libnvrtc12 LIBRARY DESTINATION lib/cudajit-nvrtc NAMELINK_SKIP)
    install(TARGETS cudajit_libnvrtc13 LIBRARY DESTINATION lib/cudajit-nvrtc)
  endif()
  if(CUDAJIT_SHARED)
    install(DIRECTORY "${PROJECT_BINARY_DIR}/shared/" DESTINATION lib/cudajit-shared USE_SOURCE_PERMISSIONS)
  endif()
  install(PROGRAMS $<TARGET_FILE:cudajit_command> DESTINATION bin)
  install(FILES "${CMAKE_CURRENT_LIST_DIR}/cmake/cudajit-config.cmake" "${CMAKE_CURRENT_LIST_DIR}/cmake/cudajit-functions.cmake"
    "${PROJECT_BINARY_DIR}/cudajit-config-version.cmake" DESTINATION lib/cmake/cudajit)
  install(FILES "${PROJECT_BINARY_DIR}/cudajit.pc" DESTINATION lib/pkgconfig)
  install(FILES "${PROJECT_SOURCE_DIR}/LICENSE" "${PROJECT_BINARY_DIR}/NOTICES.txt" "${PROJECT_BINARY_DIR}/cudajit.spdx"
    DESTINATION share/doc/cudajit)
endif()
