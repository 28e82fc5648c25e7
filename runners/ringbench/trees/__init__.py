"""Finds the implementations in a folder, whichever layout it has."""

from pathlib import Path

from ringbench.errors import InputError
from ringbench.toml_file import FILE_NAME, TomlFile
from ringbench.trees import bundled, custom, pqclean
from ringbench.trees.base import Tree
from ringbench.trees.bundled import BundledTree
from ringbench.trees.implementation import Allowance, Implementation

__all__ = ["BundledTree", "Implementation", "Tree", "bundled_path", "open_tree"]


def bundled_path() -> Path:
    """Package data in a wheel; the top-level folder in a checkout."""
    package = Path(__file__).resolve().parent.parent
    installed = package / "kernels"
    return installed if installed.is_dir() else package.parent.parent / "kernels"


def open_tree(path: Path | None = None) -> Tree:
    root = (path or bundled_path()).resolve()
    if not root.is_dir():
        raise InputError(f"{path} is not a folder")
    settings = TomlFile.read(root / FILE_NAME) if (root / FILE_NAME).is_file() else TomlFile("")
    settings.refuse_unknown_sections()
    allowance = settings.section("constant-time", Allowance)
    if "impl" in settings.data:
        return Tree(root, custom.read(settings, root, allowance))
    if pqclean.recognises(root):
        return pqclean.read(root, allowance)
    for folder in (root, root / "kernels"):
        if bundled.recognises(folder):
            return BundledTree(folder, allowance)
    raise InputError(
        f"{root} is no tree: it has no {FILE_NAME} with an [[impl]] entry, "
        "no crypto_kem/ folder in PQClean's layout and no Ringbench kernels"
    )
