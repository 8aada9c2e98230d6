from tests.streams.sources.services import EPOCH, translated


def test_a_finals_time_is_its_end_and_its_start_is_reckoned_back_from_it():
    """The proxy stamps a final as it arrives, so a short reply may follow a long one at once."""
    finals = [("a", "word " * 50, 20), ("b", "Yes, quite so, I agree.", 21), ("b", "word " * 9, 22)]
    frames = [
        {"endpointId": who, "text": text, "timestamp": (EPOCH + at) * 1000}
        for who, text, at in finals
    ]
    earlier = translated("jitsi", frames[:2])
    times = [(one.start, one.end) for one, _ in earlier + translated("jitsi", frames, earlier)]
    assert times == [(0, 20), (19, 21), (21, 22)]
