"""From conf/ and the user's overrides to one checked configuration."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any, Self

from hydra import compose, initialize_config_dir
from hydra.core.config_store import ConfigStore
from hydra.errors import HydraException
from omegaconf import OmegaConf
from omegaconf.errors import OmegaConfBaseException
from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    NonNegativeInt,
    PositiveInt,
    ValidationError,
    model_validator,
)
from yaml import YAMLError

from horotree.errors import InputError
from horotree.estimators.parameters import Device
from horotree.paths import ROOT

# Names become parts of paths and commands.
Name = Annotated[str, Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9_-]*$")]
FileName = Annotated[str, Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9_.-]*$")]
Checksum = Annotated[str, Field(pattern=r"^[0-9a-f]{64}$")]
Settings = dict[str, Any]


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)


class Source(_Strict):
    """A data set: one file of conf/dataset. docs/configuration.md describes the keys."""

    title: str | None = None
    credit: str = ""
    url: str = ""
    files: dict[FileName, Checksum] = {}
    layout: str | None = None
    path: str | list[str] | None = None
    reader: str = "horotree.datasets.graph_files.read_graph"
    options: Settings = {}
    within: Name | None = None
    images: Name | None = None
    features: Name | None = None
    neighbours: PositiveInt | None = None
    test: Name | None = None

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        if not (self.files or self.path or self.layout or self.within or self.images):
            raise ValueError("no such data set, or it does not say where its data comes from")
        if bool(self.images) != bool(self.features):
            raise ValueError("images and features go together")
        return self


class Method(_Strict):
    """An estimator class and departures from its defaults: one file of conf/method."""

    model_config = ConfigDict(extra="allow")

    target: str = Field(alias="_target_")
    title: str | None = None
    cells: dict[Name, dict[Name, Settings]] = {}

    @property
    def settings(self) -> Settings:
        return self.model_extra or {}


class Embeddings(_Strict):
    """The embeddings of another experiment. The method `raw` stands for the data itself."""

    experiment: Name
    methods: list[Name]


class Experiment(_Strict):
    """One stage, run on each pairing of a data set with a method."""

    title: str | None = None
    note: str = ""
    stage: Name
    datasets: list[Name]
    methods: list[Name]
    seeds: PositiveInt | None = None
    settings: Settings = {}
    cells: dict[Name, dict[Name, Settings]] = {}
    options: Settings = {}
    features: Name | None = None
    embeddings: Embeddings | None = None
    figures: list[Name] = []


class Claim(_Strict):
    """That one EXPERIMENT.METHOD scores better than another on the same seeds."""

    text: str
    metric: Name
    better: str
    than: str


class Only(_Strict):
    """A slice of the suite; an empty list selects everything."""

    experiments: list[Name] = []
    datasets: list[Name] = []
    methods: list[Name] = []
    seeds: list[NonNegativeInt] = []


class Config(_Strict):
    suite: Name
    title: str
    note: str
    seeds: PositiveInt
    device: Device = "auto"
    only: Only
    experiments: dict[Name, Experiment]
    claims: dict[Name, Claim]
    sources: dict[Name, Source]
    methods: dict[Name, Method]
    # Methods take these as their `cells`, and they are checked there.
    tuned: Settings = Field(default={}, exclude=True)

    def dataset_title(self, name: str) -> str:
        return (name in self.sources and self.sources[name].title) or name

    def method_title(self, name: str) -> str:
        """`a+b` names the method b on the embedding of a."""
        titles = [(n in self.methods and self.methods[n].title) or n for n in name.split("+")]
        return " → ".join(titles)


def load_config(suite: str, overrides: Sequence[str] = ()) -> Config:
    """Compose the suite with every data set and method, then apply `key=value` overrides.

    Files in a conf/ folder of the working directory join the ones that come with horotree.
    """
    if suite not in (suites := _group("suite")):
        raise InputError(f"there is no suite {suite!r}; choose from {', '.join(suites)}")
    groups = {"dataset": "sources", "tuned": "tuned", "method": "methods"}
    choices = [f"+{g}@{key}.{name}={name}" for g, key in groups.items() for name in _group(g)]
    rest = [f"+suite@_global_={suite}", f"++root={_quoted(ROOT)}"]
    if Path("conf").is_dir():
        rest.append(f"hydra.searchpath=[{_quoted(Path('conf').resolve())}]")
    # YAML holds only departures from defaults, so an override may well add its key.
    changes = [text if text.startswith(("+", "~")) else f"++{text}" for text in overrides]
    try:
        with initialize_config_dir(str(ROOT / "conf"), version_base=None):
            # Merging into a `${tuned.NAME}` copies it as it stands, so changes to `tuned` go first.
            # An override below it would replace all of it, so those are merged in before.
            tuned = _as_choice("tuned", r"\.", changes)
            cells = _as_choice("methods", r"\.[^.=]+\.cells\.", changes)
            composed = compose("config", [*choices, *tuned, *rest, *cells, *changes])
        tree: Any = OmegaConf.to_container(composed, resolve=True)
        del tree["root"]
        if unknown := sorted(tree["tuned"].keys() - _group("tuned")):
            raise InputError(f"tuned.{unknown[0]}: there is no such file in conf/tuned")
        return Config.model_validate({**tree, "suite": suite})
    except (HydraException, OmegaConfBaseException, YAMLError) as error:
        raise InputError(f"the configuration cannot be read: {error}") from None
    except ValidationError as error:
        raise InputError("\n".join(map(_explain, error.errors()))) from None


def _as_choice(key: str, below: str, changes: Sequence[str]) -> list[str]:
    """A choice that merges in the overrides of `key` that go on as the pattern `below` says."""
    if not (found := [text for text in changes if re.match(rf"\+\+{key}{below}", text)]):
        return []
    ConfigStore.instance().store(key, compose("config", found)[key], f"changed_{key}", key)
    return [f"+changed_{key}={key}"]


def _group(name: str) -> list[str]:
    folders = (ROOT / "conf" / name, Path("conf", name))
    return sorted({path.stem for folder in folders for path in folder.glob("*.yaml")})


def _quoted(path: Path) -> str:
    """The path as a string of Hydra's override grammar."""
    return "'" + path.as_posix().replace("'", r"\'") + "'"


def _explain(error: Any) -> str:
    key = ".".join(map(str, error["loc"]))
    if error["type"] == "extra_forbidden":
        return f"{key}: no such setting"
    if error["type"] == "missing":
        return f"{key} is missing; is {key.rpartition('.')[0]} misspelt?"
    return f"{key}: {error['msg'].removeprefix('Value error, ').lower()}"
