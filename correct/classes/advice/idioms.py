"""Common advice that names a construct and not a name, and the ruff rule that already checks it."""

from typing import NamedTuple


class Idiom(NamedTuple):
    wording: str  # a form, matched against the words and the code together
    says: str
    instead: str
    spares_tests: bool = False


IDIOMS = {
    "E722": Idiom(
        r"BAN(?:bare except(?:s|:)?|except:)(?: clauses?| blocks?)?",
        "A bare `except:` also catches interrupts and exits.",
        "Name the exceptions to catch.",
    ),
    "BLE001": Idiom(
        r"BAN(?:bare |broad )?except exception:?|NEVER catch (?:bare |broad )?exception",
        "`except Exception` hides errors that nobody expected.",
        "Name the exceptions to catch, or raise again.",
    ),
    "F403": Idiom(
        r"BAN(?:(?:wildcard|star) imports?|(?:from \S+ )?import \*)",
        "A star import hides where names come from.",
        "Import each name.",
    ),
    "PLC0415": Idiom(
        r"BAN(?:inline|deferred|local|function-level) imports"
        r"|(?:all |put |keep )*imports (?:must |should )?(?:go |be |belong )?at top(?: of file)?",
        "An import inside a function hides a dependency.",
        "Import at the top of the file.",
    ),
    "B006": Idiom(
        r"BAN(?:mutable default(?:s| arguments?| values?))",
        "A mutable default is shared between calls.",
        "Default to `None`, and make the value inside the function.",
    ),
    "G004": Idiom(
        r"BAN(?:f-strings? (?:in|for) (?:logging|logger|log)(?: calls| messages| statements)?)",
        "An f-string in a logging call is formatted even when nothing is logged.",
        "Pass the values as arguments, with `%s` in the message.",
    ),
    "TRY400": Idiom(
        r"USE \w+\.exception(?:\(\))?,? (?:instead of|not) \w+\.error(?:\(\))? "
        r"(?:when (?:catching|handling) exceptions|in except(?: blocks?)?)",
        "`error` in an exception handler drops the traceback.",
        "Call `exception` on the logger.",
    ),
    "ANN0": Idiom(
        r"(?:USE |add )?type (?:hints|annotations) (?:are )?(?:required|everywhere|(?=for all))"
        r"|all functions MUST have type (?:hints|annotations)",
        "A parameter lacks a type hint.",
        "Annotate it.",
    ),
    "D103": Idiom(
        r"(?:all )?public (?:apis|functions|classes and functions) (?:MUST have|need) docstrings",
        "A public function lacks a docstring.",
        "Write one.",
        spares_tests=True,
    ),
    "S602": Idiom(
        r"(?:BAN|NEVER pass )shell=true",
        "`shell=True` lets the shell interpret the command.",
        "Pass a list of arguments.",
    ),
    "S101": Idiom(
        r"BAN(?:asserts?(?: statements?)?)",
        "`assert` does nothing when Python runs with `-O`.",
        "Raise an exception.",
        spares_tests=True,
    ),
    "PTH1": Idiom(
        r"USE pathlib(?:\.path)?(?= for (?:all )?(?:file )?path)",
        "Paths are handled with `pathlib` here.",
        "Use `pathlib.Path` and its methods.",
    ),
}
