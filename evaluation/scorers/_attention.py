"""Attention over a row that packs many questions, each of which follows the same past."""

from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import scaled_dot_product_attention
from transformers import AttentionInterface

ATTENTION = "tercet_packed"

# Queries are taken in blocks, so that a long question skips the keys that lie ahead of a block.
_CPU_BLOCK = 256
_GPU_BLOCK = 2048


class Past(NamedTuple):
    """Tokens already read, and each layer's keys and values for them: (1, heads, tokens, size)."""

    length: int
    layers: dict[int, tuple[Tensor, Tensor]]


class _Block(NamedTuple):
    queries: slice
    keys: slice  # its question, up to the block's end
    mask: Tensor  # added to the scores for the past and those keys


class Row:
    """Which tokens of a packed row see which.

    A question is a run of branches: its stem, then its choices. A token sees the past, its question's stem
    and its own branch, as far back as the layer's window reaches from its *position* in the text.
    """

    def __init__(
        self, past: Past, questions: list[list[int]], device: torch.device, *, keep: bool = False
    ) -> None:
        """Each question is given as the lengths of its branches. With `keep`, the row is added to the past."""
        self.past = past
        self.kept: dict[int, tuple[Tensor, Tensor]] | None = {} if keep else None
        self._spans = []
        positions: list[int] = []
        branches: list[int] = []
        for lengths in questions:
            first = len(positions)
            for branch, length in enumerate(lengths):
                start = past.length + lengths[0] if branch else past.length  # a choice follows its stem
                positions += range(start, start + length)
                branches += [branch] * length
            self._spans.append((first, len(positions)))
        self.reach = max(positions) + 1
        self.positions = torch.tensor(positions, device=device)
        self._branches = torch.tensor(branches, device=device)
        self._blocks: dict[int | None, list[_Block]] = {}

    def blocks(self, window: int | None, dtype: torch.dtype) -> list[_Block]:
        if window not in self._blocks:
            size = _CPU_BLOCK if self.positions.is_cpu else _GPU_BLOCK
            self._blocks[window] = [
                self._block(first, slice(start, min(start + size, end)), window, dtype)
                for first, end in self._spans
                for start in range(first, end, size)
            ]
        return self._blocks[window]

    def _block(self, first: int, queries: slice, window: int | None, dtype: torch.dtype) -> _Block:
        past = torch.arange(self.past.length, device=self.positions.device)
        distance = self.positions[queries, None] - torch.cat([past, self.positions[first : queries.stop]])
        branch = torch.cat([torch.zeros_like(past), self._branches[first : queries.stop]])
        seen = (distance >= 0) & ((branch == 0) | (branch == self._branches[queries, None]))
        if window:
            seen &= distance < window
        mask = torch.where(seen, 0.0, -torch.inf).to(dtype)
        return _Block(queries, slice(first, queries.stop), mask)


def _attend(
    module: Any,
    query: Tensor,
    key: Tensor,
    value: Tensor,
    attention_mask: None,
    *,
    packed_row: Row,
    scaling: float | None = None,
    sliding_window: int | None = None,
    softcap: float | None = None,
    **_unused: Any,
) -> tuple[Tensor, None]:
    """Called by each of the model's layers in place of its usual attention."""
    row = packed_row
    past_key, past_value = row.past.layers.get(module.layer_idx) or (key[:, :, :0], value[:, :, :0])
    if row.kept is not None:
        row.kept[module.layer_idx] = torch.cat([past_key, key], 2), torch.cat([past_value, value], 2)
    scale = scaling or query.shape[-1] ** -0.5
    blocks = row.blocks(sliding_window, query.dtype)
    sees_whole_past = not sliding_window or row.reach <= sliding_window
    if query.is_cpu and not softcap and sees_whole_past:
        mixed = _attend_in_two_parts(query, key, value, past_key, past_value, blocks, scale)
    else:
        parts = []
        for block in blocks:
            keys = torch.cat([past_key, key[:, :, block.keys]], 2)
            values = torch.cat([past_value, value[:, :, block.keys]], 2)
            parts.append(_mix(query[:, :, block.queries], keys, values, block.mask, scale, softcap))
        mixed = torch.cat(parts, 2)
    return mixed.transpose(1, 2).contiguous(), None


def _attend_in_two_parts(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    past_key: Tensor,
    past_value: Tensor,
    blocks: list[_Block],
    scale: float,
) -> Tensor:
    """Where every token sees the whole past, the past needs no mask and is read once for the whole row.

    The softmax over both parts is their two softmaxes, each weighted by its share of the total.
    """
    length = past_key.shape[2]
    parts = [
        _mix_on_cpu(query[:, :, queries], key[:, :, keys], value[:, :, keys], mask[:, length:], scale)
        for queries, keys, mask in blocks
    ]
    own = torch.cat([mixed for mixed, _ in parts], 2)
    own_total = torch.cat([total for _, total in parts], 2)
    if not length:
        return own
    past, past_total = _mix_on_cpu(query, past_key, past_value, None, scale)
    share_of_past = (past_total - own_total).sigmoid_()
    return own.float().lerp_(past.float(), share_of_past).to(query.dtype)


def _mix_on_cpu(
    query: Tensor, key: Tensor, value: Tensor, mask: Tensor | None, scale: float
) -> tuple[Tensor, Tensor]:
    """Attention, and the logarithm of each softmax's denominator, which the public function withholds."""
    _, heads, length, size = query.shape
    # Heads that share keys are laid end to end, as the kernel is fastest on long runs of queries.
    stacked = query.reshape(1, key.shape[1], -1, size)
    mask = None if mask is None else mask.repeat(heads // key.shape[1], 1)
    mixed, total = torch.ops.aten._scaled_dot_product_flash_attention_for_cpu(
        stacked, key, value, attn_mask=mask, scale=scale
    )
    return mixed.reshape(1, heads, length, -1), total.reshape(1, heads, length, 1)


def _mix(
    query: Tensor, key: Tensor, value: Tensor, mask: Tensor, scale: float, softcap: float | None
) -> Tensor:
    # Heads that share keys become a batch, over which the keys are broadcast and not repeated.
    grouped = query[0].unflatten(0, (key.shape[1], -1))
    key = key[0, :, None].expand(-1, grouped.shape[1], -1, -1)
    value = value[0, :, None].expand(-1, grouped.shape[1], -1, -1)
    if softcap:
        scores = (grouped @ key.mT * (scale / softcap)).tanh_() * softcap + mask
        mixed = scores.softmax(-1, dtype=torch.float32).to(value.dtype) @ value
    else:
        mixed = scaled_dot_product_attention(grouped, key, value, mask, scale=scale)
    return mixed.flatten(0, 1)[None]


AttentionInterface.register(ATTENTION, _attend)
