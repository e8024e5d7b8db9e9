"""Servers that misbehave, redirect or refuse."""

import base64
import email.utils
import gzip
import os
import re

import pytest

HASH = ("tensors", "--hash")
SECRET = "s3cr3t"


def test_a_download_resumes_only_the_same_file(command, server, model, url):
    def drop_once(each):
        each.cut_at = 300_000 if each.number == 1 else None
        each.headers["ETag"] = tags[min(each.number, 2)]

    server.ranges, server.script, tags = False, drop_once, "aaa"
    assert command(*HASH, url) == command(*HASH, model)
    server.log, tags = [], "aab"
    assert "has changed" in command.error(*HASH, url)


def shifted(each):
    span, size = each.headers["Content-Range"].removeprefix("bytes ").split("/")
    first, last = map(int, span.split("-"))
    each.headers["Content-Range"] = f"bytes {first + 1}-{last}/{size}"


def with_body(change, **headers):
    def script(each):
        each.body = change(each.body)
        each.headers |= {"Content-Length": len(each.body)} | headers

    return script


def of_no_stated_length(change):
    def script(each):
        each.body = change(each.body)
        each.cut_at = len(each.body)
        del each.headers["Content-Length"]

    return script


WRONG_BYTES = {
    "shifted": (shifted, "another range"),
    "short": (with_body(lambda body: body[1:]), "another range"),
    "long": (with_body(lambda body: body + b"x"), "another range"),
    "short unstated": (of_no_stated_length(lambda body: body[1:]), "connection was lost"),
    "long unstated": (of_no_stated_length(lambda body: body + b"x"), "more bytes"),
    "no range": (lambda each: each.headers.pop("Content-Range"), "no valid Content-Range"),
    "gzip": (with_body(gzip.compress, **{"Content-Encoding": "gzip"}), "compresses"),
}


@pytest.mark.parametrize("first_wrong", [0, 2])
@pytest.mark.parametrize("fault", WRONG_BYTES)
def test_wrong_bytes_are_refused(command, server, url, fault, first_wrong):
    script, cause = WRONG_BYTES[fault]
    server.script = lambda each: each.number >= first_wrong and script(each)
    assert cause in command.error(*HASH, url, "--retries", 0)


def test_a_part_with_the_status_of_a_whole(command, server, model, url):
    server.script = lambda each: setattr(each, "status", 200)
    assert command(*HASH, url) == command(*HASH, model)
    assert all("range" in each.request for each in server.log)


@pytest.mark.parametrize("most", [5, 50_000])
def test_a_reply_may_hold_the_start_of_its_range(command, server, model, most):
    def shorten(each):
        if most > 5 or each.number < 3:
            first, size = re.fullmatch(
                r"bytes (\d+)-\d+/(\d+)", each.headers["Content-Range"]
            ).groups()
            with_body(lambda body: body[:most])(each)
            each.headers["Content-Range"] = (
                f"bytes {first}-{int(first) + len(each.body) - 1}/{size}"
            )

    server.script = shorten
    for name in ("model.onnx", "sub/split.onnx"):
        found = command(*HASH, f"{server.url}/{name}", "--retries", 0)
        assert found == command(*HASH, model.parent / name)


@pytest.mark.parametrize("label", ["aws-chunked", "identity, AWS-chunked", "UTF-8"])
def test_a_label_that_changes_no_byte(command, server, model, url, label):
    server.script = lambda each: each.headers.update({"Content-Encoding": label})
    assert command(*HASH, url) == command(*HASH, model)
    server.script = lambda each: each.headers.update({"Content-Encoding": f"x-gzip,{label}"})
    assert "compresses" in command.error(*HASH, url)


@pytest.mark.parametrize("change", ["ETag", "Last-Modified", "weak", "size", "shrunk"])
def test_a_replaced_file(command, server, model, url, change):
    def script(each):
        date = email.utils.formatdate(1e9 + (each.number > 1), usegmt=True)
        del each.headers["ETag"]
        each.headers |= {
            "ETag": {"ETag": f'"{each.number > 1}"'},
            "Last-Modified": {"Last-Modified": date},
            "weak": {"ETag": 'W/"same"', "Last-Modified": date},
        }.get(change, {"ETag": '"same"'})
        if change == "size" and each.number > 1:
            each.headers["Content-Range"] += "0"
        if change == "shrunk" and each.number > 1:
            each.answer(416)

    server.script = script
    assert "has changed since it was opened" in command.error(*HASH, url)


