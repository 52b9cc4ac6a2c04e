"""What a writer should know of their own pairs. Other people's labels never enter it."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from django.db.models import Count
from django.utils.translation import gettext as _

from annotate import display
from annotate.imported import digest_of
from annotate.models import Item, Member, Premise, Written
from annotate.writing.pairs import pair_fields, sent_pairs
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
        sizes = {source: sum(counts) for source, counts in self.by_source}
        return min(sizes, key=sizes.__getitem__) if len(set(sizes.values())) > 1 else ""


def balance(writer: Member) -> Balance:
    labels = range(len(writer.project.task.labels))
    counts: dict[str, Counter[int]] = {
        source: Counter() for source in writer.premises.values_list("source", flat=True)
    }
    written = Written.objects.filter(premise__writer=writer).values_list("premise__source", "label")
    for source, label, pairs in written.annotate(pairs=Count("pk")):
        counts[source][label] = pairs
    rows = [(source, [counts[source][label] for label in labels]) for source in sorted(counts)]
    return Balance(rows, [sum(row[label] for _source, row in rows) for label in labels])


def warnings(
    premise: Premise, *, texts: dict[str, str], hypotheses: dict[int, str]
) -> Iterator[tuple[int, str]]:
    """For the hypotheses that are new or changed, each warning with its label."""
    project, sent = premise.writer.project, sent_pairs(premise)
    last, headings = (
        project.task.fields[-1].name,
        [choice.heading for choice in display.choices(project.task)],
    )
    pairs = {label: pair_fields(premise, texts, text) for label, text in hypotheses.items() if text.strip()}
    earlier = Written.objects.filter(premise__writer=premise.writer).exclude(premise=premise)
    own = [(label, fields[last]) for label, fields in earlier.values_list("label", "item__fields")]
    uses: defaultdict[str, Counter[int]] = defaultdict(Counter)
    for label, text in [*own, *((label, fields[last]) for label, fields in pairs.items())]:
        for word in _words(text):
            uses[word][label] += 1
    for label, fields in pairs.items():
        if label in sent and sent[label].fields == fields:
            continue
        if (
            Item.of(project)
            .filter(digest=digest_of(fields))
            .exclude(pk__in=[i.pk for i in sent.values()])
            .exists()
        ):
            yield label, _("The project already has this pair.")
        elif any(_words(text) == _words(fields[last]) for _label, text in own):
            yield label, _("You have written this sentence before.")
        if any(_words(fields[last]) == _words(text) for text in texts.values()):
            yield label, _("This only repeats the text above.")
        lines = display.lines(project.task, fields)
        for line in lines:
            lemma = fields.get(target.word) if (target := project.task.targets.get(line.name)) else None
            # Only a warning, as a language may have forms such as go and went.
            if lemma and fold(line.target)[:2] != fold(lemma)[:2]:
                text = _("You marked “%(marked)s”. Is that a form of “%(word)s”?")
                yield label, text % {"marked": line.target, "word": lemma}
        for word in sorted(_words(fields[last]) - _words(lines[-1].target)):
            times = uses[word][label]
            if times >= _LEANING_USES and times >= _LEANING_SHARE * uses[word].total():
                told = {"word": word, "label": headings[label], "times": times, "all": uses[word].total()}
                yield (
                    label,
                    _("“%(word)s” gives the label away: %(times)s of your %(all)s uses are under %(label)s.")
                    % told,
                )


def _words(text: str) -> frozenset[str]:
    return frozenset(words_of(text))
