"""Builds the wheel, for pip or as `backend.py FOLDER`.

CUDAJIT_PREFIX names a built cudajit package. Without it, this runs the superbuild of the checkout.
CC is the C compiler with its flags, and CUDAJIT_WHEEL_PLATFORM is the wheel's platform tag.
"""

import base64
import hashlib
import os
import re
import shlex
import subprocess
import sys
import sysconfig
import tempfile
import zipfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]

METADATA = """Metadata-Version: 2.4
Name: cudajit
Version: {version}
Summary: Compiles and runs CUDA kernels with only the NVIDIA driver installed
License-Expression: Apache-2.0 WITH LLVM-exception
License-File: LICENSE
License-File: NOTICES.txt
Requires-Python: >=3.11
Requires-Dist: numpy>=1.23
"""


def version_in(header: Path) -> str:
    return str(re.findall(r'#define CUDAJIT_VERSION "(.*)"', header.read_text())[0])


def find_package() -> Path:
    if not (given := os.environ.get("CUDAJIT_PREFIX")):
        build = ROOT / "build/wheel"
        subprocess.run(["cmake", "-S", ROOT, "-B", build], check=True)
        subprocess.run(["cmake", "--build", build], check=True)
        subprocess.run(["cmake", "--install", build, "--prefix", build / "package"], check=True)
        return build / "package"
    package = Path(given).absolute()
    if not (package / "lib/cudajit-shared/lib/libcudajit.so").exists():
        sys.exit(f"CUDAJIT_PREFIX is {package}, which has no lib/cudajit-shared; run ci/build")
    if (package / "include/cudajit.h").read_bytes() != (ROOT / "cudajit.h").read_bytes():
        sys.exit(f"CUDAJIT_PREFIX is {package}, which was built from another cudajit.h")
    return package


def build_extension(package: Path, extension: Path) -> None:
    command = [*shlex.split(os.environ.get("CC", "cc")), "-std=c11", "-O2", "-shared", "-fPIC", "-s"]
    command += [f"-I{package}/include", "-isystem", sysconfig.get_path("include")]
    # Debian's pyconfig.h includes a file from beside Python's folder, which a sysroot in CC lacks.
    command += ["-idirafter", str(Path(sysconfig.get_path("include")).parent)]
    command += [f"{HERE}/launch.c", f"-L{package}/lib/cudajit-shared/lib", "-lcudajit"]
    subprocess.run([*command, "-Wl,-rpath,$ORIGIN/native/lib", "-o", extension], check=True)


def files_under(folder: Path, name: str) -> dict[str, Path]:
    found = (path for path in sorted(folder.rglob("*")) if "__pycache__" not in path.parts)
    return {f"{name}/{path.relative_to(folder)}": path for path in found if path.is_file()}


def write_wheel(path: Path, contents: dict[str, Path | str], record: str) -> None:
    lines = []
    with zipfile.ZipFile(path, "w") as wheel:

        def add(name: str, data: bytes, is_executable: bool = False) -> None:
            entry = zipfile.ZipInfo(name)
            entry.external_attr = (0o100755 if is_executable else 0o100644) << 16
            wheel.writestr(entry, data, zipfile.ZIP_DEFLATED)

        for name, source in contents.items():
            data = source.encode() if isinstance(source, str) else source.read_bytes()
            add(name, data, data.startswith(b"\x7fELF"))
            digest = base64.urlsafe_b64encode(hashlib.sha256(data).digest()).decode().rstrip("=")
            lines.append(f"{name},sha256={digest},{len(data)}\n")
        add(record, "".join([*lines, f"{record},,\n"]).encode())


def build_wheel(
    wheel_directory: str, config_settings: object = None, metadata_directory: object = None
) -> str:
    package = find_package()
    version = version_in(ROOT / "cudajit.h")
    platform = os.environ.get("CUDAJIT_WHEEL_PLATFORM", sysconfig.get_platform().replace("-", "_"))
    tags = "".join(f"Tag: cp311-abi3-{each}\n" for each in platform.split("."))
    info = f"cudajit-{version}.dist-info"
    name = f"cudajit-{version}-cp311-abi3-{platform}.whl"
    with tempfile.TemporaryDirectory() as work:
        build_extension(package, Path(work, "launch.so"))
        contents: dict[str, Path | str] = {
            **files_under(HERE / "cudajit", "cudajit"),
            "cudajit/_launch.abi3.so": Path(work, "launch.so"),
            **files_under(package / "lib/cudajit-shared", "cudajit/native"),
            **files_under(package / "include/cudajit-cuda", "cudajit/native/include/cudajit-cuda"),
            "cudajit/native/lib/libcudajit-runtime.a": package / "lib/libcudajit-runtime.a",
            f"{info}/licenses/LICENSE": package / "share/doc/cudajit/LICENSE",
            f"{info}/licenses/NOTICES.txt": package / "share/doc/cudajit/NOTICES.txt",
            f"{info}/METADATA": METADATA.format(version=version),
            f"{info}/WHEEL": f"Wheel-Version: 1.0\nRoot-Is-Purelib: false\n{tags}",
            f"{info}/entry_points.txt": "[console_scripts]\ncudajit = cudajit._library:command\n",
        }
        write_wheel(Path(wheel_directory, name), contents, f"{info}/RECORD")
    return name


if __name__ == "__main__":
    print(Path(sys.argv[1], build_wheel(sys.argv[1])))