def test_a_redirect_gets_no_credentials_and_is_renewed(command, server, other_server, model):
    def hub(each):
        each.answer(302, b"moved", Location=f"{other_server.url}{each.path}?n={len(server.log)}")

    def cdn(each):
        if sum(seen.query == each.query for seen in other_server.log[: each.number]) >= 2:
            each.answer(403)

    server.script, other_server.script = hub, cdn
    url = server.url.replace("//", f"//me:{SECRET}@") + "/model.onnx"
    assert command(*HASH, url, "--header", f"X-Key: {SECRET}") == command(*HASH, model)
    assert 1 < len(server.log) < len(other_server.log)
    basic = "Basic " + base64.b64encode(f"me:{SECRET}".encode()).decode()
    assert {(e.request["x-key"], e.request["authorization"]) for e in server.log} == {
        (SECRET, basic)
    }
    assert not any({"x-key", "authorization"} & each.request.keys() for each in other_server.log)


@pytest.mark.parametrize(("status", "retries"), [(618, 0), (400, 0), (503, 1)])
def test_an_expired_address_may_fail_in_any_way(
    command, server, other_server, model, url, status, retries
):
    def hub(each):
        each.answer(302, Location=f"{other_server.url}{each.path}?n={each.number}")

    server.script = hub
    other_server.script = lambda e: e.number > 0 and e.query == "n=0" and e.answer(status)
    assert command(*HASH, url, "--retries", retries) == command(*HASH, model)
    assert status in [each.status for each in other_server.log]


def test_data_files_lie_beside_the_url_as_given(command, server, model):
    (model.parent / "sub/split.onnx").rename(model.parent / "blob")
    server.script = lambda e: e.path.endswith(".onnx") and e.answer(307, Location="../blob")
    command(*HASH, f"{server.url}/sub/split.onnx", "--header", "X-Key: k")
    assert {each.path for each in server.log} == {"/sub/split.onnx", "/blob", "/sub/a%20b.bin"}
    assert all(each.request["x-key"] == "k" for each in server.log)


def test_redirects_that_are_refused(command, server, model, url):
    for target, cause in [
        (url, "too many redirects"),
        (model.as_uri(), "only http and https"),
        (url.replace("http", "ftp"), "only http and https"),
    ]:
        server.script = lambda each, target=target: each.answer(302, Location=target)
        assert cause in command.error("info", url)
    assert len(server.log) == 11 + 1 + 1


def test_certificates(command, nginx, model, monkeypatch):
    for name in ("CURL_CA_BUNDLE", "SSL_CERT_FILE", "SSL_CERT_DIR"):
        monkeypatch.delenv(name, raising=False)
    url = f"{nginx.tls_url}/model.onnx"
    assert "certificate" in command.error("info", url)
    monkeypatch.setenv("SSL_CERT_FILE", str(nginx.certificate))
    assert command("info", url) == command("info", model)
    assert "certificate" in command.error("info", url.replace("127.0.0.1", "localhost"))
    assert "HTTPS to HTTP" in command.error("info", f"{nginx.tls_url}/down/model.onnx")


PASSING = {
    "429": (lambda each: each.answer(429), "429"),
    "503": (lambda each: each.answer(503, b"x" * 100_000), "503"),
    "dropped": (lambda each: setattr(each, "cut_at", 10), "connection was lost"),
}


@pytest.mark.parametrize("fault", PASSING)
def test_retries(command, server, model, url, fault):
    script, cause = PASSING[fault]
    server.script = lambda each: each.number in (0, 3) and script(each)
    assert command(*HASH, url) == command(*HASH, model)
    server.log, server.script = [], script
    assert cause in command.error("info", url, "--retries", 1)
    assert len(server.log) == 2


def test_a_stall(command, server, url):
    def stall(each):
        each.cut_at, each.stall = 10, 60

    server.script = stall
    assert "stalled" in command.error("info", url, "--timeout", 1, "--retries", 1)
    assert len(server.log) == 1  # A stall counts as two tries.


