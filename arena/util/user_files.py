"""Reading the files that users write, and writing YAML that reads back the same."""

import re
from collections.abc import Callable, Hashable
from pathlib import Path
from typing import Any, TypeVar

import webencodings
import yaml

from arena_envs.errors import InputError
from arena_envs.settings import Place, SettingError, Settings

Model = TypeVar("Model", bound=Settings)
Built = TypeVar("Built")

MAX_YAML_BYTES = 256 * 1024
MAX_YAML_VALUES = 100_000  # with every alias written out
MAX_YAML_DEPTH = 32

_NOT_UTF8 = "this is not UTF-8 text; save the file as UTF-8"
_BAD_BYTE = re.compile("[\udc80-\udcff]")


def read_text(path: Path, max_bytes: int) -> str:
    """UTF-8, or UTF-16 with a byte-order mark. Lines end in `\\n`.

    Bad bytes become lone surrogates. Give what matters of the text to `refuse_bad_bytes`.
    """
    try:
        with path.open("rb") as file:
            too_large = path.stat().st_size > max_bytes
            raw = b"" if too_large else file.read(max_bytes + 1)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    if too_large or len(raw) > max_bytes:
        raise InputError(f"{path}: larger than the limit of {max_bytes:,} bytes")
    try:
        text: str = webencodings.decode(raw, "utf-8", errors="surrogateescape")[0]
    except UnicodeDecodeError:
        raise InputError(f"{path}: this UTF-16 text is damaged; save the file as UTF-8") from None
    return text.replace("\r\n", "\n").replace("\r", "\n")


def refuse_bad_bytes(text: str, path: Path, line: int = 1) -> None:
    """Names that have lost letters could be taken for one another. The text starts on `line`."""
    if found := _BAD_BYTE.search(text):
        line += text.count("\n", 0, found.start())
        raise InputError(f"{path}:{line}: {_NOT_UTF8}")


def read_settings(path: Path, model: type[Model]) -> Model:
    """A YAML file as settings. Paths in it are looked for beside it first."""
    return read_yaml(path, lambda values: model.checked(values, context={"folder": path.parent}))


def read_yaml(path: Path, build: Callable[[dict[str, Any]], Built]) -> Built:
    """Build something from a YAML file's keys. A SettingError gets the file and the line."""
    text = read_text(path, MAX_YAML_BYTES).replace("\xa0", " ")  # as pasted from a web page
    try:
        loader = _Loader(text)
        root = loader.get_single_node()
        if root is None:
            raise InputError(f"{path}: the file is empty")
        values = loader.construct_document(root)
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark or error.context_mark
        raise InputError(f"{path}:{mark.line + 1 if mark else 1}: {_cause(error)}") from None
    except yaml.YAMLError:
        raise InputError(f"{path}: this is not a YAML text file") from None
    try:
        if not isinstance(values, dict):
            raise SettingError((), "the file should hold keys with values, as in `seed: 1`")
        return build(values)
    except SettingError as error:
        raise InputError(f"{path}:{_line_of(root, error.place)}: {error}") from error.__cause__


def yaml_value(text: str) -> Any:
    """From YAML that was given on the command line."""
    try:
        return yaml.load(text, _Loader)
    except yaml.YAMLError as error:
        raise InputError(f"{text}: this is not YAML ({getattr(error, 'problem', error)})") from None


def yaml_text(values: Any) -> str:
    """YAML from which `read_yaml` gets these values again."""
    text = yaml.dump(
        values, Dumper=_Dumper, sort_keys=False, allow_unicode=True, default_flow_style=None
    )
    return text.replace("\xa0", "\\_")  # it stands between double quotes


def _cause(error: yaml.MarkedYAMLError) -> str:
    if "'\\t'" in (error.problem or ""):
        return "YAML does not allow a tab here; use spaces"
    start = error.context_mark
    opened = f" ({error.context} from line {start.line + 1})" if error.context and start else ""
    return f"{error.problem}{opened}"


def _line_of(node: yaml.Node, place: Place) -> int:
    line = node.start_mark.line
    for key in place:
        if isinstance(node, yaml.MappingNode):
            found = [pair for pair in node.value if pair[0].value == str(key)]
        elif isinstance(node, yaml.SequenceNode):
            found = [(item, item) for i, item in enumerate(node.value) if key in (i, item.value)]
        else:
            break
        if found:
            line, node = found[-1][0].start_mark.line, found[-1][1]
    return int(line) + 1


