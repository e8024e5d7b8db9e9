"""`info --html`, as Chromium shows it."""

import re

import numpy as np
import pytest
from onnx import TensorProto, helper, numpy_helper

ROWS = "#rows [role=row]"


@pytest.fixture
def show(command, browser, save, tmp_path):
    """Opens a model's page. It must fetch nothing and raise nothing, until the end of the test."""
    page = tmp_path / "page.html"

    def open_page(model, *options, code=0, name="model.onnx", **window):
        assert command.run("info", save(model, name), "--html", page, *options).returncode == code
        browser.open(page, **window)

    yield open_page
    fetched = {event["request"]["url"] for event in browser.seen("Network.requestWillBeSent")}
    assert fetched - {"data:,"} == {page.as_uri()}
    assert browser.seen("Runtime.exceptionThrown") == browser.seen("Log.entryAdded") == []


@pytest.fixture
def layered(make_model):
    arrays = {
        "embed.weight": np.repeat(np.float32([0, 1, 1, 1, 1, 1, 3, 3]), 512),
        "onnx::MatMul_7": np.full(2048, -2, "f4"),
        "layers.0.mlp.bias": np.ones(1024, "f4"),
        "layers.1.mlp.bias": np.float16([np.nan] + [5] * 2047),
    }
    nodes = [
        helper.make_node("Transpose", ["onnx::MatMul_7"], ["t"]),
        helper.make_node("MatMul", ["x", "t"], ["y"], "/layers.0/attention/MatMul"),
    ]
    return make_model(nodes, initializer=[numpy_helper.from_array(a, n) for n, a in arrays.items()])


def names_in(browser):
    return browser.each("#rows .tensor > :first-child")


def click(browser, selector, text):
    assert any(browser.each(selector, f"e.textContent.startsWith('{text}') && !e.click()"))


def search(browser, text):
    browser.run("document.getElementById('search').select()")
    browser.run("document.getElementById('search').focus()")
    browser.call("Input.insertText", text=text)


def test_the_summary(show, browser, layered):
    show(layered)
    assert browser.each(".totals b") == ["9,216", "32.0 KiB", "4", "2"]
    assert browser.each(".types .bar") == ["FLOAT28.0 KiB · 87.5%", "FLOAT164.0 KiB · 12.5%"]
    assert browser.each(".operators .bar") == ["MatMul1", "Transpose1"]


def test_areas_are_bytes_by_module(show, browser, layered):
    show(layered)
    area = "(e.offsetWidth + 2) * (e.offsetHeight + 2)"
    (whole,) = browser.each("#treemap", area)
    areas = dict(browser.each(".box", f"[e.title.split('\\n')[0], {area}]"))
    assert areas["embed"] / whole == pytest.approx(1 / 2, abs=0.01)
    assert areas["layers.0"] / areas["layers.1.mlp"] == pytest.approx(3, rel=0.02)
    assert areas["layers.0.attention"] / areas["layers.0.mlp"] == pytest.approx(2, rel=0.02)

    click(browser, ".box", "layers.0")
    assert names_in(browser) == ["onnx::MatMul_7", "layers.0.mlp.bias"]
    assert browser.each("#trail") == ["model / layers / layers.0"]
    click(browser, "#trail button", "model")
    assert len(names_in(browser)) == 4


def test_the_table_sorts_and_filters(show, browser, layered):
    show(layered, "--stats")
    cells = browser.each(f"{ROWS}:first-child > *")
    assert "|".join(cells) == "embed.weight|FLOAT|[4096]|16.0 KiB||0|3|1.375|0.9922|512|0|0"
    falling = ["layers.1.mlp.bias", "embed.weight", "layers.0.mlp.bias", "onnx::MatMul_7"]
    for order in falling, falling[::-1]:
        click(browser, "#titles button", "Max")
        assert names_in(browser) == order
    search(browser, "BIAS float16")
    assert names_in(browser) == ["layers.1.mlp.bias"]
    search(browser, "attention")
    assert browser.each("#rows .tensor > *") == ["onnx::MatMul_7", "layers.0.attention"]


