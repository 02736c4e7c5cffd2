import itertools

import pytest

from opgen.adopt.folders import find_folders
from opgen.adopt.importing.folder import import_folder
from tests.support.hand_written import write_folder


@pytest.fixture
def imported(tmp_path):
    numbers = itertools.count()

    def imported(files, name="scale"):
        (folder,) = find_folders([write_folder(tmp_path / str(next(numbers)) / name, files)])
        return import_folder(folder, f"math/{name}")

    return imported
