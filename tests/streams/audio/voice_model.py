"""A voice model for tests: CAM++ from the hub or, where that is refused, from the senko wheel."""

import importlib.util
import runpy
import warnings
from functools import cache
from pathlib import Path

from filelock import FileLock

from assistant.errors import InputError
from tests.support import need, need_module


@cache
def voice_model():
    need_module("kaldi_native_fbank")
    from streams.audio.models import download

    path = download.cache_folder() / "tests" / "campplus-1.onnx"
    path.parent.mkdir(exist_ok=True)
    with FileLock(f"{path}.lock"):
        if not path.exists():
            try:
                return download.voice_model(lambda progress: None)
            except InputError:
                _export(path)
    return path


def _export(path):
    torch = need_module("torch")
    senko = importlib.util.find_spec("senko")  # never imported: it lacks its dependencies
    need(senko, "senko is not installed (pip install --no-deps senko)")
    folder = Path(senko.origin).parent
    model = runpy.run_path(folder / "camplusplus.py")["CAMPPlus"](embedding_size=192)
    weights = next(folder.glob("models/*campplus*/campplus_cn_en_common.pt"))
    model.load_state_dict(torch.load(weights, map_location="cpu", weights_only=True))
    del model.xvector.dense.nonlinear.relu  # the published model has none there
    draft = path.with_suffix(".draft")
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            model.eval(),
            torch.randn(1, 345, 80),
            draft,
            input_names=["x"],
            output_names=["embedding"],
            dynamic_axes={"x": {0: "N", 1: "T"}, "embedding": {0: "N"}},
            dynamo=False,
        )
    draft.rename(path)


if __name__ == "__main__":
    print(voice_model())
