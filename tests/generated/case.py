"""A generated kernel with all that it takes to run it, and the sources that follow from its text."""

import hashlib
import re
from dataclasses import dataclass
from functools import cached_property

import inputs
import marks

HEADERS = {"cuda_fp16.h": r"half", "cuda_bf16.h": r"bfloat"}


@dataclass(frozen=True)
class Case:
    """The kernel is entry(out, work, in, GIVEN...), in blocks of 64 threads.

    Its results are `out`, which starts as zeros, then `work`, then the variables that are read back.
    """

    seed: int
    text: str  # marked; the reducer changes nothing else
    blocks: int
    dynamic_bytes: int
    out_bytes: int
    work: bytes
    given: tuple  # the type and bytes of each parameter after the buffers
    filled: dict  # for each variable that the host fills: its bytes, and if it is read back
    external: dict  # prototypes
    is_portable: bool
    gpu: str

    @cached_property
    def parts(self):
        return marks.reachable(marks.definitions(marks.fixed(self.text)), ["header", "entry"])

    @cached_property
    def features(self):
        return marks.features("".join(self.parts.values()))

    @cached_property
    def source(self):
        return with_includes(self.parts)

    @property
    def host_source(self):
        return marks.render("\n".join(self.parts.values()), for_host=True)

    @property
    def link_sources(self):
        """The kernel, and apart from it the external functions."""
        moved = [name for name in self.external if name in self.parts]
        declared = {**self.parts, **{name: self.external[name] for name in moved}}
        return [
            with_includes(marks.reachable(declared, ["header", "entry"])),
            with_includes(marks.reachable(self.parts, ["header", *moved])),
        ]

    @property
    def options(self):
        return re.match("// options:(.*)", self.source)[1].split()

    @property
    def variables(self):
        return {name: facts for name, facts in self.filled.items() if name in self.parts}

    @property
    def target(self):
        if "cluster-launch" in self.features:
            return "sm_90"
        return max(self.gpu, "sm_80") if "sm_80" in self.features else self.gpu

    def fingerprint(self):
        """Changes with anything that the results depend on."""
        facts = self.host_source, self.blocks, self.out_bytes, self.work, self.given, self.variables
        return digest(repr(facts).encode() + inputs.DATA)


def digest(data):
    return hashlib.sha256(data).hexdigest()[:16]


def with_includes(parts):
    comments, *rest = parts.values()
    code = marks.render("\n".join(rest))
    includes = [f"#include <{name}>\n" for name, word in HEADERS.items() if word in code]
    return marks.render(comments) + "".join(includes) + code
