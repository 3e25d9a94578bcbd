"""Which functions exist to prevent a fault, so that leaving one out is a mistake."""

import re

# The rest of the standard library is tools, which fixes bring in for any number of reasons.
STANDARD = {
    "asyncio.shield": "Work that must finish is cancelled along with its caller.",
    "asyncio.wait_for": "A wait has no time limit, and can hang.",
    "contextlib.closing": "A resource is not reliably closed.",
    "copy.copy": "A shared value is changed or handed out without being copied.",
    "copy.deepcopy": "A shared nested value is changed or handed out without being copied.",
    "glob.escape": "A path goes into a glob pattern unescaped.",
    "hmac.compare_digest": "A secret is compared in a way that leaks it through timing.",
    "html.escape": "Text goes into HTML unescaped.",
    "os.fsdecode": "A path in bytes is decoded with the wrong encoding.",
    "os.fsencode": "A path is encoded with the wrong encoding.",
    "os.fspath": "A path object is used where only a string works.",
    "os.fsync": "A file is written without being flushed to disk, so a crash can lose it.",
    "os.makedirs": "A file is written to a folder that may not exist.",
    "os.path.abspath": "A relative path is kept, and breaks when the working folder changes.",
    "os.path.expanduser": "A path is used with its `~` unexpanded.",
    "os.path.normcase": "Paths are compared by letter case, which differs on Windows.",
    "os.path.normpath": "Paths are compared or joined without being normalised.",
    "os.path.realpath": "A path is used with its symlinks unresolved.",
    "os.replace": "A file is replaced in a way that is not atomic on every system.",
    "re.escape": "Text goes into a regular expression unescaped.",
    "shlex.quote": "Text goes into a shell command unquoted.",
    "shlex.split": "A command line is split without regard to its quotes.",
    "unicodedata.normalize": "Text is compared without Unicode normalisation.",
    "urllib.parse.quote": "Text goes into a URL unquoted.",
    "urllib.parse.unquote": "A part of a URL is used with its escapes undecoded.",
    "xml.sax.saxutils.escape": "Text goes into XML unescaped.",
}
GUARDING = re.compile(
    r"validat|verif|check|assert|ensure|require|authori|redact|mask|hide|saniti|escape|quote|safe"
    r"|normali|canonical|clean|strip|freeze|preserve|protect|guard|coerce|to_(bytes|str|text|unicode|native)"
)
STANDARD_WORDS = {name.rpartition(".")[2] for name in STANDARD}


def is_guarding(name: str) -> bool:
    """Whether a helper's own name says that it checks or cleans what it is given."""
    return name in STANDARD or bool(GUARDING.search(name.rpartition(".")[2]))


def may_guard(word: str) -> bool:
    """The same for the last word of a name that is not resolved yet."""
    return word in STANDARD_WORDS or is_guarding(word)
