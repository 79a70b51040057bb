"""Builds the wheels on Linux, into dist/, and tries them as a user without a compiler would.

    python tools/wheels.py linux windows          make wheels
    python tools/wheels.py try-linux
    python tools/wheels.py try-windows [-- PYTEST ARGUMENTS]      make test-windows

They are for the Python that runs this. The Windows wheel is compiled by MinGW against conda-forge's Windows Python,
which Wine then runs: it needs `micromamba`, and Debian's gcc-mingw-w64-x86-64-win32 and wine.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
DIST, SCRATCH = ROOT / "dist", ROOT / "build" / "wheels"
WINDOWS = SCRATCH / "windows-python"
VERSION = "{}.{}".format(*sys.version_info)
TAG = VERSION.replace(".", "")
MINGW = os.environ.get("MINGW", "x86_64-w64-mingw32-gcc")
PIP = [sys.executable, "-m", "pip", "-q"]
# pip reads markers for the machine that it runs on, so it misses what the dependencies need on Windows alone.
ONLY_ON_WINDOWS = ["colorama", "tzdata", "psutil"]
FOR_TESTS = ["pytest", "hypothesis"]
WINE = {
    "WINEPREFIX": str(SCRATCH / "wine"),
    "WINEDEBUG": "-all",
    # Wine's own C library lacks functions that NumPy calls, so Python's copy of Microsoft's goes first.
    "WINEDLLOVERRIDES": "ucrtbase=n,b;mscoree=;mshtml=",
    "WINEPATH": str(WINDOWS / "Library" / "bin"),
}


def run(*command: object, cwd: Path | str = ROOT, **environment: str) -> None:
    if status := subprocess.run(list(map(str, command)), cwd=cwd, env=os.environ | environment).returncode:
        sys.exit(status)


def build(platform: str, into: Path, settings: str = "", **environment: str) -> None:
    """Each platform has its own build folder. The package is copied there afresh, and the C files are shared."""
    base = SCRATCH / platform
    shutil.rmtree(base / "lib", ignore_errors=True)
    base.mkdir(parents=True, exist_ok=True)
    configuration = base / "setup.cfg"
    configuration.write_text(f"[build]\nbuild_base = {base}\nbuild_lib = {base / 'lib'}\n{settings}")
    options = "--no-deps", "--no-build-isolation", "--wheel-dir", into
    run(*PIP, "wheel", *options, ".", DIST_EXTRA_CONFIG=str(configuration), **environment)


def linux() -> None:
    with tempfile.TemporaryDirectory() as folder:
        build("linux", Path(folder))
        tools = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
        run(sys.executable, "-m", "auditwheel", "repair", "--wheel-dir", DIST, *Path(folder).iterdir(), PATH=tools)


def windows() -> None:
    if not WINDOWS.exists():
        options = "-q", "-y", "--platform", "win-64", "-c", "conda-forge", "-p", WINDOWS
        run("micromamba", "create", *options, f"python={VERSION}", CONDA_OVERRIDE_WIN="10")
    settings = f"[build_ext]\nlibraries = python{TAG}\nlibrary_dirs = {WINDOWS}\n[bdist_wheel]\nplat_name = win_amd64\n"
    build(
        "windows",
        DIST,
        settings,
        CC=MINGW,
        LDSHARED=f"{MINGW} -shared -static-libgcc -s",
        CFLAGS=f"-DNDEBUG -DMS_WIN64= -I{WINDOWS / 'include'}",
        SETUPTOOLS_EXT_SUFFIX=f".cp{TAG}-win_amd64.pyd",
    )


def newest_wheel(platform: str) -> Path:
    wheels = sorted(DIST.glob(f"*-cp{TAG}-*{platform}*.whl"), key=os.path.getmtime)
    return wheels[-1] if wheels else sys.exit(f"dist/ has no {platform} wheel: run `make wheels`")


def try_linux() -> None:
    """Install it in a new environment, from wheels alone, and run the tour from another folder."""
    with tempfile.TemporaryDirectory() as folder:
        run(sys.executable, "-m", "venv", folder)
        run(Path(folder, "bin", "pip"), "install", "-q", "--only-binary", ":all:", newest_wheel("manylinux"))
        run(Path(folder, "bin", "reasoner"), ROOT / "kb" / "tour.kb", cwd=folder)


def try_windows(*tests: str) -> None:
    """Install it in the Windows Python, and run tests there. They are copied, so that they import the wheel."""
    wheel, packages = newest_wheel("win_amd64"), WINDOWS / "Lib" / "site-packages"
    options = "--platform", "win_amd64", "--only-binary", ":all:", "--no-compile", "--target", packages
    if not (packages / "pytest").exists():
        run(*PIP, "install", *options, wheel, *FOR_TESTS, *ONLY_ON_WINDOWS)
    run(*PIP, "install", *options, "--upgrade", "--no-deps", wheel)
    with tempfile.TemporaryDirectory() as folder:
        for name in "tests", "benchmarks", "kb", "docs", "grammars":
            shutil.copytree(ROOT / name, Path(folder, name), ignore=shutil.ignore_patterns("__pycache__"))
        for name in "pyproject.toml", "README.md":
            shutil.copy(ROOT / name, folder)
        listed = [line for line in (ROOT / "tests" / "windows.txt").read_text().splitlines() if line[:1] not in "#"]
        command = ["wine", WINDOWS / "python.exe", "-X", "utf8", "-m", "pytest", "-q", *(tests or listed)]
        # Under Wine, Python cannot start with a plain file as a standard stream, so all of them are pipes.
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        with subprocess.Popen(command, cwd=folder, env=os.environ | WINE, **pipes) as process:
            process.stdin.close()
            while chunk := process.stdout.read1():
                os.write(sys.stdout.fileno(), chunk)
    sys.exit(process.returncode)


if __name__ == "__main__":
    arguments = sys.argv[1:]
    end = arguments.index("--") if "--" in arguments else len(arguments)
    steps = {"linux": linux, "windows": windows, "try-linux": try_linux, "try-windows": try_windows}
    if not arguments or not set(arguments[:end]) <= steps.keys():
        sys.exit(__doc__)
    for step in arguments[:end]:
        steps[step](*arguments[end + 1 :] if step == "try-windows" else ())
