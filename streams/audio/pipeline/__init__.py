"""One meeting's sound turned into utterances. It is synchronous and reads no clock."""
