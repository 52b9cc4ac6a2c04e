import json
import sys

import pytest

from evaluation.probing.building import build_tasks
from evaluation.probing.tasks import ProbingError
from tests.evaluation.probing.corpora import NOUNS, Sentence, build, conllu, files, nonsense, plain, save
from tests.support import SHARED

SOURCE = nonsense(200)
TEXT = plain(SOURCE)
TREES = conllu(SOURCE)
WORD = "{}\tword\t_\tNOUN\t_\t_\t0\troot\t_\t_\n"


@pytest.fixture
def no_spacy(monkeypatch):
    monkeypatch.setitem(sys.modules, "spacy", None)


def test_without_spacy_plain_text_gives_three_tasks_and_the_reason(tmp_path, no_spacy):
    built = build(tmp_path, TEXT)
    assert list(built.tasks) == ["sent_len", "word_content", "bigram_shift"]
    report = "\n".join(built.lines())
    for title in ("TreeDepth", "SOMO"):
        assert f"{title} was not built. Plain text must be parsed, and spaCy" in report
    for row in built.tasks["sent_len"]:
        assert row.text == TEXT.split("\n")[int(row.id.removeprefix("corpus.txt:")) - 1]


@pytest.mark.heavy("the shared data", "spaCy")
def test_with_spacy_it_gives_five_and_the_first_three_are_the_same(tmp_path, monkeypatch):
    import spacy

    lines = (SHARED / "tweeteval" / "tweets.txt").read_text(encoding="utf-8").split("\n")[:800]
    vocabulary = save(tmp_path, "that this with have they from about will what just".replace(" ", "\n"), "v")
    built = build(tmp_path, "\n".join(lines), vocabulary=str(vocabulary))
    assert list(built.tasks) == ["sent_len", "word_content", "bigram_shift", "tree_depth", "odd_man_out"]
    pipeline = spacy.load("en_core_web_sm", exclude=["ner"])
    for row in built.tasks["tree_depth"][:40]:
        parse = pipeline(spacy.tokens.Doc(pipeline.vocab, words=row.text.split(" ")))
        assert int(row.label) == max(len([word, *word.ancestors]) for word in parse)
    monkeypatch.setitem(sys.modules, "spacy", None)
    without = files(build(tmp_path, "\n".join(lines), vocabulary=str(vocabulary)))
    assert list(without.items()) == list(files(built).items())[:3]


@pytest.mark.heavy("spaCy")
@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"language": "sk"}, 'parses "en", but the corpus is in "sk"'),
        ({"parser": "json"}, "json is not installed"),
    ],
)
def test_a_parser_that_is_missing_or_of_another_language_is_not_used(tmp_path, options, reason):
    assert reason in build(tmp_path, TEXT, **options).report["skipped"]["tree_depth"]


@pytest.mark.parametrize("clean", [TEXT, TREES], ids=["text", "conllu"])
def test_a_corpus_as_people_save_it_gives_the_same_tasks(tmp_path, no_spacy, clean):
    clean = clean.replace("far", "fár")
    expected = files(build(tmp_path, clean))
    assert "fár".encode() in expected["sent_len"]
    assert files(build(tmp_path, clean.replace("\n", "\r\n").encode("utf-16"))) == expected
    assert files(build(tmp_path, clean.replace("\n", "\r").encode("cp1250"), language="sk")) == expected
    assert files(build(tmp_path, clean.rstrip().encode("utf-8-sig"), "corpus.txt.gz")) == expected


def test_quotes_from_a_spreadsheet_are_pointed_out(tmp_path, no_spacy):
    saved = "".join(f'"{line}"\n' if "," in line else f"{line}\n" for line in TEXT.splitlines())
    assert "corpus.txt: A spreadsheet seems to have added quotes" in build(tmp_path, saved).report["notes"][0]
    assert build(tmp_path, 'she said "no"\n' + saved).report["notes"] == []


def test_copies_and_texts_of_no_usable_length_are_dropped_with_their_reasons(tmp_path, no_spacy):
    lines = [
        "the old bridge is closed for the whole winter",
        "RT @ann: The old bridge is closed for the whole winter! https://example.com/a",
        "the bridge old is closed for the whole winter",
        "the old bridge is closed for the whole wi…",
        "four tokens is short",
        "five tokens is just enough",
        "long " * 71,
    ]
    built = build(tmp_path, "\n".join(lines))
    assert built.report["dropped"] == {
        "the same words as an earlier text": 2,
        "the same first 8 words as an earlier text": 1,
        "fewer than 5 tokens": 1,
        "more than 70 tokens": 1,
    }
    assert built.tasks == {}
    assert "Use a larger corpus" in built.report["skipped"]["bigram_shift"]


def test_a_thin_bin_is_left_out_and_not_padded(tmp_path, no_spacy):
    short = {name: sentence for name, sentence in SOURCE.items() if len(sentence.forms) < 34}
    built = build(tmp_path, plain(short) + "long " * 40)
    assert {row.label for row in built.tasks["sent_len"]} == set("0123456")
    assert "  Class 7 (34–70 tokens) is left out: it has 1 text." in built.lines()


