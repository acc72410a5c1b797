"""Notes on what the reader changed or could not determine, as data and as messages."""

from dataclasses import dataclass, replace

from core.data.reading.options import ReadOptions
from core.diagnostics import DataWarning
from core.formatting import format_count, format_quoted

_INFO_TEMPLATES = {
    "title": "Skipped {count:line} above the table: {examples}.",
    "footer": "Skipped {count:line} below the table, from line {line}: {examples}.",
    "empty_rows": "Skipped {count:empty row}.",
    "repeated_header": "Skipped {count:repeat} of the header, from line {line}.",
    "units_row": "Skipped line {line}, which holds units or notes instead of values: {examples}.",
    "totals_row": "Skipped line {line}, which sums up the rows above it: {examples}.",
    "empty_columns": "Left out {count:column} with no name and no values.",
    "renamed": "Gave a name to {count:column} that had none, or shared one: {examples}.",
    "spaces": "Removed stray spaces from {count:cell} in {column}.",
    "spellings": "Respelled {count:cell} in {column} to match the others: {examples}.",
    "missing": "Read {examples} as missing in {count:cell} of {column}.",
    "unit": "Read {column} as numbers, without the unit {examples}.",
    "codes": "Kept {column} as categories, because numbers would lose digits of codes such as {examples}.",
    "other_mark": "Read {columns} with the decimal mark {examples}, unlike the other numbers.",
    "weights": "Read instance weights on {count:row}, from line {line}, into {column}. They count in "
    "training and in scores, but not in clusters or association rules.",
    "time_zone": "Converted the times in {column} to UTC.",
    "zone_name": "Read the times in {column} as written, without the time zone {examples}.",
    "two_digit_years": "Read the two-digit years in {column} as {examples}.",
    "negatives": "Read {count:cell} of {column} as negative numbers: {examples}.",
    "joined_header": "Joined {count:header row} into the column names, from line {line}: {examples}.",
    "header_annotation": "Skipped line {line}, which describes the columns and holds no values: {examples}.",
    "header_separator": "Split the names on line {line} at {examples}, although the rows have another "
    "separator.",
    "declared_types": "Took the types and roles of the columns from Orange's header, on line {line}.",
    "declared_unused": "The file marks {columns} as not for modelling.",
    "row_numbers": "Left out the row numbers, which have no name in the header on line {line}.",
    "row_names": "The header on line {line} is one cell short, so the first column holds row names: "
    "{column}.",
    "lone_quotes": "Read the unmatched quote as text on {count:line}, from line {line}.",
    "merged_cells": "Repeated the value of a merged cell in {count:further row}: {examples}.",
    "sheet": "Opened the sheet {column}. The workbook also has {examples}.",
    "value_labels": "Replaced the codes in {columns} with their value labels.",
    "flattened": "Made a column of each nested field: {columns}.",
    "json_lists": "Read the lists in {columns} as text.",
    "json_path": "Read the records under {column}, and skipped {examples}.",
    "basket_labels": "Left out the first cell of each line, which only names its basket: {examples}.",
    "index_columns": "Left out {count:column} of row labels that pandas saved.",
}
_WARNING_TEMPLATES = {
    "encoding": "The encoding was guessed as {examples}. If letters look wrong, choose another.",
    "no_header": "Line {line} looks like data, so the columns were numbered. If it holds their names, "
    "choose it as the header row.",
    "header_or_data": "Line {line} was taken for the column names, but it comes again further down. If it "
    "is data, choose no header row.",
    "stray_words": "{column} holds numbers, but also {examples} (first on line {line}). Read {count:cell} "
    "as missing. Correct the file, or set the column's type to category.",
    "stray_dates": "{column} holds dates, but also {examples} (first on line {line}). Read {count:cell} "
    "as missing. Correct the file, or set the column's type to category.",
    "mixed": "{column} holds mostly numbers, but also {examples} (first on line {line}), so it was read "
    "as categories. If those stand for missing values, set the column's type to number.",
    "mixed_units": "{column} mixes the units {examples}, so it was read as categories. To have numbers, "
    "write them all in one unit.",
    "mixed_marks": "{column} mixes decimal points and commas, as in {examples} on line {line}. Both were "
    "read as decimal marks.",
    "decimal_or_thousands": "In {column}, {examples} on line {line} could have a decimal mark or a "
    "thousands mark. It was read as a decimal mark. If that is wrong, choose the other decimal mark.",
    "thousands_or_decimal": "In {column}, {examples} on line {line} could have a decimal mark or a "
    "thousands mark. It was read as a thousands mark. If that is wrong, choose the other decimal mark.",
    "date_order": "In {column}, {examples} on line {line} could have the day or the month first. The "
    "column stays as categories until you choose the date order.",
    "serial_dates": "{column} holds numbers such as {examples}, which may be a spreadsheet's day counts. "
    "If they are dates, set the column's type to date.",
    "infinite": "Read {count:infinite number} in {column} as missing.",
    "extra_values": "Ignored values past the last attribute in {count:row}, as Weka does: {examples} on "
    "line {line}. If a value holds a space or a comma, put it in quotes.",
    "unknown_columns": "A type was chosen for {examples}, but the table has no such column.",
    "unknown_code_column": "A missing-value code was given for {column}, but the table has no such column.",
    "missing_code": "{examples} looks like a code for a missing value in {columns} ({count:cell}), but was "
    "read as a number.",
    "bad_lines": "Skipped {count:malformed line}, from line {line}: {examples}.",
    "stray_cells": "Left out {count:cell} outside the table: {examples}. If they are data, move them into "
    "the table.",
    "header_numbers": "Line {line} was taken for the column names, although it holds numbers such as "
    "{examples}. If it is data, choose no header row.",
    "header_or_row": "Skipped line {line}, which has words where the rows below have numbers: {examples}. "
    "If it is data, set the number of header rows to {count.real}.",
    "swallowed_rows": "A quoted cell from line {line} spans lines that look like rows. If a quote there is "
    "part of the text, remove it.",
    "grades": "{column} holds {examples} (first on line {line}), read as grades and so as categories. If "
    "a trailing minus makes a number negative, set the column's type to number.",
    "century": "{column} has two-digit years, which were read as {examples}. If the century is wrong, "
    "set the year that the range starts from.",
    "case_merged": "In {column}, {examples} differ only in letter case and were merged, although case may "
    "matter in them. To keep them apart, switch tidying off.",
    "case_kept": "In {column}, {examples} differ only in letter case, but look deliberate and were kept "
    "apart. If they are one value, correct the file.",
    "excel_dates": "In {column}, Excel seems to have turned values such as 19.8 or 5-9 into dates: "
    "{examples} ({count:cell}, first on line {line}). Restore them from the original file.",
    "excel_dates_missing": "In {column}, Excel seems to have turned numbers such as 19.8 into dates: "
    "{examples} (first on line {line}). Read {count:cell} as missing. Restore them from the original file.",
    "partial_labels": "{column} has labels for only some of its values ({examples}), so it was read as "
    "numbers. To use the labels, set the column's type to category.",
    "archive_member": "Opened {column} from the archive, which also holds {examples}. To open one of "
    "those, choose it as the archive member.",
}


