import pytest
from playwright.sync_api import expect

from lsviz.export.files import write
from tests.export.cases import ODD_LEVELS, case, odd_names


@pytest.fixture
def opened(browser, tmp_path):
    """Opens a study's report with no network, and holds that it asks for none and raises nothing."""
    context = browser.new_context(offline=True)
    page, trouble = context.new_page(), []
    for event in ("pageerror", "dialog"):
        page.on(event, lambda what: trouble.append(what))
    page.on("console", lambda message: message.type == "error" and trouble.append(message.text))
    page.on("request", lambda request: request.url.startswith("http") and trouble.append(request.url))

    def open_report(study):
        write(study, tmp_path / "report.html")
        page.goto((tmp_path / "report.html").as_uri())
        return page

    yield open_report
    context.close()
    assert not trouble


def test_a_plane_is_drawn_offline_prints_and_cannot_be_sent_to_a_cloud(opened):
    page = opened(case("plane"))
    expect(page.locator("figure canvas").first).to_be_visible()
    expect(page.locator("figure .tracepoints .point")).to_have_count(36)
    settings = page.eval_on_selector_all("[data-plot]", "divs => divs.map(d => d._context.showSendToCloud)")
    assert settings == [False, False]

    page.wait_for_selector(".still", state="attached")
    page.emulate_media(media="print")
    expect(page.get_by_alt_text("the fitted surface")).to_be_visible()
    expect(page.locator("figure canvas").first).to_be_hidden()


def test_names_stay_text(opened):
    page = opened(odd_names())
    expect(page.locator(".ytitle")).to_have_text("<img src=x onerror=alert(1)>")
    expect(page.locator(".x2title")).to_have_text("=1+1")
    expect(page.locator("h1")).to_have_text("<img src=x onerror=alert(1)> against =1+1 and **a** $x_1$ %{y}")
    expect(page.locator(".lsviz-estimates")).to_contain_text(ODD_LEVELS[0])
    assert page.locator("main :is(img, b, i, script)").count() == 0
