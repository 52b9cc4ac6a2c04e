import shlex
import subprocess
import sys

import pytest

from evaluation.probing.probes import load_encoder
from evaluation.scorers import ScorerError, load_scorer, missing_extra
from tests.support import ROOT


@pytest.fixture
def no_torch(monkeypatch):
    monkeypatch.setattr("evaluation.pretrained.extra.find_spec", lambda name: name != "torch")


def command_in(sentence):
    return shlex.split(sentence.partition("install it with: ")[2])


def test_importing_the_interface_loads_nothing_heavy():
    code = (
        "import sys, evaluation.scorers, evaluation.probing.probes; evaluation.scorers.missing_extra();"
        "print({'torch', 'transformers', 'django'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).strip() == "set()"


@pytest.mark.parametrize("load", [load_scorer, load_encoder])
def test_a_checkout_is_told_to_install_its_own_extra(no_torch, load):
    with pytest.raises(ScorerError) as refusal:
        load("any/model")
    assert command_in(str(refusal.value)) == [sys.executable, "-m", "pip", "install", "-e", f"{ROOT}[models]"]


def test_a_wheel_is_told_to_install_the_packages(no_torch, monkeypatch, tmp_path):
    monkeypatch.setattr("evaluation.pretrained.extra._CHECKOUT", tmp_path)
    assert command_in(missing_extra()) == [
        sys.executable,
        "-m",
        "pip",
        "install",
        "torch",
        "transformers>=5,<6",
    ]
