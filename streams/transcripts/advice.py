"""What a user should know about a transcript before trusting its results."""

from assistant.messages import Message, Utterance
from assistant.speech.language import MULTILINGUAL_ENCODER, is_english


def advice(cues: list[Message]) -> list[str]:
    said = [cue for cue in cues if isinstance(cue, Utterance)]
    unnamed = sum(utterance.speaker is None for utterance in said)
    notes = []
    if said and unnamed == len(said):
        notes.append(
            "no speakers are named, so there is forward flow but no forecast: "
            "export the transcript with speaker names to get one"
        )
    elif unnamed:
        notes.append(
            f"no speaker is named in {unnamed:,} of {len(said):,} cues: "
            "those count towards forward flow, but not towards windows or forecasts"
        )
    if any(utterance.speaker == "Unknown Speaker" for utterance in said):
        notes.append("`Unknown Speaker` counts as one person, though it may be several")
    sample = said[:: 1 + len(said) // 200]
    if not is_english(" ".join(utterance.text[:500] for utterance in sample)):
        notes.append(
            "much of the text is not English, which the default encoder needs: for forward flow "
            f"and topics, use the multilingual one (--encoder {MULTILINGUAL_ENCODER})"
        )
    return notes
