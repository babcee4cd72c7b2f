"""What can be checked of the image without building it."""

import re
import tomllib
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())


def test_the_lock_satisfies_every_dependency_and_extra():
    locks = "".join(path.read_text() for path in (ROOT / "deploy").glob("requirements*.txt"))
    pins = dict(re.findall(r"(?m)^([\w.-]+)==(\S+)", locks))
    extras = (needs for name, needs in PROJECT["project"]["optional-dependencies"].items() if name != "dev")
    for need in map(Requirement, [*PROJECT["project"]["dependencies"], *(need for needs in extras for need in needs)]):
        assert pins.get(canonicalize_name(need.name), "0") in need.specifier, f"Run `make lock` for {need}."
        assert canonicalize_name(need.name) in pins, f"Run `make lock` for {need}."
    assert all(f"torch=={pins['torch']}" in (ROOT / name).read_text() for name in ("Dockerfile", "Makefile"))


def test_every_package_is_sent_to_the_builder():
    packages = PROJECT["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]
    assert {f"!{name}" for name in packages} <= set((ROOT / ".dockerignore").read_text().split())
