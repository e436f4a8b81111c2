"""Models of the processors. Running a kernel on one gives its graph, and proves all of its
properties but the arithmetic."""

from .aarch64 import AArch64
from .arm import Arm, CortexM3
from .core import Machine
from .riscv import RiscV
from .x86_vector import X86

__all__ = ["MACHINES", "Machine"]

MACHINES: dict[str, type[Machine]] = {
    "x86_64": X86,
    "aarch64": AArch64,
    "cortex-m0": Arm,
    "cortex-m3": CortexM3,
    "cortex-m4": Arm,
    "cortex-m33-nodsp": Arm,
    "riscv32": RiscV,
}
