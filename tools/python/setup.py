"""Builds libkernelpipe.so with the project's own Makefile, and puts it in the package."""

import os
import re
import shutil
import subprocess
import sysconfig
import tempfile
from pathlib import Path

from setuptools import setup
from setuptools.command.build_py import build_py

PACKAGE = Path(__file__).resolve().parent / "kernelpipe"
ROOT = PACKAGE.parent.parent.parent


def version() -> str:
    for header in ROOT.glob("tools/lib/*/*.h"):
        if found := re.search(r'#define KERNELPIPE_VERSION "(.*)"', header.read_text("utf-8")):
            return found[1]
    raise SystemExit("kernelpipe builds only in its whole source tree, as tools/python")


def require_packages() -> None:
    query = [str(ROOT / "tools/packages.sh"), "missing", "build"]
    missing = subprocess.check_output(query, text=True).split()
    missing += [] if shutil.which("make") else ["make"]
    if missing:
        raise SystemExit(
            "kernelpipe's C library needs packages that are missing. On Debian: "
            f"sudo apt-get install {' '.join(missing)}"
        )


def make_library() -> Path:
    """BUILD, CC, CFLAGS, XGBOOST and MAKEFLAGS in the environment reach Make as usual."""
    require_packages()
    jobs = [] if "-j" in os.environ.get("MAKEFLAGS", "") else [f"-j{len(os.sched_getaffinity(0))}"]
    if subprocess.run(["make", *jobs, "library"], cwd=ROOT).returncode != 0:
        raise SystemExit("kernelpipe's C library failed to build; Make's messages are above")
    return ROOT / os.environ.get("BUILD", "build") / "lib/libkernelpipe.so"


class BuildWithLibrary(build_py):  # type: ignore[misc]
    def run(self) -> None:
        super().run()
        folder = PACKAGE if self.editable_mode else Path(self.build_lib, PACKAGE.name)
        shutil.copy(make_library(), folder / "libkernelpipe.so")


# The wheel is for one platform, but for any Python 3. Its scratch files stay out of the tree.
with tempfile.TemporaryDirectory() as scratch:
    setup(
        version=version(),
        cmdclass={"build_py": BuildWithLibrary},
        options={
            "bdist_wheel": {"plat_name": sysconfig.get_platform()},
            "build": {"build_base": scratch},
            "egg_info": {"egg_base": scratch},
        },
    )
