"""Several processes on gloo, each of which fills its shards of a module."""

import datetime
import multiprocessing
import os
import re
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import torch
import torch.distributed as dist


def on_each_rank(count, folder, job, *args):
    """What `job(*args)` gives in each process."""
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["torch.distributed.fsdp", "torch.distributed.tensor.parallel"])
    with ProcessPoolExecutor(count, context) as pool:
        jobs = [pool.submit(_as_rank, rank, count, folder, job, args) for rank in range(count)]
        return [each.result() for each in jobs]


def _as_rank(rank, count, folder, job, args):
    os.environ["GLOO_SOCKET_IFNAME"] = "lo"
    torch.set_num_threads(1)
    store = dist.FileStore(str(folder / "ranks"), count)
    patience = datetime.timedelta(minutes=2)
    dist.init_process_group("gloo", store=store, rank=rank, world_size=count, timeout=patience)
    try:
        return job(*args)
    finally:
        dist.destroy_process_group()


def bytes_from_disk(path, work):
    """What this process reads from the disk for `work`, when no other has cached the file."""

    def so_far():
        return int(re.search(r"^read_bytes: (\d+)", Path("/proc/self/io").read_text(), re.M)[1])

    with path.open("rb") as file:
        os.fdatasync(file)
        os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
    dist.barrier()
    before = so_far()
    work()
    return so_far() - before


def share_of(module):
    return sum(each.to_local().nbytes for each in module.parameters())
