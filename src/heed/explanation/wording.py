"""Findings as lines of plain text."""

from collections.abc import Container, Iterable, Iterator

from heed.explanation.accounts import Account, Share
from heed.explanation.findings import Fate, Standing
from heed.explanation.flips import WeightFlip

MOST_PARENTS = 4
"""That are shown one by one. The rest are summed."""

_DESPITE = {
    "priority": "by its priority",
    "margin": "by the holder's margin",
    "tie": "by being written first",
}


def standing_lines(standing: Standing) -> list[str]:
    *others, last = standing.resources
    won = f"{', '.join(others)} and {last}" if others else last
    head = f"{standing.node} won {won} with activation {standing.activation:.4g}"
    if standing.rival is None or standing.lead is None:
        head += ", unopposed."
    elif standing.lead > 0 and standing.cause != "priority":
        head += f", {standing.lead:.3g} ahead of {standing.rival}."
    else:
        how = _DESPITE.get(standing.cause or "", "since that could not have all its claims")
        head += (
            f", against the {standing.activation - standing.lead:.4g} of {standing.rival}, {how}."
        )
    return [head, *_chain_lines(standing.chain)]


def fate_lines(fate: Fate, shown: Container[str]) -> list[str]:
    """Return what became of a node, leaving out the accounts that are `shown` already."""
    if fate.won:
        leaf = fate.chain[-1].node
        lines = [f"{fate.node} won{f', through {leaf}' * (leaf != fate.node)}."]
    else:
        lines = [f"Why not {fate.node}?", *(f"  {_sentence(r.text)}" for r in fate.reasons)]
    lines += _chain_lines(account for account in fate.chain if account.node not in shown)
    if fate.by_weight or fate.by_signal:
        lines += ["", f"{fate.node} would have {'lost' if fate.won else 'won'} with"]
    elif fate.chain:
        lines += ["", "No single weight or signal would have changed that."]
    if flip := fate.by_weight:
        lines.append(f"  {_weight(flip)} at {flip.to / flip.was:.3g} times what it was")
        lines.append(
            f"      {'type' if flip.place == 'task' else 'in a weights file'}:  {flip.how}"
        )
    if signal := fate.by_signal:
        either = "or " * bool(flip)
        lines.append(f"  {either}{signal.signal} at {signal.to:.6g} instead of {signal.was:.4g}")
    return lines


def _sentence(text: str) -> str:
    return text if text.endswith((".", "?")) else f"{text}."


def _weight(flip: WeightFlip) -> str:
    node, kind, source = flip.key
    if flip.place == "task":
        return f"the weight of the task {node}"
    return (
        f"the weight of {node} under {source}"
        if kind == "parents"
        else f"the weight of {source} on {node}"
    )


def _chain_lines(accounts: Iterable[Account]) -> Iterator[str]:
    """Yield each sum on the way down from a task, without the signals that were zero."""
    for account in accounts:
        shares = [share for share in account.shares if share.amount]
        parents, stimuli, inhibitors = (
            [share for share in shares if share.key.kind == kind]
            for kind in ("parents", "stimuli", "inhibitors")
        )
        head = f"    {account.node} = {account.activation:.4g}"
        if len(shares) == 1:
            yield f"{head}  from {_product(parents[0])}"
            continue
        divisor = 1 + sum(share.amount for share in inhibitors)
        total = f" = {account.activation * divisor:.4g} / {divisor:.4g}" * (divisor > 1)
        yield head + total
        for share in parents[:MOST_PARENTS]:
            yield f"      + {share.amount:<8.4g} from {_product(share)}"
        if rest := parents[MOST_PARENTS:]:
            yield f"      + {sum(s.amount for s in rest):<8.4g} from {len(rest)} more parents"
        for share in stimuli:
            yield f"      + {share.amount:<8.4g} stimulus {_product(share)}"
        for i, share in enumerate(inhibitors):
            lead = "    +" if i else "/ 1 +"
            yield f"      {lead} {share.amount:<4.4g} inhibitor {_product(share)}"


def _product(share: Share) -> str:
    text = f"{share.key.source} {share.value:.4g}"
    if share.written is None:
        return f"{text} x added by teaching {share.taught:.4g}"
    taught = f" x taught {share.taught:.4g}" * (share.taught != 1)
    return f"{text} x weight {share.written:.4g}{taught}"
