from pathlib import Path

from opgen.adopt.folders import find_folders
from tests.support.operators import DEF, PATHS, write_operator


def test_a_repo_is_searched_but_for_build_output_and_fixtures(tmp_path):
    for name in ("math/blend", "experimental/math/blend", "build/blend", ".git/blend", "math/blend/tests/copy"):
        write_operator(tmp_path / name)
    (tmp_path / "common/op_host").mkdir(parents=True)
    found = [folder.path.relative_to(tmp_path).as_posix() for folder in find_folders([tmp_path])]
    assert found == ["experimental/math/blend", "math/blend"]


def test_the_files_of_a_folder(tmp_path):
    write_operator(tmp_path, ("op_host/deformable_deform.cpp", ""), ("op_kernel_aicpu/blend_aicpu_def.cpp", ""))
    (folder,) = find_folders([tmp_path])
    assert (folder.defs, folder.protos) == ((tmp_path / PATHS["def"],), (tmp_path / PATHS["proto"],))
    assert folder.binaries == {"ascend950": (tmp_path / PATHS["binary"],)}
    assert (len(folder.aicpu_defs), folder.readme) == (1, tmp_path / "README.md")


def test_anything_inside_leads_to_the_folder_once(tmp_path, monkeypatch):
    write_operator(tmp_path / "blend")
    monkeypatch.chdir(tmp_path / "blend/op_host")
    paths = [Path("blend_def.cpp"), Path("config"), Path(), tmp_path]
    assert [folder.path for folder in find_folders(paths)] == [Path("..")]


def test_a_def_in_a_file_of_another_name(tmp_path):
    write_operator(tmp_path, ("def", None), ("op_host/blend.cpp", DEF), ("op_host/other.cpp", ""))
    assert find_folders([tmp_path])[0].defs == (tmp_path / "op_host/blend.cpp",)