class ReadingWarning(DataWarning):
    """The warning that `read_table` issues for each note whose `doubtful` is true."""


@dataclass(frozen=True)
class Note:
    """One finding of the reader. Its `sentence` quotes the file, so a page must escape it."""

    kind: str
    column: str | None = None
    line: int | None = None
    count: int = 0
    examples: tuple[str, ...] = ()
    by_row: bool = False  # `line` counts the table's rows, as the file's lines are not known
    columns: tuple[str, ...] = ()  # for a note on several columns

    @property
    def fix_label(self) -> str | None:
        """The caption of a button that calls `apply_fix`, or None if no option fixes this note."""
        return "Read as missing" if self.kind == "missing_code" else None

    def apply_fix(self, options: ReadOptions) -> ReadOptions:
        """`options`, changed so that reading the file again resolves a note that has a `fix_label`."""
        codes = ((name, float(self.examples[0])) for name in self.columns)
        return replace(options, missing_codes=(*(options.missing_codes or ()), *codes))

    @property
    def doubtful(self) -> bool:
        """Whether this note is a warning, as opposed to information."""
        return self.kind in _WARNING_TEMPLATES

    @property
    def sentence(self) -> str:
        template = (_INFO_TEMPLATES | _WARNING_TEMPLATES)[self.kind]
        return (template.replace("on line", "in row") if self.by_row else template).format(
            column=format_quoted([self.column or ""]),
            columns=format_quoted(self.columns, 8),
            line=self.line,
            count=_CountField(self.count),
            examples=format_quoted(self.examples),
        )


class _CountField(int):
    """A template field whose format specification is a noun: "{count:row}" gives "2 rows"."""

    def __format__(self, noun: str) -> str:
        return format_count(int(self), noun)