def test_wide_integers_are_exact(show, browser, make_model):
    integers = {"b": 2**60 + 2, "a": 2**60 + 1, "c": 2**60 + 3}
    tensors = [numpy_helper.from_array(np.int64([each]), name) for name, each in integers.items()]
    show(make_model(initializer=tensors), "--stats")
    click(browser, "#titles button", "Min")
    shown = browser.each(f"{ROWS} > :nth-child(6)", "e.title")
    assert shown == [str(each) for each in sorted(integers.values())]


def test_a_histogram_has_the_shape_of_the_numbers(show, browser, layered):
    show(layered, "--stats")
    outline = browser.each(f"{ROWS} path", "e.getAttribute('d')")[0]
    heights = [25 - int(top) for top in re.findall(r"V(\d+)h", outline)]
    counts, _ = np.histogram(numpy_helper.to_array(layered.graph.initializer[0]), len(heights))
    assert heights == list(25 * counts / counts.max())


def test_faults_are_announced(show, browser, layered, make_external):
    layered.graph.initializer.append(make_external("lost", 4, "none.bin"))
    show(layered, "--stats", code=1)
    (banner,) = browser.each("#faults", "e.innerText")
    assert banner.startswith("NaN or infinity in 1 tensor. 1 tensor could not be read.")
    click(browser, "#faults button", "Show only")
    assert names_in(browser) == ["layers.1.mlp.bias", "lost"]
    assert "none.bin" in browser.each(".unreadable")[0]


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_text_is_readable_in_light_and_dark(show, browser, layered, scheme):
    def luminance(color):
        red, green, blue = (np.array(re.findall(r"[\d.]+", color)[:3], float) / 255) ** 2.2
        return 0.2126 * red + 0.7152 * green + 0.0722 * blue

    show(layered, scheme=scheme)
    colors = "[getComputedStyle(e).color, getComputedStyle(e).backgroundColor]"
    for pair in browser.each("body, .card, .leaf", colors):
        ink, paper = map(luminance, pair)
        assert (ink > paper) == (scheme == "dark")
        assert (max(ink, paper) + 0.05) / (min(ink, paper) + 0.05) > 4.5


def test_a_models_text_stays_text(show, browser, make_model, hostile_names, as_printed):
    names = [*hostile_names, *(f"{name}.{name}.w" for name in hostile_names)]
    model = make_model(
        [helper.make_node(name, [name], [], name) for name in hostile_names],
        outputs=[helper.make_tensor_value_info(n, TensorProto.FLOAT, [n]) for n in hostile_names],
        initializer=[numpy_helper.from_array(np.ones(3), name) for name in names],
    )
    model.producer_name = model.doc_string = model.opset_import[0].domain = hostile_names[2]
    helper.set_model_props(model, {name: name for name in hostile_names})
    show(model, "--stats", name="<img src=x>.onnx")
    assert browser.run("[window.injected, document.scripts.length]") == [None, 2]
    assert browser.each("img, [onerror], [onmouseover]") == []
    assert browser.each("title, h1") == ["<img src=x>.onnx"] * 2
    assert names_in(browser) == list(map(as_printed, names))
    printed = sorted(map(as_printed, hostile_names))
    assert sorted(browser.each(".interface .pair span:first-child")) == printed
    assert sorted(browser.each(".operators [title]", "e.title")) == printed


def test_a_model_without_tensors(show, browser, make_model):
    show(make_model(), "--stats")
    assert browser.each("#treemap") == ["No tensor holds any bytes."]


def test_a_hundred_thousand_tensors_make_few_elements(show, browser, make_model):
    model = make_model()
    for i in range(100_000):
        name = f"layers.{i // 1000}.experts.{i % 1000 // 4}.w{i % 4}"
        model.graph.initializer.add(name=name, data_type=TensorProto.UINT8, raw_data=b"a")
    show(model)
    assert browser.run("document.querySelectorAll('*').length") < 10_000
    click(browser, "#titles button", "Name")
    browser.run("document.getElementById('table').scrollTop = 1e9")
    assert names_in(browser)[-1] == "layers.99.experts.249.w3"
    bottoms = browser.each(f"#table, {ROWS}:last-child", "e.getBoundingClientRect().bottom")
    assert bottoms[0] == pytest.approx(bottoms[1], abs=1)
    search(browser, "layers.42.experts.7.")
    assert len(names_in(browser)) == 4
