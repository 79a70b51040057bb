"""Compiles the kernels (`reasoner/**/_name.py`) and exports the grammars' tables.

REASONER_CHECKED=1 builds with assertions, bounds checks and the address and undefined-behaviour sanitizers, and with
plain C in place of the compiler's builtins.
"""

import marshal
import os
import platform
import runpy
import sys
import zlib
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, find_packages, setup
from setuptools.command.build_ext import build_ext
from setuptools.command.sdist import sdist

CHECKED = os.environ.get("REASONER_CHECKED") == "1"
SCRATCH = Path("build", sys.implementation.cache_tag + ("-checked" if CHECKED else ""))
KERNELS = sorted(Path("reasoner").rglob("_[a-z]*.py"))
GRAMMARS = sorted(Path("grammars").glob("*.lark"))
EXPORTER = Path("reasoner", "syntax", "export.py")
SANITIZERS = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"] if CHECKED else []
# The compiler stops inlining in a function as long as the dispatch loop, unless it is told to.
ALWAYS_INLINE = "-DCYTHON_INLINE=inline __attribute__((always_inline))"
GCC_FLAGS = ["-O0", "-g1"] if CHECKED else ["-O2", "-g0", ALWAYS_INLINE]
GCC_FLAGS += ["-mpopcnt"] if platform.machine() == "x86_64" else []
GCC_FLAGS += [*SANITIZERS, "-fno-strict-aliasing", "-fwrapv", "-Wno-unused-function"]
# Every supported Python reads this version of marshal's format, so a source distribution's tables serve them all.
MARSHAL_VERSION = 4
DIRECTIVES = {
    "language_level": 3,
    "infer_types": True,
    "cdivision": True,
    "boundscheck": CHECKED,
    "initializedcheck": CHECKED,
    "nonecheck": CHECKED,
    "wraparound": False,
    "auto_pickle": False,
    "binding": False,
}


class Build(build_ext):
    def finalize_options(self):
        self.parallel = self.parallel or os.cpu_count()
        if self.inplace or self.editable_mode:
            # Objects kept between runs make a checkout's build incremental.
            self.build_lib, self.build_temp = str(SCRATCH / "lib"), str(SCRATCH / "objects")
        self.distribution.ext_modules[:] = cythonize(
            self.distribution.ext_modules,
            build_dir=str(SCRATCH / "c"),
            compiler_directives=DIRECTIVES,
            nthreads=os.cpu_count() if sys.platform == "linux" else 0,
            quiet=True,
        )
        super().finalize_options()

    def build_extensions(self):
        # Microsoft's compiler has its own options, and setuptools chooses them.
        for kernel in self.extensions if self.compiler.compiler_type != "msvc" else ():
            kernel.extra_compile_args, kernel.extra_link_args = GCC_FLAGS, SANITIZERS
        super().build_extensions()

    def run(self):
        package = Path("reasoner") if self.inplace else Path(self.build_lib, "reasoner")
        super().run()
        for tables in exported_tables():
            if not self.inplace:
                self.copy_file(str(tables), str(package / "syntax"))
        sources = [*KERNELS, *Path("reasoner").rglob("*.pxd")]
        sums = {path.relative_to("reasoner").as_posix(): zlib.crc32(path.read_bytes()) for path in sources}
        (package / "built.marshal").write_bytes(marshal.dumps(sums))


class SourceDistribution(sdist):
    def run(self):
        exported_tables()
        super().run()


def exported_tables():
    """Each grammar's tables, brought up to date. A source distribution has them already, and needs nothing of Lark."""
    if not Path("PKG-INFO").exists():
        exporter = runpy.run_path(str(EXPORTER))
        for grammar in filter(exporter["has_start"], GRAMMARS):
            target = EXPORTER.with_name(f"{grammar.stem}.tables")
            changed = max(path.stat().st_mtime for path in [EXPORTER, *exporter["sources_of"](grammar)])
            if not target.exists() or target.stat().st_mtime < changed:
                target.write_bytes(marshal.dumps(exporter["export"](grammar), MARSHAL_VERSION))
    return list(EXPORTER.parent.glob("*.tables"))


def extension(path):
    macro = "REASONER_PORTABLE" if CHECKED else "CYTHON_WITHOUT_ASSERTIONS"
    return Extension(
        ".".join(path.with_suffix("").parts), [str(path)], include_dirs=["."], define_macros=[(macro, None)]
    )


setup(
    packages=[*find_packages(include=["reasoner*"]), "reasoner.grammars"],
    package_dir={"reasoner.grammars": "grammars"},
    package_data={"": ["*.lark", "*.css", "*.h", "*.pxd", "*.pyi", "library/*.pl", "library/*/*.pl", "py.typed"]},
    include_package_data=False,
    # The largest first, so that the last core is not left with the longest job.
    ext_modules=[extension(path) for path in sorted(KERNELS, key=lambda path: -path.stat().st_size)],
    cmdclass={"build_ext": Build, "sdist": SourceDistribution},
)
