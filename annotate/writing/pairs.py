"""Turning a writer's hypotheses into items. The intended label is each one's first vote."""

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from annotate import display
from annotate.imported import ImportedVote, digest_of
from annotate.items.conditions import Action, allows, check
from annotate.items.counting import lock_item, settle
from annotate.items.examples import mark_new_items
from annotate.items.storing import search_text, store_item, typed_item
from annotate.models import Item, Member, Premise, Slot, Vote, Written
from annotate.people.members import lock_member
from annotate.tasks import Fields
from annotate.writing.premises import premise_task
from tercet.errors import TercetError


def sent_pairs(premise: Premise) -> dict[int, Item]:
    return {written.label: written.item for written in premise.written.select_related("item")}


def is_editable(item: Item) -> bool:
    return allows(item, Action.EDIT)


def pair_fields(premise: Premise, texts: dict[str, str], hypothesis: str) -> Fields:
    task = premise.writer.project.task
    return display.from_written(task, {**texts, task.fields[-1].name: hypothesis})


def pairs_by_label(
    premise: Premise, *, texts: dict[str, str], hypotheses: dict[int, str]
) -> dict[int, Fields]:
    """The fields of a pair for each hypothesis that is not empty."""
    return {label: pair_fields(premise, texts, text) for label, text in hypotheses.items() if text.strip()}


def save_drafts(premise: Premise, *, texts: dict[str, str], hypotheses: dict[int, str]) -> None:
    names = premise.writer.project.task.label_names
    premise.drafts = {names[label]: text for label, text in hypotheses.items() if text}
    premise.draft_texts = {name: text for name, text in texts.items() if text != premise.texts[name]}
    premise.save(update_fields=["drafts", "draft_texts"])


@transaction.atomic
def send_pairs(premise: Premise, *, texts: dict[str, str], hypotheses: dict[int, str]) -> int:
    """Add the pairs that are new and edit those that changed; returns their number. Empty ones are left for later."""
    writer = lock_member(premise.writer)
    display.from_written(premise_task(writer.project.task), texts)  # to refuse texts that are faulty
    wanted = pairs_by_label(premise, texts=texts, hypotheses=hypotheses)
    if len({digest_of(fields) for fields in wanted.values()}) < len(wanted):
        raise TercetError(_("The same text stands under two labels."))
    sent = sent_pairs(premise)
    if sent.keys() - wanted.keys():
        raise TercetError(_("A pair that was sent cannot be emptied."))
    if not wanted:
        raise TercetError(_("Write at least one sentence."))
    changed = 0
    for label, fields in sorted(wanted.items()):
        if label not in sent:
            item = _add(premise, writer, label=label, fields=fields)
        elif fields != sent[label].fields:
            item = lock_item(sent[label].pk)
            _edit(premise, item, fields)
        else:
            continue
        settle(item)
        mark_new_items(writer.project, Item.objects.filter(pk=item.pk))
        changed += 1
    premise.texts = texts
    premise.drafts = {}
    premise.draft_texts = {}
    premise.save(update_fields=["texts", "drafts", "draft_texts"])
    return changed


def _add(premise: Premise, writer: Member, *, label: int, fields: Fields) -> Item:
    vote = ImportedVote(label=label, voter="", by_author=True)
    item = store_item(writer.project, typed_item(fields, source=premise.source, votes=[vote]))
    Vote.objects.filter(item=item).update(voter=writer, cast=timezone.now(), manual=writer.manual_read)
    Written.objects.create(premise=premise, label=label, item=item)
    return item


def _edit(premise: Premise, item: Item, fields: Fields) -> None:
    check(item, Action.EDIT)
    # Whoever has fetched the old text must not have their vote land on the new one.
    item.assignments.all().delete()
    Slot.objects.filter(item=item).update(holder=None, expires=None)
    item.fields = fields
    item.digest = digest_of(fields)
    item.search = search_text(premise.writer.project.task, item.key, fields)
    item.save(update_fields=["fields", "digest", "search"])
