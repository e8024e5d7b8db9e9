"""Uses an installed wheel on the given model, with nothing but what the wheel depends on.

Given a file with a key and a certificate for 127.0.0.1 too, it also reads the model over HTTPS.
"""

import ctypes
import json
import lzma
import os
import re
import ssl
import subprocess
import sys
import sysconfig
import tempfile
import threading
from hashlib import sha256
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import onnxmap

command = Path(sysconfig.get_path("scripts"), "onnxmap")


def digests_of(path):
    with onnxmap.open(path) as model:
        return {sha256(tensor.numpy()).hexdigest() for tensor in model.weights.values()}


with tempfile.TemporaryDirectory() as folder:
    source, split, packed = Path(sys.argv[1]), Path(folder, "模型.onnx"), Path(folder, "model.xz")
    onnxmap.repack(source, split, external="重み.data")
    packed.write_bytes(lzma.compress(source.read_bytes()))
    listing = json.loads(subprocess.check_output([command, "tensors", packed, "--hash", "--json"]))
    assert listing
    assert digests_of(source) == digests_of(split) == {row["sha256"] for row in listing}


class Ranges(BaseHTTPRequestHandler):
    def do_GET(self):
        content = source.read_bytes()
        first, last = map(int, re.findall(r"\d+", self.headers["Range"]))
        part = content[first : last + 1]
        self.send_response_only(206)
        self.send_header("Content-Range", f"bytes {first}-{first + len(part) - 1}/{len(content)}")
        self.send_header("ETag", '"1"')
        self.send_header("Content-Length", str(len(part)))
        self.end_headers()
        self.wfile.write(part)


for certificate in sys.argv[2:]:
    server = ThreadingHTTPServer(("127.0.0.1", 0), Ranges)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate)
    server.socket = tls.wrap_socket(server.socket, server_side=True)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    url = f"https://127.0.0.1:{server.server_port}/model.onnx"
    untrusted = subprocess.run([command, "info", url], capture_output=True, text=True, check=False)
    assert "certificate" in untrusted.stderr
    os.environ["CURL_CA_BUNDLE"] = certificate
    assert digests_of(url) == digests_of(source)
    subprocess.run([command, "diff", url, source], check=True)


class Unplugged(onnxmap.ByteSource):
    def size(self):
        return 100

    def read(self, ranges):
        raise OSError("unplugged")


# Each of these is a C++ exception on its way out of the module.
for bad, complaint in ((sys.argv[0], "main_job"), (Unplugged(), "unplugged")):
    try:
        onnxmap.open(bad)
    except onnxmap.Error as error:
        assert complaint in str(error)
    else:
        sys.exit(f"{bad} was taken for a model")
# One that the module's runtime threw, and the system's caught, would upset the latter's count.
if sys.platform == "linux":
    assert ctypes.CDLL("libstdc++.so.6")._ZSt19uncaught_exceptionsv() == 0

print(f"onnxmap {onnxmap.__version__} works on Python {sys.version.split()[0]}")
