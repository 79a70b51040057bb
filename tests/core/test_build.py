import marshal
import zlib

import pytest

from reasoner.core.build import check_build


def test_an_uncompiled_or_stale_kernel_is_refused(tmp_path):
    with pytest.raises(ImportError, match="not compiled"):
        check_build(str(tmp_path))
    (tmp_path / "built.marshal").write_bytes(marshal.dumps({"_kernel.py": zlib.crc32(b"old")}))
    (tmp_path / "_kernel.py").write_text("new")
    with pytest.raises(ImportError, match="_kernel.py has changed"):
        check_build(str(tmp_path))