def test_the_row_limit_keeps_classes_whole(tmp_path):
    tasks = build(tmp_path, TREES, max_rows=35).tasks
    assert [len(tasks[name]) for name in ("sent_len", "word_content", "bigram_shift")] == [32, 30, 34]
    with pytest.raises(ProbingError, match="at least 30 rows"):
        build(tmp_path, TREES, max_rows=29)


def test_a_swap_spares_clitics_pieces_of_words_and_the_first_word_of_a_sentence(tmp_path):
    forms = "@ann We gon na go , we do n't mind . Bring the n{}"
    source = {
        f"s{n}": Sentence(forms.format(n).replace("We", f"We{n}").split(), ["X"] * 14, [0] * 14)
        for n in range(40)
    }
    trees = conllu(source).replace(
        "gon\t_\tX\t_\t_\t0\tdep\t_\t_", "gon\t_\tX\t_\t_\t0\tdep\t_\tSpaceAfter=No"
    )
    swapped = [row for row in build(tmp_path, trees).tasks["bigram_shift"] if row.label == "I"]
    assert len(swapped) == 20
    for row in swapped:
        assert row.text == "@ann We{0} gon na go , we do n't mind . Bring n{0} the".format(row.id[1:])


def test_ranges_and_empty_nodes_are_not_words(tmp_path):
    extra = "1-2\tjoined" + "\t_" * 8 + "\n0.1\tghost" + "\t_" * 8 + "\n"
    assert files(build(tmp_path, TREES.replace("\n1\t", f"\n{extra}1\t"))) == files(build(tmp_path, TREES))


@pytest.mark.parametrize("heads", [[0, 3, 2, 1, 1], [0, 9, 1, 1, 1], [0, "_", 1, 1, 1]])
def test_heads_that_make_no_tree_are_reported_and_give_no_depth(tmp_path, heads):
    built = build(tmp_path, conllu({"broken": Sentence(list("abcde"), ["X"] * 5, heads)}) + TREES)
    assert "In 1 text, the first at line 1, the heads make no tree" in built.report["notes"][0]
    assert built.report["tasks"]["tree_depth"]["dropped"]["no tree"] == 1


def test_ids_stay_unique_when_files_share_them(tmp_path):
    halves = [{f"s{n}": s for n, s in enumerate(list(SOURCE.values())[half::2])} for half in (0, 1)]
    paths = [save(tmp_path, conllu(half), f"{name}.conllu") for name, half in zip("ab", halves, strict=True)]
    rows = build_tasks(paths, vocabulary=str(save(tmp_path, "", "vocab.txt"))).tasks["bigram_shift"]
    assert len({row.id for row in rows}) == len(rows) > 150


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", "\n \n", "a.txt holds no texts"),
        ("a.txt", '{"text": "the old bridge"}\n', "a.txt looks like JSON"),
        ("a.txt", "<!DOCTYPE html>\n", "looks like XML or HTML"),
        ("a.txt", "1\tthe old bridge\n2\tthe new one\n", "looks like a table"),
        ("a.txt", "id,text\n1,the old bridge\n2,the new one\n", "looks like a table"),
        ("a.csv", "text\nthe old bridge\n", "looks like a table"),
        ("a.xlsx", b"PK\x03\x04rest", "a workbook"),
        ("a.txt", b"\x1f\x8bbroken", "damaged"),
        ("a.txt", "žltá ťava\n".encode("cp1250"), "not Unicode.*--encoding"),
        ("a.txt", "ok\n" + "x" * 20_001, "line 2: This is longer than the limit"),
        ("a.conllu", WORD.format(1).replace("\t", " "), "line 1: This has 1 column, but CoNLL-U has 10"),
        ("a.conllu", WORD.format(1) + WORD.format(3), "line 2: Word 2 should be next"),
        ("a.conllu", WORD.format(1) * 2, "Put an empty line between two texts"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_what_is_not_a_corpus_is_refused_with_the_cause(tmp_path, name, content, message):
    with pytest.raises(ProbingError, match=message):
        build(tmp_path, content, name)


def test_a_vocabulary_is_read_from_a_tokenizer_file_if_it_marks_whole_words(tmp_path):
    def with_model(**model):
        vocabulary = json.dumps({"model": model | {"vocab": dict.fromkeys([*NOUNS[:10], "##pocket"], 0)}})
        return build(tmp_path, TREES, vocabulary=str(save(tmp_path, vocabulary, "tokenizer.json")))

    rows = with_model(continuing_subword_prefix="##").tasks["word_content"]
    assert {row.label for row in rows} == set(NOUNS[:10])
    assert "not a WordPiece vocabulary" in with_model(type="BPE").report["skipped"]["word_content"]


def test_a_missing_vocabulary_costs_only_its_task(tmp_path):
    skipped = build(tmp_path, TREES, vocabulary=str(tmp_path / "absent.txt")).report["skipped"]
    assert list(skipped) == ["word_content"]
    assert "There is no file" in skipped["word_content"]
