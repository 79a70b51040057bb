"""The plain C that stands in for a compiler's builtins, against Python's own integers."""

import ctypes
import random
import re
import shutil
import subprocess
import sys
import sysconfig
from itertools import product

import pytest

from tests.support import ROOT, needs_peer

pytestmark = needs_peer("gcc")
HEADER = '#include "reasoner/core/native/intrinsics.h"\n'
WRAPPERS = """
int add(int64_t x, int64_t y, int64_t *r) { return add_overflows(x, y, r); }
int subtract(int64_t x, int64_t y, int64_t *r) { return subtract_overflows(x, y, r); }
int multiply(int64_t x, int64_t y, int64_t *r) { return multiply_overflows(x, y, r); }
int bits(uint64_t x) { return count_bits(x) * 10000 + lowest_bit(x) * 100 + leading_zeros(x); }
void wide(uint64_t x, uint64_t y, uint64_t addend, uint64_t *r) { r[0] = multiply_add(x, y, addend, r + 1); }
"""
EDGES = [0, 1, 2, 3, 2**31, 2**32 - 1, 2**32, 3037000500, 2**62, 2**63 - 1]
SIGNED = [
    *EDGES,
    *(-n for n in EDGES),
    -(2**63),
    *(random.Random(n).getrandbits(n) * (-1) ** n for n in range(8, 64, 3)),
]


def gcc(*options):
    subprocess.run(
        ["gcc", "-x", "c", "-", "-I", ROOT, "-Werror", *options], input=HEADER + WRAPPERS, text=True, check=True
    )


@pytest.mark.parametrize("kind", ["-DREASONER_PORTABLE", "-DNATIVE"])
def test_they_agree_with_python(kind, tmp_path):
    gcc(kind, "-O2", "-shared", "-fPIC", "-o", tmp_path / "intrinsics.so")
    c, result = ctypes.CDLL(str(tmp_path / "intrinsics.so")), ctypes.c_int64()
    for x, y in product(SIGNED, repeat=2):
        for function, exact in (c.add, x + y), (c.subtract, x - y), (c.multiply, x * y):
            overflows = function(ctypes.c_int64(x), ctypes.c_int64(y), ctypes.byref(result))
            assert (bool(overflows), result.value % 2**64) == (not -(2**63) <= exact < 2**63, exact % 2**64)
        x, y = x % 2**64, y % 2**64
        for addend, carry in (0, 0), (x, y), (2**64 - 1, 2**64 - 1):
            halves = (ctypes.c_uint64 * 2)(0, carry)
            c.wide(*map(ctypes.c_uint64, (x, y, addend)), halves)
            assert halves[1] << 64 | halves[0] == x * y + addend + carry
        if x:
            wanted = x.bit_count() * 10000 + ((x & -x).bit_length() - 1) * 100 + 64 - x.bit_length()
            assert c.bits(ctypes.c_uint64(x)) == wanted


@pytest.mark.parametrize("kernel", sorted(ROOT.glob("reasoner/core/native/_[a-z]*.py")), ids=lambda path: path.stem)
def test_the_base_compiles_for_32_bits_without_builtins(kernel, tmp_path):
    narrow = ["-m32", "-DREASONER_PORTABLE", "-fsyntax-only"]
    if subprocess.run(["gcc", *narrow, "-x", "c", "-"], input=b"#include <stdio.h>", capture_output=True).returncode:
        pytest.skip("gcc has no 32-bit headers")
    gcc(*narrow)
    subprocess.run([sys.executable, "-m", "cython", "-3", kernel, "-o", tmp_path / "kernel.c"], cwd=ROOT, check=True)
    # Python's own headers refuse a `long` that is not as wide as they were configured for.
    shutil.copytree(sysconfig.get_path("include"), tmp_path / "python")
    settings = tmp_path / "python" / "pyconfig.h"
    widths = r"(SIZEOF_(LONG|VOID_P|SIZE_T|UINTPTR_T|PTHREAD_T|TIME_T)) 8|#define HAVE_GCC_UINT128_T 1"
    settings.write_text(re.sub(widths, lambda found: f"{found[1]} 4" if found[1] else "", settings.read_text()))
    subprocess.run(
        ["gcc", *narrow, "-Werror", "-I", ROOT, "-I", tmp_path / "python", tmp_path / "kernel.c"], check=True
    )
