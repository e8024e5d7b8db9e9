"""`load_model` on four ranks, against the module that was exported."""

import sys

import onnx
import pytest
import torch
import torch.distributed as dist
from support import exports, ranks
from support.servers import ScriptedServer
from torch import nn
from torch.distributed.device_mesh import init_device_mesh

from onnxmap.torch import load_model

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it counts bytes in /proc")

RANKS = 4
TOKENS = torch.tensor([[3, 1, 4, 1000]])


class Net(nn.Module):
    """No rank has a quarter of the embedding, and two have none of the last bias."""

    def __init__(self):
        super().__init__()
        self.embed = nn.Embedding(1001, 512)
        self.up, self.down = nn.Linear(512, 2048), nn.Linear(2048, 512)
        self.head = nn.Linear(512, 2)

    def forward(self, tokens):
        return self.head(self.down(self.up(self.embed(tokens)).relu()))


def original():
    torch.manual_seed(1)
    return Net()


def sharded(layout, device):
    from torch.distributed.fsdp import fully_shard
    from torch.distributed.tensor import parallel

    plan = {"up": parallel.ColwiseParallel(), "down": parallel.RowwiseParallel()}
    with torch.device(device):
        module = Net()
    line = init_device_mesh("cpu", (RANKS,))
    square = init_device_mesh("cpu", (2, 2), mesh_dim_names=("data", "tensor"))
    if layout == "tensor parallel":
        return parallel.parallelize_module(module, line, plan)
    if layout == "both":
        parallel.parallelize_module(module, square["tensor"], plan)
    return fully_shard(
        module, mesh={"fsdp": line, "hybrid": square, "both": square["data"]}[layout]
    )


def is_the_original(module):
    expected = original()
    for name, each in module.state_dict().items():
        whole = each.full_tensor() if hasattr(each, "full_tensor") else each
        assert torch.equal(whole, expected.state_dict()[name]), name
    with torch.no_grad():
        return torch.allclose(module(TOKENS), expected(TOKENS), atol=1e-5)


def load_in_every_layout(path, url):
    seen = {}
    for layout in ("fsdp", "hybrid", "tensor parallel", "both"):
        for device in ("cpu", "meta"):
            module = sharded(layout, device)
            load_model(module, path)
            seen[layout, device] = is_the_original(module)

    module = sharded("fsdp", "cpu")
    share = ranks.share_of(module)
    from_disk = ranks.bytes_from_disk(path.with_name("data"), lambda: load_model(module, path))
    module = sharded("fsdp", "cpu")
    load_model(module, f"{url}/{dist.get_rank()}/{path.name}")
    seen["url"] = is_the_original(module)
    return seen, share, from_disk


def test_each_rank_gets_its_shard_and_reads_no_more(tmp_path):
    path = exports.export(original(), {"tokens": TOKENS}, tmp_path / "net.onnx", "script")
    onnx.save(onnx.load(path), path, save_as_external_data=True, location="data")
    for rank in range(RANKS):
        (tmp_path / str(rank)).symlink_to(".")
    with ScriptedServer(tmp_path) as server:
        results = ranks.on_each_rank(RANKS, tmp_path, load_in_every_layout, path, server.url)
    for rank, (seen, share, from_disk) in enumerate(results):
        assert len(seen) == 9 and all(seen.values()), seen
        from_server = sum(each.sent for each in server.log if each.path.startswith(f"/{rank}/"))
        assert 0.9 * share < from_server < 1.2 * share
        assert from_disk < 1.2 * share
