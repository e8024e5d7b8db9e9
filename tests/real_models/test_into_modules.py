"""SmolLM2's exports fill its `transformers` module, whole and sharded."""

import make_exports
import pytest
import torch
import torch.distributed as dist
from support import exports, ranks
from support.servers import ScriptedServer
from test_exports import exported

from onnxmap.torch import load_model

RANKS = 2


def fresh_module():
    """With random weights."""
    import transformers

    config = transformers.AutoConfig.from_pretrained(make_exports.MODELS["smollm2"][0])
    return transformers.AutoModelForCausalLM.from_config(config, dtype=torch.float32).eval()


@pytest.fixture(scope="module")
def example():
    """Tokens, and the checkpoint's logits for them."""
    module, inputs = make_exports.load("smollm2")
    with torch.no_grad():
        return inputs["input_ids"], module(inputs["input_ids"])


@pytest.mark.parametrize("exporter", exports.EXPORTERS)
@torch.no_grad()
def test_whole(example, exporter):
    module, (tokens, expected) = fresh_module(), example
    assert load_model(module, exported("smollm2", exporter)) == ([], [])
    assert torch.equal(module(tokens).logits, expected)


@torch.no_grad()
def run_sharded(path, url, tokens):
    from torch.distributed.fsdp import fully_shard

    module = fresh_module()
    for each in (*module.model.layers, module):
        fully_shard(each)
    share = ranks.share_of(module)
    load_model(module, f"{url}/{dist.get_rank()}/{path.name}")
    data = path.with_name(f"{path.name}.data")
    from_url = [each.to_local().sum() for each in module.parameters()]
    for each in module.parameters():
        each.zero_()
    from_disk = ranks.bytes_from_disk(data, lambda: load_model(module, path))
    assert from_url == [each.to_local().sum() for each in module.parameters()]
    return module(tokens).logits.numpy(), share, from_disk


def test_sharded(example, tmp_path):
    path, (tokens, expected) = exported("smollm2", "dynamo"), example
    for rank in range(RANKS):
        (tmp_path / str(rank)).symlink_to(path.parent)
    with ScriptedServer(tmp_path) as server:
        results = ranks.on_each_rank(RANKS, tmp_path, run_sharded, path, server.url, tokens)
    for rank, (logits, share, from_disk) in enumerate(results):
        torch.testing.assert_close(torch.tensor(logits), expected, rtol=0, atol=1e-4)
        from_server = sum(each.sent for each in server.log if each.path.startswith(f"/{rank}/"))
        print(f"rank {rank}, over its share: {from_disk / share:.3f}, {from_server / share:.3f}")
        assert (
            0.9 * share < min(from_disk, from_server) <= max(from_disk, from_server) < 1.2 * share
        )
