"""One visitor's state: the Setup, the uploaded and edited tables, and the cached results from them."""

from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace

from core.errors import InputError
from core.playground.painting import Painting
from core.prepare.dataframe_utils import make_unique_name
from core.prepare.preparation import Preparation
from core.setup import Setup
from core.setup.playground import PAINTED_KEY, POINTS, START, get_painting, with_stored_painting
from core.study.painted_source import PAINTED_TITLE, create_painted_source
from core.study.preconditions import create_basket_error
from core.study.result_cache import ResultCache
from core.study.source import (
    MAX_UPLOADED_TABLES,
    UPLOAD_PREFIX,
    Source,
    SourceFile,
    built_in_source,
    list_public_titles,
    read_file_source,
)
from core.study.study import Study
from core.study.workspace import UndoHistory, Workspace

PUBLIC_CACHE = ResultCache(
    megabytes=400
)  # shared by all sessions, so it holds results from public tables only


@dataclass(eq=False)
class Session:
    """The state of one browser tab.

    A table's key is a dataset's id or `PAINTED_KEY`, or starts with `UPLOAD_PREFIX`.
    """

    setup: Setup = field(default_factory=Setup)
    setups_by_dataset: dict[str, Setup] = field(
        default_factory=dict
    )  # each dataset's last Setup; most recent last
    tables: dict[str, Source] = field(default_factory=dict)  # uploaded files, and edited public tables
    cache: ResultCache = field(default_factory=lambda: ResultCache(megabytes=200))
    public_sources: dict[str, Source] = field(
        default_factory=dict
    )  # public tables, fixed until `refresh_sources`
    history: UndoHistory = field(default_factory=UndoHistory)
    _last_painted: tuple[Painting, Source] | None = field(default=None, init=False)

    @property
    def workspace(self) -> Workspace:
        return Workspace(self.setup, frozendict(self.tables), frozendict(self.setups_by_dataset))

    def load_workspace(self, workspace: Workspace) -> None:
        """Replace the Setup and the tables with those of `workspace`."""
        self.setup, self.tables, self.setups_by_dataset = (
            workspace.setup,
            {**workspace.tables},
            {**workspace.setups_by_dataset},
        )

    def amend_setup(self, setup: Setup) -> None:
        """Set `setup` without an undo step, for a change that the visitor did not make."""
        before, self.setup = self.workspace, setup
        self.history.amend(before, self.workspace)

    def list_titles(self, used_keys: Collection[str] = ()) -> dict[str, str]:
        """Return the title of every selectable dataset by key, with the uploaded ones first.

        `used_keys` is passed to `list_public_titles`.
        """
        private, public = (
            {key: source.title for key, source in self.tables.items()},
            list_public_titles(used_keys),
        )
        if PAINTED_KEY in used_keys or self.setup.has_setting(POINTS):
            private = {PAINTED_KEY: PAINTED_TITLE} | private
        return {key: title for key, title in private.items() if key not in public} | public | private

    def get_source(self, key: str) -> Source:
        """Return the table with `key`. Raise InputError unless it is this session's or public."""
        return self._find_source(key, self.setup, self.tables)

    def get_painted_source(self, painting: Painting) -> Source:
        """Return the table of `painting`. The last one is retained, so that its cached results are too."""
        last = self._last_painted
        if last is None or last[0] != painting:
            last = self._last_painted = painting, create_painted_source(painting)
        return last[1]

    def build_study(self, setup: Setup, tables: Mapping[str, Source]) -> Study:
        """Apply `setup` to one of `tables`, or to a public table. Raise InputError if it names neither."""
        source = self._find_source(setup.dataset, setup, tables)
        others = {other.name: other for other in tables.values() if other is not source and setup.steps}
        test = None
        if (key := setup.test_table) and key in {*tables, PAINTED_KEY, *list_public_titles([key])}:
            test = self._find_source(key, setup, tables)
        is_public = all(used.is_public for used in (source, test, *others.values()) if used)
        cache = PUBLIC_CACHE if is_public else self.cache
        if source.holds_baskets:
            return _BasketStudy(setup, source, cache, others, test, session=self)
        return Study(setup, source, cache, others, test)

    def switch_dataset(self, current: Setup, key: str) -> Setup:
        """Store `current`, and return it with the dataset `key` and that dataset's last target and steps."""
        self.setups_by_dataset.pop(current.dataset, None)  # so that the most recent comes last
        self.setups_by_dataset[current.dataset] = current
        return current.with_data_of(self.setups_by_dataset.get(key) or Setup(key))

    def add_table(self, opened: Source, excluded_key: str | None = None) -> str:
        """Add the table `opened` and return its key. No open table is ever replaced.

        A name that is taken gets a number. A file that is already open and unchanged is not added again,
        unless its key is `excluded_key`.
        """
        for key, source in self.tables.items():
            if opened.file and source.file == opened.file and source.unedited is None and key != excluded_key:
                return key
        if sum(key.startswith(UPLOAD_PREFIX) for key in self.tables) >= MAX_UPLOADED_TABLES:
            raise InputError(
                f"{MAX_UPLOADED_TABLES} tables are open, which is the limit. Close one on the Data page."
            )
        taken_names = {*list_public_titles().values(), *(source.name for source in self.tables.values())}
        name = make_unique_name(opened.title, taken_names)
        self.tables[UPLOAD_PREFIX + name] = replace(opened, title=name)
        return UPLOAD_PREFIX + name

    def replace_table(self, source: Source) -> None:
        """Replace the current table with `source`: an edited version, or the original."""
        if source.is_public or (self.setup.dataset == PAINTED_KEY and source.unedited is None):
            self.tables.pop(self.setup.dataset, None)
        else:
            self.tables[self.setup.dataset] = source

    def reread_table(self, file: SourceFile, key: str | None = None) -> None:
        """Replace the table at `key`, by default the current one, with `file`. Can raise InputError."""
        key = key or self.setup.dataset
        self.tables[key] = replace(read_file_source(file), title=self.get_source(key).name)

    def close_table(self) -> None:
        """Remove the current table and its Setup, and switch to the default dataset."""
        key = self.setup.dataset
        self.setup = self.switch_dataset(self.setup, Setup().dataset)
        self.tables.pop(key, None)  # a file in the lecturer's directory is not among them
        del self.setups_by_dataset[key]
        if key == PAINTED_KEY:
            self.setup = with_stored_painting(self.setup, None).with_setting(START, None)

    def refresh_sources(self) -> list[str]:
        """Reload the public tables in use, and switch away from any that is gone. Return error messages."""
        self.public_sources = {}
        try:
            self.get_source(self.setup.dataset)
        except InputError as error:
            self.setups_by_dataset[self.setup.dataset] = self.setup
            self.amend_setup(self.setup.with_data_of(self.find_recent_setup(lambda _: True)))
            return [str(error), *self.refresh_sources()]
        if self.setup.test_table:
            try:
                self.get_source(self.setup.test_table)
            except InputError:  # it was closed; evaluation then asks for another
                self.amend_setup(replace(self.setup, test_table=None))
        return []

    def find_recent_setup(self, predicate: Callable[[Source], bool]) -> Setup:
        """Return the most recent Setup whose table opens and satisfies `predicate`, or else the default."""
        for setup in reversed(self.setups_by_dataset.values()):
            with suppress(InputError):
                if predicate(self.get_source(setup.dataset)):
                    return setup
        return Setup()

    def _find_source(self, key: str, setup: Setup, tables: Mapping[str, Source]) -> Source:
        if key in tables:
            return tables[key]
        if key == PAINTED_KEY:
            return self.get_painted_source(get_painting(setup))
        return self._get_public_source(key)

    def _get_public_source(self, key: str) -> Source:
        if key not in self.public_sources:
            self.public_sources[key] = built_in_source(key)
        return self.public_sources[key]


@dataclass(frozen=True, eq=False, kw_only=True)
class _BasketStudy(Study):
    """A study of baskets. `preparation` raises an error whose fix is the session's most recent table."""

    session: Session

    @property
    def preparation(self) -> Preparation:
        if not self.source.holds_baskets:  # a copy with another source
            return super().preparation
        setup = self.session.find_recent_setup(lambda source: not source.holds_baskets)
        label = f"Use {self.session.get_source(setup.dataset).title} instead"
        raise create_basket_error(self.source.title, {label: self.setup.with_data_of(setup)})
