import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stilltrue.repo.manifests import Manifests, is_manifest, parse_manifest
from stilltrue.repo.tree import Tree
from stilltrue.text.document import Document
from stilltrue.text.memo import Memo
from tests.support.repos import build

# Each manifest, then what it declares, as the text at each location. `+` marks a development dependency.
SAMPLES = {
    "package.json": (
        """
        {"description": "🌊", "name": "tides", "packageManager": "pnpm@9.1.0+sha1.abc", "engines": {"node": ">=20"},
         "dependencies": {"@scope/a": "^1.2.0", "odd": 3}, "devDependencies": {"vite": "~5.1"},
         "scripts": {"db:seed": "node seed.js"}}
        """,
        "@scope/a ^1.2.0 | +vite ~5.1 | node: >=20 | pnpm: 9.1.0 | npm db:seed",
    ),
    "pnpm-workspace.yaml": ("packages: [apps/*]\ncatalog:\n  react: '^19.0.0'\n", "react ^19.0.0"),
    "pyproject.toml": (
        '''
        [project]
        description = """has "quotes", [brackets] and # marks"""
        requires-python = ">=3.11"
        dependencies = [
            "uvicorn[standard] >=0.30, <1 ; os_name == 'posix'",  # "not-this"
            'tides @ git+https://example.invalid/tides',
        ]
        optional-dependencies.pdf = ["reportlab"]
        [dependency-groups]
        dev = ["pytest==8.1", {include-group = "lint"}]
        [[tool.other.rows]]
        when = 2026-01-02 03:04:05.6
        ratio = 0.5
        [[tool.other.rows]]
        ''',
        "uvicorn >=0.30, <1 | tides | reportlab | +pytest ==8.1 | python: >=3.11",
    ),
    "poetry/pyproject.toml": (
        """
        [tool.poetry.dependencies]
        python = "^3.10"
        "ruamel.yaml" = {version = "0.18.*", optional = true}
        [tool.poetry.group.test.dependencies.pytest]
        version = "^8"
        """,
        "ruamel.yaml 0.18.* | +pytest ^8 | python: ^3.10",
    ),
    "requirements.txt": (
        """
        # Install these first
        -r base.txt
        -e .
        https://example.invalid/a.zip
        wheels/b.whl
        Flask==3.0.3 \\
            --hash=sha256:00
            # via -r requirements.in
        werkzeug==3.0.1
            # via flask
        rich  # for tables
        """,
        "Flask ==3.0.3 | rich",
    ),
    "Pipfile": ('[dev-packages]\nblack = "*"\n[requires]\npython_version = "3.9"\n', "+black * | python: 3.9"),
    "setup.cfg": (
        """
        [options]
        python_requires = >=3.8
        install_requires =
            click>=8

            attrs
        [options.extras_require]
        test = pytest
        """,
        "click >=8 | attrs | +pytest | python: >=3.8",
    ),
    "setup.py": (
        "setup(install_requires=['a[b]>=1',  # 'c'\n 'd'], python_requires='>=3.9')",
        "a >=1 | d | python: >=3.9",
    ),
    "Cargo.toml": (
        """
        [workspace.package]
        rust-version = "1.75"
        [workspace.dependencies]
        serde = { version = "1.0", features = ["derive"] }
        [dependencies]
        tokio.workspace = true
        web = { package = "axum", version = "0.7" }
        [target.'cfg(unix)'.dev-dependencies]
        nix = "0.28"
        """,
        "tokio | axum 0.7 | serde 1.0 | +nix 0.28 | rust: 1.75",
    ),
    "go.mod": (
        """
        module example.com/tides
        go 1.22
        require example.com/a/v5 v5.1.0
        require (
            // example.com/gone v1.0.0 (dropped)
            example.com/b v1.10.0
            example.com/c v0.1.0 // indirect
        )
        exclude (
            example.com/d v1.0.0
        )
        """,
        "example.com/a/v5 v5.1.0 | example.com/b v1.10.0 | go: 1.22",
    ),
    "pom.xml": (
        """
        <project xmlns="urn:pom"><name>Marées</name>
          <properties><maven.compiler.release>${jdk}</maven.compiler.release><jdk>17</jdk><v> 2.11 </v>
            <loop>${loop}</loop><empty/></properties>
          <dependencies>
            <!-- <dependency><groupId>x</groupId><artifactId>x</artifactId></dependency> -->
            <dependency><groupId>g</groupId><artifactId>gson</artifactId><version>${v}</version>
              <exclusions><exclusion><groupId>y</groupId><artifactId>y</artifactId></exclusion></exclusions>
            </dependency>
            <dependency><groupId>j</groupId><artifactId>junit</artifactId><version>${loop}</version>
              <scope>test</scope></dependency>
          </dependencies>
        </project>
        """,
        "gson 2.11 | +junit | java: 17",
    ),
    "build.gradle.kts": (
        """
        plugins { id("org.springframework.boot") version "3.3.0" }
        val okVersion = "4.12.0"
        java { sourceCompatibility = JavaVersion.VERSION_1_8 }
        dependencies {
            implementation("com.squareup.okhttp3:okhttp:$okVersion")
            // implementation("old:old:1")
            testImplementation(platform("org.junit:junit-bom:5.10.0"))
            api group: 'g', name: 'a', version: '1.0'
        }
        """,
        "com.squareup.okhttp3:okhttp 4.12.0 | +org.junit:junit-bom 5.10.0 | a 1.0 | "
        "+org.springframework.boot 3.3.0 | java: 1_8",
    ),
    "gradle/libs.versions.toml": (
        """
        [versions]
        ktor = "2.3.0"
        [libraries]
        ktor = { module = "io.ktor:ktor-server", version.ref = "ktor" }
        gson = "com.google.code.gson:gson:2.11.0"
        slf4j = { group = "org.slf4j", name = "slf4j-api" }
        """,
        "io.ktor:ktor-server 2.3.0 | com.google.code.gson:gson 2.11.0 | slf4j-api",
    ),
    "App.csproj": (
        """
        <Project><PropertyGroup><TargetFrameworks>net8.0-windows;net48</TargetFrameworks></PropertyGroup>
          <ItemGroup><PackageReference Include="Dapper" Version='2.1.35' />
            <PackageReference Include="Serilog"><Version>4.0.0</Version></PackageReference></ItemGroup></Project>
        """,
        "Dapper 2.1.35 | Serilog 4.0.0 | dotnet: 8.0",
    ),
    "Gemfile": (
        """
        ruby "3.3.0"
        gem "rails", "~> 7.1", ">= 7.1.3"
        # gem "old"
        group :development, :test do
          gem 'rspec'
        end
        gem "puma", require: false
        """,
        'rails ~> 7.1", ">= 7.1.3 | +rspec | puma | ruby: 3.3.0',
    ),
    ".nvmrc": ("# pinned\nv20.11.1\n", "node: 20.11.1"),
    "lts/.nvmrc": ("lts/iron\n", ""),
    ".python-version": ("3.12\npypy3.10-7.3\n", "python: 3.12"),
    ".ruby-version": ("ruby-3.3.0", "ruby: 3.3.0"),
    ".tool-versions": ("nodejs 22.1.0\njava temurin-21.0.2\n", "node: 22.1.0 | java: 21.0.2"),
    "mise.toml": ('[tools]\nnode = "22"\ngo = "latest"\n', "node: 22"),
    "rust-toolchain.toml": ('[toolchain]\nchannel = "1.80.0"\n', "rust: 1.80.0"),
    "rust-toolchain": ("1.79\n", "rust: 1.79"),
    "Makefile": (
        "URL := http://a\nOPEN = a:b\n.PHONY: check\ncheck lint: deps \\\n  more: x\n\techo no: target\n"
        "define HELP\nusage: make\nendef\nifeq ($(A),b:c)\ndb/seed:: ## fill\nendif\n",
        "make check | make lint | make db/seed",
    ),
    "justfile": (
        'set shell := ["sh"]\nport := "80"\nalias t := test\n'
        '[group("a")]\n@test *args="a:b": build\n  echo no: recipe\n',
        "just t | just test",
    ),
}


