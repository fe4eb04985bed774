"""A model's memory as bytes: compressed NumPy arrays and JSON. Never a pickle, since servers are shared."""

import io
import json
from dataclasses import fields, is_dataclass, replace
from typing import Any, TypeVar

import numpy as np
import pyarrow as pa
from scipy import sparse

Memory = TypeVar("Memory")
SPARSE_PARTS = ("data", "indices", "indptr", "shape")


def pack(memory: object) -> bytes:
    archive = io.BytesIO()
    np.savez(archive, allow_pickle=False, **_arrays(memory, "memory"))
    return bytes(pa.compress(archive.getvalue(), "zstd", asbytes=True))


def unpack(packed: bytes, blank: Memory) -> Memory:
    """`blank` is the memory before any epoch, which shows the type of every part."""
    archive = pa.input_stream(pa.py_buffer(packed), compression="zstd").read()
    with np.load(io.BytesIO(archive), allow_pickle=False) as arrays:
        memory: Memory = _restored(blank, "memory", arrays)
        return memory


def _arrays(value: Any, name: str) -> dict[str, Any]:
    if is_dataclass(value):
        parts = (_arrays(getattr(value, part.name), f"{name}.{part.name}") for part in fields(value))
        return {key: array for part in parts for key, array in part.items()}
    if sparse.issparse(value):
        return {f"{name}.{part}": getattr(value, part) for part in SPARSE_PARTS}
    if isinstance(value, np.ndarray):
        return {name: value}
    return {name: np.frombuffer(json.dumps(value).encode(), np.uint8)}


def _restored(blank: Any, name: str, arrays: Any) -> Any:
    if is_dataclass(blank) and not isinstance(blank, type):
        parts = {
            part.name: _restored(getattr(blank, part.name), f"{name}.{part.name}", arrays)
            for part in fields(blank)
        }
        return replace(blank, **parts)
    if sparse.issparse(blank):
        *parts_of_matrix, shape = (arrays[f"{name}.{part}"] for part in SPARSE_PARTS)
        return sparse.csr_array(tuple(parts_of_matrix), tuple(shape))
    return arrays[name] if isinstance(blank, np.ndarray) else json.loads(arrays[name].tobytes())
