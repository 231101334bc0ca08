"""A Conan 2 recipe. It packs the package in CUDAJIT_PREFIX, which ci/build or a release provides."""

import os
import re
from pathlib import Path
from typing import Any

from conan import ConanFile  # type: ignore[attr-defined]
from conan.errors import ConanInvalidConfiguration
from conan.tools.files import copy


class Cudajit(ConanFile):  # type: ignore[misc]
    name = "cudajit"
    description = "Compiles and runs CUDA kernels with only the NVIDIA driver installed"
    license = "Apache-2.0 WITH LLVM-exception"
    package_type = "static-library"
    # The archive holds its own C++ runtime, so one package serves every compiler.
    settings: Any = "os", "arch"  # Conan replaces this with their values

    @staticmethod
    def _prefix() -> Path:
        prefix = Path(os.environ.get("CUDAJIT_PREFIX", ""))
        if not prefix.is_absolute() or not (prefix / "lib/libcudajit.a").exists():
            raise ConanInvalidConfiguration("set CUDAJIT_PREFIX to a built package's absolute path")
        return prefix

    def set_version(self) -> None:
        header = (self._prefix() / "include/cudajit.h").read_text()
        self.version = re.findall(r'#define CUDAJIT_VERSION "(.*)"', header)[0]

    def validate(self) -> None:
        if self.settings.os != "Linux" or self.settings.arch not in ("x86_64", "armv8"):
            raise ConanInvalidConfiguration("cudajit is built for Linux on x86-64 and aarch64")

    def package(self) -> None:
        for pattern in "include/*", "lib/*.a", "lib/cmake/*", "bin/*":
            copy(self, pattern, self._prefix(), self.package_folder, excludes="lib/cudajit-shared")
        copy(self, "*", self._prefix() / "share/doc/cudajit", Path(self.package_folder, "licenses"))

    def package_info(self) -> None:
        self.cpp_info.libs = ["cudajit"]
        self.cpp_info.system_libs = ["dl", "pthread", "m"]
        # The package's own CMake files also have cudajit_embed and the other functions.
        self.cpp_info.set_property("cmake_find_mode", "none")
        self.cpp_info.builddirs = ["lib/cmake/cudajit"]