def parse(path, text=None):
    return parse_manifest(Document(path, textwrap.dedent(SAMPLES[path][0]).lstrip() if text is None else text))


def declared(manifest):
    return " | ".join(
        [
            *(
                f"{'+' * d.dev}{d.name_at.text} {d.version_at.text if d.version_at else ''}".strip()
                for d in manifest.dependencies
            ),
            *(f"{runtime.name}: {runtime.version_at.text}" for runtime in manifest.runtimes),
            *(f"{script.runner} {script.name_at.text}" for script in manifest.scripts),
        ]
    )


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("path", SAMPLES)
def test_declarations_and_their_places(path, newline):
    manifest = parse(path, parse(path).document.text.replace("\n", newline))
    assert declared(manifest) == SAMPLES[path][1]
    assert manifest.parsed
    assert manifest.scripts_complete


def test_each_ecosystem_reads_a_bare_version_in_its_own_way():
    assert parse("Cargo.toml").dependencies[2].requirement.admits((1, 9))
    assert not parse("pom.xml").dependencies[0].requirement.admits((2, 12))
    assert parse("Gemfile").dependencies[0].requirement.floor == (7, 1, 3)
    assert parse("build.gradle.kts").runtimes[0].requirement.floor == (8,)


def test_what_only_a_dependency_needs_is_kept_apart():
    assert [each.name for each in parse("go.mod").indirect] == ["example.com/c"]
    assert [each.name for each in parse("requirements.txt").indirect] == ["werkzeug"]


