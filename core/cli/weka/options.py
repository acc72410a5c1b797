"""The general options of a Weka command, such as -t and -c, as opposed to the options of its scheme."""

from collections.abc import Collection, Sequence

from core.errors import InputError
from core.parameters import Number


def extract_options(
    tokens: Sequence[str], value_flags: Collection[str], switch_flags: Collection[str] = ()
) -> tuple[dict[str, str], list[str]]:
    """Return the general options in `tokens` by flag, and the remaining tokens, which are the scheme's.

    Each of `value_flags` takes an argument, and each of `switch_flags` has the value "". As in Weka, the
    tokens after "--" belong to a base model.
    """
    options, remaining, iterator = dict[str, str](), list[str](), iter(tokens)
    for token in iterator:
        if token == "--":
            remaining += [token, *iterator]
        elif token in options:
            raise InputError(f"The option {token} is given twice. Keep one of the two.")
        elif token in value_flags:
            if (value := next(iterator, None)) is None:
                raise InputError(f"The option {token} needs a value after it.")
            options[token] = value
        elif token in switch_flags:
            options[token] = ""
        else:
            remaining.append(token)
    return options, remaining


def parse_number(options: dict[str, str], flag: str, parameter: Number) -> float:
    """Return the value of `flag` in `options`, validated by `parameter`, or else the parameter's default."""
    try:
        number = float(options.get(flag, parameter.default))
    except ValueError:
        raise InputError(f"{flag} needs a number after it, as in {flag} {parameter.default}.") from None
    try:
        return parameter.validate(int(number) if number.is_integer() else number)
    except InputError as error:
        raise InputError(f"{flag}: {error}") from None