def test_it_waits_as_it_is_told(command, server, url):
    server.script = lambda each: each.number == 0 and each.answer(429, RateLimit='"api";r=0;t=1')
    command("info", url)
    assert server.log[1].time - server.log[0].time >= 1


@pytest.mark.parametrize(
    "headers",
    [
        {"Retry_After": 86400, "RateLimit": '"api";r=0;t=1'},
        {"Date": "Sun, 01 Jan 2023 00:00:00 GMT", "Retry_After": "Mon, 02 Jan 2023 00:00:00 GMT"},
        {"RateLimit": '"hour";r=0;t=3600, "day"; t=86400; r=0, "year";r=5;t=999999'},
    ],
    ids=["seconds", "date", "quotas"],
)
def test_but_not_for_a_day(command, server, url, headers):
    server.script = lambda each: each.answer(429, **headers)
    assert "86400 seconds" in command.error("info", url)


@pytest.mark.parametrize("status", [401, 403, 404, 200])
def test_refusals_name_the_cause_and_no_secret(command, server, url, status):
    page = f"<html>Sign in, {SECRET}</html>".encode()
    server.script = lambda each: each.answer(status, page, Content_Type="text/html")
    signed = url.replace("//", f"//me:{SECRET}@") + f"?sig={SECRET}"
    message = command.error("info", signed, "--header", f"Authorization: {SECRET}")
    assert ("login" if status == 200 else str(status)) in message
    assert url in message
    assert SECRET not in message
    assert [each.query for each in server.log] == [f"sig={SECRET}"]


def test_a_page_does_not_pass_for_a_data_file(command, server, model):
    (model.parent / "sub/a b.bin").write_text("<html>" + " " * 2_000_000)
    server.script = lambda e: "bin" in e.path and e.headers.update({"Content-Type": "text/html"})
    assert "HTML page" in command.error(*HASH, f"{server.url}/sub/split.onnx")


def test_wrong_usage_shows_no_secret(command, server, url):
    for arguments in (
        [f"{url}?{SECRET}"],
        ["--heder", f"Key: {SECRET}"],
        ["--header", "Key:", SECRET],
        ["--header", SECRET],
        ["--header", f"Key: {SECRET}\r\nOther: x"],
    ):
        assert SECRET not in command.error("info", url, *arguments, code=2)
    assert not server.log


def test_locations_stay_in_the_folder(
    command, server, other_server, make_model, make_external, save
):
    def model_with(location):
        save(make_model(initializer=[make_external("t", 2, location)]), "sub/m.onnx")
        return f"{server.url}/sub/m.onnx"

    elsewhere = f"{other_server.url}/data"
    save(b"no", "data")
    for location in ("../data", "a/../../data", "..\\data", "/data", elsewhere, elsewhere[5:]):
        assert "the location" in command.error(*HASH, model_with(location))
    assert {each.path for each in server.log} == {"/sub/m.onnx"}
    assert not other_server.log
    for location, path in [
        ("%2e%2e/d", "%252e%252e/d"),
        ("d?x#y", "d%3Fx%23y"),
        ("a/./../é", "%C3%A9"),
    ]:
        save(b"ok", f"sub/{os.path.normpath(location)}")
        command(*HASH, model_with(location))
        data, model_again = ((each.path, each.query) for each in server.log[-2:])
        assert (data, model_again) == ((f"/sub/{path}", ""), ("/sub/m.onnx", ""))


@pytest.mark.parametrize("needed", ["token=t", ""])
def test_a_data_file_gets_the_query_unless_that_is_refused(command, server, model, needed):
    server.script = lambda e: "bin" in e.path and e.query != needed and e.answer(403)
    expected = command(*HASH, model.parent / "sub/split.onnx")
    assert command(*HASH, f"{server.url}/sub/split.onnx?token=t") == expected


def test_a_missing_data_file_is_asked_for_once(command, server, model):
    (model.parent / "sub/a b.bin").unlink()
    assert b"404" in command.run("check", f"{server.url}/sub/split.onnx").stdout
    assert len(server.log) == 2