def test_a_workspace_s_own_packages_are_local():
    manifest = parse("package.json", '{"dependencies": {"a": "workspace:*", "b": "1"}}')
    assert [each.local for each in manifest.dependencies] == [True, False]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("Makefile", "include more.mk\n"),
        ("Makefile", "test-%:\n\techo\n"),
        ("Makefile", "$(NAMES:.c=.o): a\n"),
        ("Makefile", "$(foreach a,b,$(eval c))\n"),
        ("justfile", "import 'more.just'\n"),
        ("justfile", "mod docs\n"),
    ],
)
def test_targets_that_cannot_be_listed(path, text):
    assert not parse(path, text).scripts_complete


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("package.json", '{"dependencies": {"a": "1",}}'),
        ("package.json", "[]"),
        ("pyproject.toml", "[project"),
        ("Cargo.toml", "a = " + "[" * 5000),
        ("go.mod", "module a\nrequire (\n b v1.0.0\n"),
        ("pom.xml", "<project>"),
        ("pom.xml", '<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>'),
        ("requirements.txt", "<<<<<<< ours\na==1\n=======\na==2\n>>>>>>> theirs\n"),
    ],
)
def test_a_broken_manifest_is_empty_and_says_so(path, text):
    manifest = parse(path, text)
    assert (manifest.parsed, declared(manifest)) == (False, "")


@pytest.mark.parametrize("path", SAMPLES)
@given(start=st.integers(0, 400), length=st.integers(0, 30), typed=st.text("\"'[]{}=.<>\n a1\\é", max_size=3))
def test_half_typed_text_never_raises(path, start, length, typed):
    text = parse(path).document.text
    start %= len(text)
    for dependency in parse(path, text[:start] + typed + text[start + length :]).dependencies:
        assert dependency.name_at.text in dependency.name
        assert dependency.requirement.admits(dependency.requirement.floor or ()) or ">" in dependency.requirement.text


def test_which_files_are_manifests():
    assert all(map(is_manifest, ["apps/web/package.json", "requirements/dev.txt", "dev-requirements.in", "a.gemspec"]))
    others = [
        "vendor/a/go.mod",
        "tests/fixtures/package.json",
        "docs/functional-requirements-v2 draft.txt",
        "notes.txt",
    ]
    assert not any(map(is_manifest, others))


def test_unsaved_text_wins_and_unchanged_files_are_parsed_once(tmp_path):
    build(tmp_path, "--- web/.nvmrc\n20\n--- requirements.txt\nflask\n--- go.mod\n\0\1")
    memo = Memo()
    before = Manifests(Tree(tmp_path, None, {}, memo))
    after = Manifests(Tree(tmp_path, None, {"requirements.txt": "django\n", "justfile": "test:\n"}, memo))
    assert [(each.folder, each.parsed) for each in before.all] == [("", False), ("", True), ("web/", True)]
    assert [each.name for each in (*after.dependencies, *after.runtimes, *after.scripts)] == ["django", "node", "test"]
    assert after.all[-1] is before.all[-1]


def test_a_member_of_the_workspace_is_local_under_any_version(tmp_path):
    case = """
    --- package.json
    {"workspaces": ["./packages/*"], "dependencies": {"ui": "*", "react": "19"}}
    --- packages/ui/package.json
    {"name": "ui"}
    --- examples/react/package.json
    {"name": "react"}
    """
    build(tmp_path, case)
    assert [each.local for each in Manifests(Tree(tmp_path, None, {}, Memo())).dependencies] == [True, False]


def test_the_commands_of_a_python_project():
    manifest = parse("pyproject.toml", '[project.scripts]\nbake = "a:b"\n[tool.pdm.scripts]\nlint = "ruff"\n')
    assert [(each.runner, each.name) for each in manifest.scripts] == [("python", "bake"), ("python", "lint")]
