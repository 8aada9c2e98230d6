"""The tables, and their columns."""

from assistant.measures.features import FEATURES
from assistant.speech.lexicon import word_set

_FLOW = "forward_flow_mean forward_flow_max forward_flow_min forward_flow_stdev"

COLUMNS = {
    table: ["meeting", *names.split()]
    for table, names in {
        "utterances": "id speaker text start end acts words forward_flow forward_flow_pairwise",
        "speakers": "speaker role utterances acts words turns chats seconds "
        f"share word_share time_share {_FLOW} bet deg close lingcent",
        "conversations": "title date series language group_size utterances acts words turns "
        f"seconds gini_acts gini_words {_FLOW} bet_mean deg_mean close_mean lingcent_mean "
        "num_comms num_speak_comms density",
        "windows": "window start end group_size speaker acts " + " ".join(FEATURES),
        "forecasts": "window speaker lag target_window acts low high p_silent",
        "alerts": "id window kind speaker state message evidence",
        "chapters": "number start end title lead first_utterance shares",
    }.items()
}

# Every other column holds fractions.
TEXT = word_set(
    "meeting id speaker text role title date series language kind state message evidence lead "
    "first_utterance shares"
)
COUNTS = word_set(
    "acts words utterances turns chats group_size num_comms num_speak_comms window lag "
    "target_window number"
)
