"""The course files in ../shared/wanted give their answers."""

import pytest

from tests.support import SHARED, needs_shared
from tests.test_examples import check


@needs_shared
@pytest.mark.parametrize("name", ["planning", "games", "choosing", "strategies", "chance", "checking"])
def test_a_course_file_gives_its_answers(name):
    check(SHARED / "wanted" / f"{name}.kb")
