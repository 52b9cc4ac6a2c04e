"""What a writer should know of their own pairs. Other people's labels never enter it."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from django.db.models import Count
from django.utils.translation import gettext as _

from annotate import display
from annotate.imported import digest_of
from annotate.models import Item, Member, Premise, Written
from annotate.tasks import Fields, Task
from annotate.writing.pairs import pairs_by_label, sent_pairs
from tercet.base.text import fold, words_of

_LEANING_USES = 4
_LEANING_SHARE = 0.8


class Balance(NamedTuple):
    by_source: list[tuple[str, list[int]]]  # pairs for each label
    totals: list[int]

    @property
    def short_labels(self) -> list[int]:
        return [label for label, pairs in enumerate(self.totals) if pairs < max(self.totals)]

    @property
    def short_source(self) -> str:
        """The source with the fewest pairs, or nothing if all have as many."""
        sizes = {source: sum(counts) for source, counts in self.by_source}
        if len(set(sizes.values())) <= 1:
            return ""
        return min(sizes, key=lambda source: sizes[source])


def balance(writer: Member) -> Balance:
    label_count = len(writer.project.task.labels)
    sources = set(writer.premises.values_list("source", flat=True))
    by_source = {source: [0] * label_count for source in sorted(sources)}
    totals = [0] * label_count
    written = Written.objects.filter(premise__writer=writer).values_list("premise__source", "label")
    for source, label, pairs in written.annotate(pairs=Count("pk")):
        by_source[source][label] = pairs
        totals[label] += pairs
    return Balance(list(by_source.items()), totals)


def warnings(
    premise: Premise, *, texts: dict[str, str], hypotheses: dict[int, str]
) -> Iterator[tuple[int, str]]:
    """For the hypotheses that are new or changed, each warning with its label."""
    project = premise.writer.project
    task = project.task
    last = task.fields[-1].name
    sent = sent_pairs(premise)
    pairs = pairs_by_label(premise, texts=texts, hypotheses=hypotheses)
    elsewhere = Written.objects.filter(premise__writer=premise.writer).exclude(premise=premise)
    earlier = [(label, fields[last]) for label, fields in elsewhere.values_list("label", "item__fields")]
    current = [(label, fields[last]) for label, fields in pairs.items()]
    uses = _word_uses([*earlier, *current])
    other_items = Item.of(project).exclude(pk__in=[item.pk for item in sent.values()])
    for label, fields in pairs.items():
        if label in sent and sent[label].fields == fields:
            continue
        words = _words(fields[last])
        if other_items.filter(digest=digest_of(fields)).exists():
            yield label, _("The project already has this pair.")
        elif any(_words(text) == words for _label, text in earlier):
            yield label, _("You have written this sentence before.")
        if any(_words(text) == words for text in texts.values()):
            yield label, _("This only repeats the text above.")
        for warning in _unlikely_targets(task, fields):
            yield label, warning
        for warning in _telltale_words(task, fields, label=label, uses=uses):
            yield label, warning


def _word_uses(hypotheses: list[tuple[int, str]]) -> dict[str, Counter[int]]:
    """For each word, how many of the hypotheses under each label have it."""
    uses: defaultdict[str, Counter[int]] = defaultdict(Counter)
    for label, text in hypotheses:
        for word in _words(text):
            uses[word][label] += 1
    return uses


def _unlikely_targets(task: Task, fields: Fields) -> Iterator[str]:
    """Only a warning, as a language may have forms such as go and went."""
    for line in display.lines(task, fields):
        target = task.targets.get(line.name)
        lemma = fields.get(target.word) if target else None
        if lemma and fold(line.target)[:2] != fold(lemma)[:2]:
            text = _("You marked “%(marked)s”. Is that a form of “%(word)s”?")
            yield text % {"marked": line.target, "word": lemma}


def _telltale_words(
    task: Task, fields: Fields, *, label: int, uses: dict[str, Counter[int]]
) -> Iterator[str]:
    """The words of the hypothesis, apart from its target, that this writer keeps for its label."""
    hypothesis = display.lines(task, fields)[-1]
    for word in sorted(_words(fields[hypothesis.name]) - _words(hypothesis.target)):
        times = uses[word][label]
        in_all = uses[word].total()
        if times >= _LEANING_USES and times >= _LEANING_SHARE * in_all:
            heading = display.choices(task)[label].heading
            text = _("“%(word)s” gives the label away: %(times)s of your %(all)s uses are under %(label)s.")
            yield text % {"word": word, "label": heading, "times": times, "all": in_all}


def _words(text: str) -> frozenset[str]:
    return frozenset(words_of(text))
