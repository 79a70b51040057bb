import pytest

from reasoner.prolog.engine import Engine


def pytest_addoption(parser):
    parser.addoption("--stress", action="store_true", help="collect Prolog's garbage at every chance")


@pytest.fixture(autouse=True)
def stress_the_collector(request, monkeypatch):
    if request.config.getoption("--stress"):
        begin = Engine.__init__

        def begin_stressed(engine, *arguments):
            begin(engine, *arguments)
            engine.program.stress = True

        monkeypatch.setattr(Engine, "__init__", begin_stressed)
