"""Which language a file is in, by its name."""

ENDINGS: dict[str, tuple[str, ...]] = {
    "python": (".py", ".pyi"),
    "javascript": (".js", ".jsx", ".mjs", ".cjs"),
    "typescript": (".ts", ".tsx", ".mts", ".cts"),
    "vue": (".vue",),
    "svelte": (".svelte",),
    "astro": (".astro",),
    "go": (".go",),
    "rust": (".rs",),
    "java": (".java",),
    "kotlin": (".kt", ".kts"),
    "csharp": (".cs",),
    "ruby": (".rb", ".rake"),
    "php": (".php",),
    "swift": (".swift",),
    "c": (".c", ".h"),
    "cpp": (".cc", ".cpp", ".cxx", ".hpp"),
    "dart": (".dart",),
    "lua": (".lua",),
    "shell": (".sh", ".bash", ".zsh"),
    "sql": (".sql",),
    "css": (".css", ".scss", ".less"),
    "html": (".html", ".htm"),
    "yaml": (".yaml", ".yml"),
    "json": (".json", ".jsonc"),
    "markdown": (".md", ".mdx", ".mdc"),
    "make": ("makefile", ".mk"),
}
NOT_PROGRAMS = frozenset({"css", "html", "yaml", "json", "markdown", "make", "sql", "shell"})
_BY_ENDING = {ending: name for name, endings in ENDINGS.items() for ending in endings}


def language_of(path: str) -> str | None:
    name = path.rstrip("/").rpartition("/")[2].lower()
    return _BY_ENDING.get(name[max(name.rfind("."), 0) :])
