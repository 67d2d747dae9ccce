"""The second reader is not bundled: the user downloads it once, or opens a copy."""

import shutil
from functools import lru_cache
from pathlib import Path

from digitpad.core.download import downloaded
from digitpad.core.errors import BadFile
from digitpad.core.files import PathLike, replacing
from digitpad.core.folders import bundled, home
from digitpad.core.progress import Watch, unwatched
from digitpad.ink.pictures import Picture
from digitpad.reading.numbers.second_reader import SecondReader

URL = (
    "https://huggingface.co/PaddlePaddle/PP-OCRv6_small_rec_onnx/resolve/"
    "b8f84f0b80c529de40b4fbb3544b84fa7233a513/inference.onnx"
)
SHA256 = "5435fd747c9e0efe15a96d0b378d5bd157e9492ed8fd80edf08f30d02fa24634"
SIZE = 21_159_378  # bytes

_LARGEST = 10 * SIZE
_SAMPLE, _SAMPLE_SAYS = "resources/second-reader-trial.png", "Total 3849.07 kg"


def _path() -> Path:
    return home() / "downloads" / "second-reader.onnx"


def is_installed() -> bool:
    return _path().is_file()


def load() -> SecondReader | None:
    """None until it is installed."""
    return _loaded(_path(), _path().stat().st_mtime_ns) if is_installed() else None


def install(copy: PathLike) -> None:
    """Keep a copy of the model, once it has read a sample rightly. From now on it is used."""
    try:
        with Path(copy).open("rb") as file:
            if Path(copy).stat().st_size > _LARGEST or _tried(Path(copy)) is None:
                raise BadFile(f"{copy} is not the PP-OCRv6 recognition model in ONNX form.")
            with replacing(_path()) as kept:
                shutil.copyfileobj(file, kept)
    except OSError as error:
        raise BadFile(f"Cannot open {copy}: {error.strerror}.") from error


def download(watch: Watch = unwatched) -> None:
    advice = f"save {URL} from a browser and use 'Open file' or 'download reader --file PATH'"
    with downloaded(URL, SHA256, watch, what="the second reader", advice=advice) as copy:
        install(copy)


@lru_cache(maxsize=1)
def _loaded(path: Path, changed: int) -> SecondReader:
    if reader := _tried(path):
        return reader
    raise BadFile(
        f"The second reader is damaged: run 'digitpad download reader' again, or delete {path}."
    )


def _tried(path: Path) -> SecondReader | None:
    sample = Picture(bundled(_SAMPLE)).image()
    try:
        reader = SecondReader(path)
        return reader if reader.words(sample)[0] == _SAMPLE_SAYS else None
    except Exception:  # onnxruntime's errors share no other base
        return None
