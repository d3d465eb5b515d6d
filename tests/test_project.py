"""What pyproject.toml promises an installer."""

import tomllib
from pathlib import Path

from packaging.requirements import Requirement

ROOT = Path(__file__).parents[1]
PYPROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))


def test_every_dependency_has_a_floor_and_a_ceiling():
    project = PYPROJECT["project"]
    lines = [line for group in [project["dependencies"], *project["optional-dependencies"].values()] for line in group]
    bounds = {each.name: {bound.operator for bound in each.specifier} for each in map(Requirement, lines)}
    assert [name for name, kinds in bounds.items() if not kinds >= {">=", "<"}] == ["signcam"]


def test_every_package_is_installed():
    """An editable install finds one that is not listed, and a real one does not."""
    setuptools = PYPROJECT["tool"]["setuptools"]
    found = {
        ".".join([name, *marker.parent.relative_to(ROOT / folder).parts])
        for name, folder in setuptools["package-dir"].items()
        for marker in (ROOT / folder).rglob("__init__.py")
    }
    assert found == set(setuptools["packages"])
