"""Lists the kernel lines where Cython makes a Python integer, which in a hot loop is nearly always a slip.

Run it after a build: `python tools/boxed_integers.py [NAME…]`. The cure is usually an annotation.
"""

import linecache
import re
import sys
from pathlib import Path

MARKER = re.compile(r'/\* "(reasoner/[^"]+)":(\d+)')
BOXING = re.compile(r"= (__Pyx_)?PyLong_From|__Pyx_PyBool_FromLong|PyFloat_FromDouble")

places = set()
for path in Path("build", sys.implementation.cache_tag, "c").rglob("*.c"):
    place = None
    for line in path.read_text("utf-8").splitlines():
        if marker := MARKER.search(line):
            place = marker[1], int(marker[2])
        elif line.startswith("static"):
            place = None
        elif place and BOXING.search(line):
            places.add(place)
for file, number in sorted(places):
    if any(name in file for name in sys.argv[1:] or [""]):
        print(f"{file}:{number}: {linecache.getline(file, number).strip()}")