class _Loader(yaml.SafeLoader):
    """Safe YAML that also bounds size and depth, and refuses a key that comes twice."""

    def __init__(self, text: str) -> None:
        super().__init__(text)
        self._text = text
        self._depth = 0
        self._sizes: dict[int, int] = {}

    def check_printable(self, data: str) -> None:
        """A bad byte does no harm in a comment. `compose_node` refuses one in a value."""
        super().check_printable(_BAD_BYTE.sub(" ", data))

    def compose_node(self, parent: Any, index: Any) -> Any:
        mark = self.peek_event().start_mark  # type: ignore[no-untyped-call]
        is_alias = self.check_event(yaml.AliasEvent)
        self._depth += 1
        if self._depth > MAX_YAML_DEPTH:
            raise _refusal(f"nested deeper than the limit of {MAX_YAML_DEPTH} levels", mark)
        node = super().compose_node(parent, index)
        self._depth -= 1
        if not is_alias and node is not None:
            self._sizes[id(node)] = 1 + sum(self._sizes[id(child)] for child in _children(node))
        if id(node) not in self._sizes:
            raise _refusal("an alias refers to the value that it is part of", mark)
        if self._sizes[id(node)] > MAX_YAML_VALUES:
            raise _refusal(f"more than the limit of {MAX_YAML_VALUES:,} values", mark)
        if isinstance(node, yaml.ScalarNode) and _BAD_BYTE.search(self._text, *_span(node)):
            raise _refusal(_NOT_UTF8, mark)
        if isinstance(node, yaml.MappingNode) and not is_alias:
            _refuse_repeated_keys(node)
        return node

    def construct_object(self, node: yaml.Node, deep: bool = False) -> Any:
        try:
            return super().construct_object(node, deep)
        except (ValueError, KeyError, AttributeError):  # as from the date 2024-13-45
            raise _refusal(f"cannot read {node.value!r:.60}", node.start_mark) from None


def _span(node: yaml.Node) -> tuple[int, int]:
    return node.start_mark.index, node.end_mark.index


def _children(node: yaml.Node) -> list[yaml.Node]:
    if isinstance(node, yaml.MappingNode):
        return [child for pair in node.value for child in pair]
    return node.value if isinstance(node, yaml.SequenceNode) else []


def _refuse_repeated_keys(node: yaml.MappingNode) -> None:
    seen: set[Hashable] = set()
    for key, _ in node.value:
        if isinstance(key, yaml.ScalarNode):
            if key.value in seen:
                raise _refusal(f"the key {key.value!r} comes twice", key.start_mark)
            seen.add(key.value)
            if key.tag != "tag:yaml.org,2002:merge":
                key.tag = "tag:yaml.org,2002:str"  # an agent may be named `no` or `007`


def _refusal(cause: str, mark: Any) -> yaml.MarkedYAMLError:
    return yaml.MarkedYAMLError(problem=cause, problem_mark=mark)


class _Dumper(yaml.SafeDumper):
    def represent_text(self, text: str) -> yaml.ScalarNode:
        """Only double quotes have escapes, without which an odd line end would be folded."""
        style = None if text.isprintable() else '"'
        return self.represent_scalar("tag:yaml.org,2002:str", text, style)


# YAML 1.1 reads 1e6 as text, and 010 as eight.
_Loader.add_implicit_resolver(
    "tag:yaml.org,2002:float",
    re.compile(r"[-+]?\d[\d_]*(\.\d*)?[eE][-+]?\d+$"),
    list("-+0123456789"),
)
# The dumper quotes whatever the loader would take for other than text.
_Dumper.yaml_implicit_resolvers = _Loader.yaml_implicit_resolvers
_Dumper.add_representer(str, _Dumper.represent_text)
_Loader.add_constructor("tag:yaml.org,2002:int", lambda loader, node: int(node.value))
# JSON writes an emoji as two escapes. Half of such a pair cannot be stored, and is refused.
_Loader.add_constructor(
    "tag:yaml.org,2002:str",
    lambda loader, node: node.value.encode("utf-16", "surrogatepass").decode("utf-16"),
)
