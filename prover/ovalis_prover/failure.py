"""The properties that are proved of a kernel, and how a proof fails."""

ARITHMETIC = "arithmetic"
CONSTANT_TIME = "constant time"
MEMORY = "memory"
CALLING_CONVENTION = "calling convention"
PROPERTIES = (ARITHMETIC, CONSTANT_TIME, MEMORY, CALLING_CONVENTION)


class Unproved(Exception):
    """The kernel is wrong, or is right for a reason that the prover does not follow."""

    def __init__(self, reason: str, property: str = ARITHMETIC) -> None:
        super().__init__(reason)
        self.property = property
