import os
import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

from perflab.site.drawings import widget

WIDGETS = Path(__file__).parents[2] / "docs" / "assets" / "widgets"
NAMES = ("cache", "predictor", "coherence")
PHONE = 360


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = shutil.copytree(WIDGETS, tmp_path_factory.mktemp("widgets") / "site")
    for name in NAMES:
        (folder / f"{name}.html").write_text(
            '<!doctype html><meta charset="utf-8"><link rel="stylesheet" href="widgets.css">'
            f'{widget(name)}<script type="module" src="main.js"></script>'
        )
    handler = partial(SimpleHTTPRequestHandler, directory=folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


class Reader:
    """Has a phone's screen, a keyboard and no mouse."""

    def __init__(self, page, site):
        self.page, self.site, self.errors = page, site, []
        page.on("pageerror", lambda error: self.errors.append(error))

    def open(self, name):
        self.page.goto(f"{self.site}/{name}.html")
        self.page.wait_for_selector("[role=status]")

    def reach(self, name):
        focused = """() => {
            const control = document.activeElement;
            return (control.labels?.[0]?.firstChild ?? control).textContent;
        }"""
        for key in ["Tab"] * 10 + ["Shift+Tab"] * 20:
            if self.page.evaluate(focused) == name:
                return
            self.page.keyboard.press(key)
        pytest.fail(f"The keyboard cannot reach {name}")

    def press(self, name):
        self.reach(name)
        self.page.keyboard.press("Enter")

    def type(self, name, text):
        self.reach(name)
        self.page.keyboard.type(text)

    @property
    def status(self):
        return self.page.get_by_role("status").inner_text()

    @property
    def tally(self):
        assert self.page.evaluate("document.documentElement.scrollWidth") <= PHONE
        return dict(zip(self.texts("dt"), self.texts("dd"), strict=True))

    def texts(self, selector):
        return self.page.locator(selector).all_inner_texts()

    def model(self, name, body, *values):
        script = f"async (values) => {{ const m = await import('./{name}-model.js'); {body} }}"
        return self.page.evaluate(script, list(values))


@pytest.fixture(scope="module")
def one_reader(site):
    chromium = shutil.which("chromium")
    if not chromium and not os.environ.get("CI"):
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        reader = Reader(browser.new_page(viewport={"width": PHONE, "height": 800}), site)
        reader.page.clock.install(time=0)
        reader.page.clock.pause_at(3600)
        reader.open(NAMES[0])
        yield reader


@pytest.fixture
def reader(one_reader):
    one_reader.errors.clear()
    yield one_reader
    assert not one_reader.errors


@pytest.mark.parametrize(
    ("pattern", "ways", "stride", "hit", "cold", "capacity", "conflict"),
    [
        ("sequential", 2, 0, 224, 32, 0, 0),  # one miss for each line of eight words
        ("strided", 2, 256, 0, 8, 0, 24),  # eight lines want one set
        ("strided", 2, 320, 24, 8, 0, 0),  # an odd number of lines spreads them
        ("strided", 8, 256, 24, 8, 0, 0),
        ("columns", 2, 256, 0, 32, 0, 224),
        ("columns", 2, 320, 280, 40, 0, 0),
        ("fits", 1, 0, 24, 8, 0, 0),
        ("overflows", 8, 0, 0, 9, 27, 0),  # each line goes just before it is needed
        ("overflows", 1, 0, 21, 9, 6, 0),  # only the first and last lines collide
    ],
)
def test_a_cache_of_eight_lines_misses_as_theory_says(
    reader, pattern, ways, stride, hit, cold, capacity, conflict
):
    body = """const [pattern, ways, stride] = values, cache = new m.Cache(512, ways);
        m.PATTERNS[pattern].addresses({size: 512, stride}).forEach((at) => cache.access(at));
        return cache.counts"""
    counts = reader.model("cache", body, pattern, ways, stride)
    assert counts == {"hit": hit, "cold": cold, "capacity": capacity, "conflict": conflict}


def test_a_cache_evicts_the_line_unused_for_longest_and_not_the_first_in(reader):
    body = "const c = new m.Cache(128, 2); return values.map((at) => c.access(at).evicted)"
    assert reader.model("cache", body, 0, 64, 0, 128) == [None, None, None, 1]


@pytest.mark.parametrize(
    ("period", "kind", "bits", "misses"),
    [
        ("T", "oneBit", 0, 0),
        ("TTTTN", "static", 0, 12),
        ("TTTTN", "oneBit", 0, 24),  # on leaving the loop, and on entering it again
        ("TTTTN", "twoBit", 0, 12),
        ("TTTTN", "history", 2, 12),
        ("TTTTN", "history", 3, 24),  # T and N follow TTT by turns, which keeps its counter wrong
        ("TTTTN", "history", 4, 0),
        ("TN", "static", 0, 30),
        ("TN", "oneBit", 0, 60),
        ("TN", "history", 1, 0),
        ("TTNTNN", "history", 3, 0),
        ("1, 1, 0", "history", 2, 0),
    ],
)
def test_a_warm_predictor_misses_as_theory_says_in_sixty_branches(
    reader, period, kind, bits, misses
):
    body = """const [period, kind, bits] = values, predictor = new m.Predictor(kind, bits);
        for (const outcome of m.outcomesOf(period)) predictor.see(outcome);
        return predictor.misses(60)"""
    assert reader.model("predictor", body, period, kind, bits) == misses


def test_no_predictor_does_much_better_than_a_coin_on_random_outcomes(reader):
    body = """return Object.keys(m.PREDICTORS).map((kind) => {
        const predictor = new m.Predictor(kind, 4);
        for (const outcome of m.PATTERNS.random.period) predictor.see(outcome);
        return predictor.misses() / m.BRANCHES; })"""
    assert reader.model("predictor", body) == pytest.approx([0.5] * 4, abs=0.1)


def test_every_transition_is_mesis(reader):
    # The states of cores 0 and 1, then those after core 0 reads and writes. A ! marks messages.
    expected = {
        "II": ["EI!", "MI!"],
        "IE": ["SS!", "MI!"],
        "IM": ["SS!", "MI!"],
        "SS": ["SS", "MI!"],
        "EI": ["EI", "MI"],
        "MI": ["MI", "MI"],
    }
    body = """return values.map((before) => ["read", "write"].map((kind) => {
        const cores = new m.Cores(1);
        cores.states = [...before].map((state) => [state]);
        const messages = cores.access(0, kind);
        return cores.states.join("") + (messages.length ? "!" : ""); }))"""
    assert reader.model("coherence", body, *expected) == list(expected.values())


@pytest.mark.parametrize(
    ("scenario", "transfers"), [("writers", 15), ("readers", 1), ("mixed", 8), ("bursts", 3)]
)
def test_only_variables_on_one_line_cause_transfers(reader, scenario, transfers):
    body = """return [1, 2].map((lines) => {
        const cores = new m.Cores(lines);
        for (const step of m.SCENARIOS[values[0]].steps) cores.access(...step);
        return cores.counts.transfers; })"""
    assert reader.model("coherence", body, scenario) == [transfers, 0]


def test_the_cache_works_by_keyboard(reader):
    reader.open("cache")
    reader.type("Pattern", "8 s")
    reader.type("Stride or row length", "3")
    reader.press("Step")
    reader.press("Step")
    assert "address 320, tag 1 in set 1, is a cold miss" in reader.status
    assert reader.texts(".bits") == ["0001", "01", "000000"]
    assert reader.texts(".now") == ["1✗"]
    reader.press("Finish")
    assert reader.tally["Missed"] == "25%"
    reader.type("Size", "20")
    reader.type("Ways", "A")
    assert reader.tally["Cold"] == "0"
    assert len(reader.texts(".empty")) == 32


def test_the_predictor_works_by_keyboard_and_explains_a_bad_pattern(reader):
    reader.open("predictor")
    reader.type("Pattern", "Y")
    reader.type("Outcomes to repeat", "<b>")
    assert reader.status.startswith("“<” is not an outcome. Type T")
    reader.press("Step")
    assert reader.tally["Branches"] == "0"
    reader.type("Outcomes to repeat", "t n")
    reader.type("Predictor", "1")
    reader.press("Finish")
    assert reader.status.endswith("Finished: 100% missed.")
    reader.reach("Predictor")
    reader.page.keyboard.press("End")
    reader.type("Bits of history", "1")
    reader.press("Finish")
    assert reader.tally["Misses"] == "1"
    assert reader.texts(".now") == ["▸ N: strong T"]


def test_the_cores_work_by_keyboard(reader):
    reader.open("coherence")
    reader.press("Write a")
    reader.press("Read b")
    assert "Core 0 sends it. Core 0 writes it back" in reader.status
    assert reader.texts("strong") == ["Shared", "Shared"]
    reader.press("Write b")
    assert reader.tally == {"Accesses": "3", "Hits": "0", "Invalidations": "1", "Transfers": "1"}
    reader.type("Variables", "On t")
    reader.press("Finish")
    assert reader.texts("strong") == ["Modified", "Invalid", "Invalid", "Modified"]


def test_a_run_can_be_paused_and_reset_and_is_spoken_only_when_it_stops(reader):
    def after(seconds):
        reader.page.clock.run_for(1000 * seconds)
        return reader.tally["Accesses"], reader.page.get_attribute("[role=status]", "aria-live")

    reader.open("coherence")
    reader.press("Run")
    assert after(1) == ("3", "off")
    reader.press("Pause")
    assert after(1) == ("3", "polite")
    reader.press("Run")
    assert after(60) == ("16", "polite")
    reader.press("Run")
    reader.press("Reset")
    assert after(1) == ("0", "polite")
