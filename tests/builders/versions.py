"""Short ways to write and publish the desk's next rule or policy version."""

from annotations.actions.rules.policies import publish_policy
from annotations.actions.rules.rules import publish_rule
from annotations.codebook.drafts import draft_of


def draft_with(desk, *, edit=None, drop=None, add=(), target=None):
    """`edit` and `drop` go by key; `add` and `target` are names."""
    question, edit, drop = desk.reading().question, edit or {}, drop or {}
    draft = draft_of(desk.corpus.rule.codebook)
    kept = [label | edit.get(label["key"], {}) for label in draft["labels"] if label["key"] not in drop]
    return draft | {
        "labels": kept + [{"name": name} for name in add],
        "dropped": drop,
        "target": target or [label["name"] for label in kept if label["key"] in question.target],
    }


def revise(desk, *, votes=None, reason="The coders asked for it.", **changes):
    return publish_rule(desk.actor("admin"), draft=draft_with(desk, **changes), reason=reason, votes=votes)


def route_by(desk, model="", threshold=0.5):
    """Without a model, by the coders' votes."""
    return publish_policy(
        desk.actor("admin"),
        votes=["Negative", "M_Negative"],
        min_coders=2,
        threshold=threshold,
        model=model,
        purpose="Review what the model flags.",
        reason="Better on validation.",
    )
