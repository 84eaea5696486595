"""The word lists for reading claims."""

from stilltrue.text.languages import ENDINGS
from stilltrue.text.words import WordLists

WORDS = WordLists(__file__, "words.toml")
# In a sentence, the first three are frameworks and the last is a verb.
_LANGUAGES = {name: name for name in ENDINGS.keys() - {"vue", "svelte", "astro", "make"}}
_LANGUAGES |= {"py": "python", "ts": "typescript", "tsx": "typescript", "js": "javascript", "golang": "go"}
_LANGUAGES |= {"c#": "csharp", "c++": "cpp", "bash": "shell", "scss": "css", "yml": "yaml"}
_LANGUAGES |= {"makefile": "make", "makefiles": "make"}


def language_named(key: str) -> str:
    """As `language_of` calls it, or ""."""
    return _LANGUAGES.get(key, "")


def is_language(key: str) -> bool:
    return key in _LANGUAGES
