"""The base that every kernel stands on, so that no engine makes its own.

_types       integers of a fixed width
_intrinsics  what a processor does in one instruction, with plain C for compilers that have no name for it
_hashing     hash codes and random numbers
_memory      the allocator, a growing vector, and an arena
_meter       counts work, and polls the `Limits` every so often

None of it assumes the width of a pointer or of `long`, or a particular compiler.
"""
