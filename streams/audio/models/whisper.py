"""Whisper on short input, which takes a fraction of the time of its usual 30 seconds."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import ctranslate2
import numpy as np
import tokenizers
from faster_whisper.feature_extractor import FeatureExtractor
from faster_whisper.tokenizer import Tokenizer

from assistant.errors import InputError
from streams.audio.models import hallucinations
from streams.audio.models.detector import Floats
from streams.audio.settings import RATE

# Whisper was trained on 30 s. With less silence than this after the speech, it repeats itself.
_SILENCE_AFTER, _SHORTEST_INPUT, _LONGEST_INPUT = 3.0, 8.0, 30.0
_BATCH = 8
_TOKENS_PER_SECOND = {True: 8, False: 20}  # by whether the language is English


class Word(NamedTuple):
    text: str  # with its leading space, in languages that have one
    start: float


@dataclass
class Recognised:
    """The words in some sound. `text` is empty if it had none."""

    text: str = ""
    language: str = "en"
    certainty: dict[str, float] = field(default_factory=dict)  # of languages, if it was detected
    words: list[Word] = field(default_factory=list)  # if they were asked for


class Request(NamedTuple):
    """`language` None is detected, with some languages favoured by their `odds`."""

    samples: Floats
    language: str | None = None
    timed: bool = False
    odds: dict[str, float] | None = None


class Whisper:
    def __init__(self, folder: Path, threads: int) -> None:
        try:
            self._model = ctranslate2.models.Whisper(
                str(folder), compute_type="int8", intra_threads=threads
            )
            self._vocabulary = tokenizers.Tokenizer.from_file(str(folder / "tokenizer.json"))
        except Exception as error:  # each library has its own errors
            raise InputError(
                "no_model", f"the speech model in {folder} is damaged ({error}): remove it"
            ) from error
        self._spectrum = FeatureExtractor(feature_size=self._model.n_mels)
        self._tokenizer = cache(self._new_tokenizer)

    def knows(self, language: str) -> bool:
        if not self._model.is_multilingual:
            return language == "en"
        return self._vocabulary.token_to_id(f"<|{language}|>") is not None

    def __call__(self, requests: Sequence[Request]) -> list[Recognised]:
        """Recognise pieces of up to 25 s. Those of like length are decoded together."""
        lengths = [_input_seconds(request.samples) for request in requests]
        waiting = sorted(range(len(requests)), key=lengths.__getitem__)
        results: dict[int, Recognised | None] = {}
        while waiting:
            batch = [i for i in waiting[:_BATCH] if lengths[i] <= 1.25 * lengths[waiting[0]]]
            found = self._recognise([requests[index] for index in batch], lengths[batch[-1]])
            results.update(zip(batch, found, strict=True))
            del waiting[: len(batch)]
        # Where short input led it astray, it gets the length that it was trained on.
        return [
            results[index] or self._recognise([request], _LONGEST_INPUT)[0] or Recognised()
            for index, request in enumerate(requests)
        ]

    def align(self, samples: Floats, text: str) -> list[Word]:
        """When each word of a known English text begins."""
        reader = self._tokenizer("en")
        encoded = self._encode([samples], _input_seconds(samples))
        return self._times(np.asarray(encoded), reader, reader.encode(f" {text}"), samples)

    def _encode(self, sounds: list[Floats], seconds: float) -> Any:
        spectra = np.stack([self._padded(sound, 2 * round(50 * seconds)) for sound in sounds])
        return self._model.encode(ctranslate2.StorageView.from_array(spectra))

    def _recognise(self, requests: Sequence[Request], seconds: float) -> list[Recognised | None]:
        encoded = self._encode([request.samples for request in requests], seconds)
        found = self._languages(requests, encoded)
        readers = [self._tokenizer(result.language) for result in found]
        prompts = [[*reader.sot_sequence, reader.no_timestamps] for reader in readers]
        most = max(
            12 + round(_TOKENS_PER_SECOND[result.language == "en"] * len(request.samples) / RATE)
            for request, result in zip(requests, found, strict=True)
        )
        most = min(most, 220)
        outputs = self._model.generate(
            encoded,
            prompts,
            beam_size=1,
            max_length=2 * most,  # CTranslate2 writes at most half of this
            return_scores=True,
            return_no_speech_prob=True,
        )
        results: list[Recognised | None] = []
        for index, (output, result) in enumerate(zip(outputs, found, strict=True)):
            reader, request = readers[index], requests[index]
            tokens = [token for token in output.sequences_ids[0] if token < reader.eot]
            text = hallucinations.believable(
                reader.decode(tokens),
                len(request.samples) / RATE,
                output.scores[0] * len(tokens) / (len(tokens) + 1),
                output.no_speech_prob,
                cut_off=len(tokens) >= most - 1,
            )
            result.text = hallucinations.spoken(text or "")
            if request.timed and result.text and result.text == text:
                alone = np.asarray(encoded)[index : index + 1]
                result.words = _covering(self._times(alone, reader, tokens, request.samples), text)
            results.append(None if text is None else result)
        return results

    def _padded(self, samples: Floats, length: int) -> Floats:
        """The spectrum as if silence followed, without computing that of the silence."""
        spectrum = self._spectrum(samples, padding=400)[:, :length]
        silence = spectrum.max() - 2  # the floor to which Whisper's scaling raises everything
        padding = ((0, 0), (0, length - spectrum.shape[1]))
        return np.ascontiguousarray(np.pad(spectrum, padding, constant_values=silence), np.float32)

    def _languages(self, requests: Sequence[Request], encoded: Any) -> list[Recognised]:
        results = [Recognised(language=request.language or "en") for request in requests]
        if self._model.is_multilingual and not all(request.language for request in requests):
            guesses = self._model.detect_language(encoded)
            for request, result, guess in zip(requests, results, guesses, strict=True):
                if not request.language:
                    result.certainty = {token[2:-2]: chance for token, chance in guess}
                    odds = request.odds or {}
                    scores = {code: p * odds.get(code, 1) for code, p in result.certainty.items()}
                    result.language = max(scores, key=scores.__getitem__)
        return results

    def _times(self, encoded: Floats, reader: Any, tokens: list[int], sound: Floats) -> list[Word]:
        view = ctranslate2.StorageView.from_array(encoded)
        found = self._model.align(view, reader.sot_sequence, [tokens], len(sound) // 160)[0]
        if not found.alignments:
            return []
        token_at, step_at = np.array(found.alignments).T
        starts = step_at[np.diff(token_at, prepend=-1) > 0] / 50
        words, first = [], 0
        for text, parts in zip(*reader.split_to_word_tokens(tokens), strict=True):
            words.append(Word(text, float(starts[min(first, len(starts) - 1)])))
            first += len(parts)
        return words

    def _new_tokenizer(self, language: str) -> Any:
        return Tokenizer(self._vocabulary, self._model.is_multilingual, "transcribe", language)


def _input_seconds(samples: Floats) -> float:
    return min(max(_SHORTEST_INPUT, len(samples) / RATE + _SILENCE_AFTER), _LONGEST_INPUT)


def _covering(words: list[Word], text: str) -> list[Word]:
    """The words that make up `text`, which may have been cut short of a loop."""
    kept, length = [], -1
    for word in words:
        if length < len(text):
            kept.append(word)
        length += len(word.text)
    return kept
