import shutil

import pytest
from playwright.sync_api import sync_playwright

from tests.support import ROOT, needs_peer, reasoner

MARKUP = "</pre></td><script>document.title='run'</script><img src=x.png>"
pytestmark = needs_peer("chromium")


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    quoted = MARKUP.replace("'", "''")
    (folder / "<b>.kb").write_text(
        f"name('{quoted}').\nexplain ?- name(X), write(X).\ngraph g {{ '{quoted}' -- b: 1 }}\n"
        f"explain search '{quoted}' to b.\n?- '{quoted}'.\n"
        "up(N, M) :- M is N + 1.\nexplain search 0 to 40 with successor = up.\nexplain prove P, P → Q ⊢ Q.\n"
    )
    assert reasoner(ROOT / "kb" / "tour.kb", folder / "<b>.kb", "--html", folder / "report.html").returncode == 1
    return folder / "report.html"


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


def opened(browser, report, **options):
    page = browser.new_page(**options)
    page.requests = []
    page.on("request", lambda request: page.requests.append(request.url))
    page.goto(report.as_uri())
    return page


def test_it_asks_for_nothing_and_shows_every_picture(browser, report):
    page = opened(browser, report)
    assert [url for url in page.requests if not url.startswith("data:")] == [report.as_uri()]
    widths = page.eval_on_selector_all("img", "images => images.map(image => image.naturalWidth)")
    assert len(widths) > 8 and all(widths)


def test_users_text_stays_text(browser, report):
    page = opened(browser, report)
    assert page.title() == "tour.kb, <b>.kb" and page.locator("script, b, img[src='x.png']").count() == 0
    assert page.locator("pre", has_text=MARKUP).count() >= 1


def test_long_working_folds_and_prints_open(browser, report):
    page = opened(browser, report)
    folded = page.locator("details:not([open]) table").first
    assert page.locator("details[open]").count() and not folded.is_visible()
    height = page.evaluate("document.querySelector('details:not([open])').offsetHeight")
    page.emulate_media(media="print")
    assert page.evaluate("document.querySelector('details:not([open])').offsetHeight") > 3 * height


def test_it_fits_a_phone(browser, report):
    page = opened(browser, report, viewport={"width": 360, "height": 700})
    page.evaluate("document.querySelectorAll('details').forEach(details => details.open = true)")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_it_follows_dark_mode(browser, report):
    def brightness(scheme):
        colour = opened(browser, report, color_scheme=scheme).evaluate(
            "getComputedStyle(document.body).backgroundColor"
        )
        return sum(map(int, colour[4:-1].split(",")))

    assert brightness("dark") < 150 and brightness("light") > 700
