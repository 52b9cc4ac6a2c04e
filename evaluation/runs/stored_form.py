"""What a run and its job store as JSON. Later versions must read all of it, so no key is ever renamed."""

from typing import Literal, TypedDict

from adjudicate.agreement import EstimateJson
from annotate.tasks import Prompt

# By name: accuracy, macro_f1 and, where a graded task was given scores, spearman.
Metrics = dict[str, EstimateJson]
# Each part's name with its metrics. These are pairs, because PostgreSQL reorders the keys of an object.
Breakdown = list[tuple[str, Metrics]]


class PromptJson(TypedDict):
    language: str
    description: str
    template: str
    choices: dict[str, str]  # each label's continuation, by the label's name
    rule: str


class RunSettings(TypedDict):
    """`Run.settings` of a model's run. Other runs have none."""

    model: str
    prompt: str
    shots: int
    sampler: str
    seed: int
    rule: str
    chat: bool
    dtype: str
    device: str
    label_map: dict[str, str]
    trusted: bool  # it was started by a command, whose user may name any folder
    definition: PromptJson | None  # a copy of the prompt, if the project has one
    shared_shots: list[int]  # the released items that are every item's shots


class ShownSettings(TypedDict, total=False):
    """The settings that had a bearing on a run."""

    prompt: str
    definition: PromptJson | None
    shots: int
    sampler: str
    seed: int
    rule: str
    chat: bool
    label_map: dict[str, str]


class RunDetails(TypedDict, total=False):
    """`Run.details`. Which keys it has depends on the kind of run."""

    # A model's, once a worker has loaded it.
    revision: str
    dtype: str
    device: str
    max_tokens: int
    versions: dict[str, str]
    method: str
    kind: Literal["causal", "classifier"]
    # A file's.
    columns: list[str]  # of the labels, and then of the scores
    missing_ids: list[str]
    unknown_ids: list[str]
    scores: bool  # whether it gave any
    labels: bool
    # The commonest label's.
    counted_in: str


class LeftOut(TypedDict):
    """How many items are not in the metrics, by reason."""

    undecided: int
    unsayable: int  # the classifier has no class for their label
    too_long: int


class AnnotatorAgreement(TypedDict):
    observed: EstimateJson
    fleiss_kappa: EstimateJson


class Results(TypedDict):
    """`Run.results`."""

    metrics: Metrics
    left_out: LeftOut
    by_status: Breakdown
    by_source: Breakdown
    by_label: Breakdown
    by_rule: Breakdown
    confusion: list[list[int]]
    annotators: AnnotatorAgreement
    warnings: list[str]


class ScoreParams(TypedDict):
    """The params of a "score" job."""

    run: int


class ChunkParams(TypedDict):
    """The params of one of its parts: the ids of some released items, and those of each one's shots."""

    items: list[int]
    shots: list[list[int]]


def prompt_json(prompt: Prompt) -> PromptJson:
    return {
        "language": prompt.language,
        "description": prompt.description,
        "template": prompt.template,
        "choices": dict(prompt.choices),
        "rule": prompt.rule,
    }
