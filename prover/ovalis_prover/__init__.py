"""Proves Ovalis's generated kernels from their emitted text. docs/proofs.md gives the method."""
