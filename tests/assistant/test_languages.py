import pytest

from assistant import Describe, InputError, Meeting, Utterance
from assistant.encoders import ENGLISH, MULTILINGUAL, load_encoder
from tests.streams.servers import assert_same_events

SPANISH = [
    Utterance("Ana", "Hola."),
    Utterance("Bo", "Buenos días."),
    Utterance("Ana", "Creo que hoy tenemos que hablar del presupuesto y de las fechas."),
    Utterance("Bo", "El proveedor todavía no ha mandado los precios de las semillas."),
    Utterance("Ana", "Entonces lo dejamos para el viernes, si os parece bien."),
]


def flows(meeting):
    return [line.forward_flow for line in meeting.history().lines]


def test_a_detected_language_reaches_the_utterances_before_it_too():
    live, batch, told = Meeting(), Meeting(), Meeting(encoder=load_encoder(MULTILINGUAL))
    assert_same_events([e for said in SPANISH for e in live.handle(said)], [*batch.run(SPANISH)])
    list(told.run(SPANISH))
    assert (live.state().language, live.encoder.name) == ("es", MULTILINGUAL)
    assert flows(live) == pytest.approx(flows(told), abs=1e-5)


def test_a_given_language_overrules_the_detected_one():
    meeting = Meeting()
    list(meeting.run([Describe(language="en-GB"), *SPANISH]))
    assert (meeting.state().language, meeting.encoder.name) == ("en", ENGLISH)


def test_without_the_model_a_file_is_refused_but_live_speech_is_kept(monkeypatch, caplog):
    def english_only(language):
        if language != "en":
            raise InputError("no_model", "it cannot be downloaded")
        return load_encoder()

    monkeypatch.setattr("assistant.analysis.vectors.encoder_for", english_only)
    with pytest.raises(InputError, match="downloaded"):
        list(Meeting().run(SPANISH))
    meeting = Meeting()
    assert [len(meeting.handle(said)) for said in SPANISH] == [1] * 5
    assert "multilingual" in caplog.text
