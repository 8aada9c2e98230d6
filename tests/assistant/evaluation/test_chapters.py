"""The measures of chapters' boundaries, and the labels that they are checked against."""

from assistant.evaluation.call_labels import SCORING, TUNING, call_labels
from assistant.evaluation.chapters import judge_boundaries


def test_a_boundary_is_right_within_45_seconds():
    tally = judge_boundaries([145, 346, 500], [100, 300], 0, 600)
    assert [tally[key] for key in ("found", "right", "true", "met")] == [3, 1, 2, 1]


def test_pk_is_nothing_for_the_truth_and_as_stated_for_no_cut():
    assert judge_boundaries([200], [200], 0, 400)["pk"] == 0
    tally = judge_boundaries([], [200], 0, 400)
    assert tally["pk"] == tally["pk_uncut"] == round(1e6 * 100 / 300)


def test_a_third_of_the_labelled_calls_is_kept_for_scoring_by_series():
    tuning, scoring = (
        [each.call.split("/")[0] for each in call_labels().values() if each.use == use]
        for use in (TUNING, SCORING)
    )
    assert len(tuning) == 2 * len(scoring) >= 20
    assert set(tuning).isdisjoint(scoring)
