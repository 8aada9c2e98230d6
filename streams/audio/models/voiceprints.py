"""Vectors that tell voices apart, from 3D-Speaker's CAM++ or a model with the same input."""

from pathlib import Path

import kaldi_native_fbank as kaldi
import numpy as np
import onnxruntime

from assistant.errors import InputError
from streams.audio.models.detector import Floats
from streams.audio.settings import RATE

_BANDS = 80


class VoiceModel:
    def __init__(self, path: Path, threads: int) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        options.log_severity_level = 4
        # Spinning threads would take the cores from Whisper, which runs next.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        self._bank = kaldi.FbankOptions()
        self._bank.frame_opts.dither = 0
        self._bank.frame_opts.snip_edges = False
        self._bank.mel_opts.num_bins = _BANDS
        try:
            self._session = onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])
            self._input = self._session.get_inputs()[0].name
            self(np.zeros(RATE, np.float32))
        except Exception as error:  # onnxruntime's errors share no base class
            raise InputError(
                "no_model", f"{path} is not an ONNX voice model that takes {_BANDS} filterbanks."
            ) from error

    def __call__(self, samples: Floats) -> Floats:
        """A unit vector for a second or two of speech."""
        bank = kaldi.OnlineFbank(self._bank)
        bank.accept_waveform(RATE, samples.tolist())
        bank.input_finished()
        bands = np.stack([bank.get_frame(index) for index in range(bank.num_frames_ready)])
        vector: Floats = self._session.run(None, {self._input: [bands - bands.mean(0)]})[0][0]
        vector -= vector.mean()  # some exports give no negative values, which raises every cosine
        return vector / np.linalg.norm(vector)
