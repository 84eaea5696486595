from collections import Counter
from types import SimpleNamespace

import pytest

from stilltrue.claims.lexicon import Ecosystem, Kind, Technology, load_lexicon

LEXICON = load_lexicon()


def addition(name, job=None, aliases=(), packages=(), imports=()):
    return SimpleNamespace(name=name, job=job, aliases=aliases, packages=packages, imports=imports)


def names(technologies):
    return [technology.name for technology in technologies]


def test_covers_every_ecosystem_and_enough_jobs():
    assert len(LEXICON.technologies) >= 400
    assert len({technology.job for technology in LEXICON.technologies}) == len(LEXICON.jobs) >= 40
    sizes = Counter(ecosystem for technology in LEXICON.technologies for ecosystem in technology.ecosystems)
    assert all(sizes[ecosystem] >= 20 for ecosystem in Ecosystem)


def test_no_spelling_names_two_technologies():
    spellings = Counter(name.lower() for each in LEXICON.technologies for name in (each.name, *each.aliases))
    assert [name for name, count in spellings.items() if count > 1] == []


def test_companions_and_side_jobs_exist():
    known = {"*", *names(LEXICON.technologies)}
    for technology in LEXICON.technologies:
        assert technology.companions <= known, technology
        assert all(LEXICON.job(job) for job in technology.jobs), technology


def test_every_library_can_be_found_in_a_manifest():
    assert [each for each in LEXICON.technologies if each.kind is Kind.LIBRARY and not each.packages] == []


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("postgres", "PostgreSQL"),
        ("NodeJS", "Node.js"),
        ("Tailwind", "Tailwind CSS"),
        ("tailwindcss", "Tailwind CSS"),
        ("react-router", "React Router"),
        ("Spring\n  Boot", "Spring Boot"),
        ("dotnet", ".NET"),
    ],
)
def test_names_as_people_write_them(text, name):
    assert LEXICON.named(text).name == name


@pytest.mark.parametrize("text", ["net", "fast", "the", "time", "log"])
def test_other_words_name_nothing(text):
    assert LEXICON.named(text) is None


def test_everyday_words_are_marked_by_spelling():
    words = "requests click rich black next express react go chi marked sharp moment render"
    assert all(map(LEXICON.is_ordinary, words.split()))
    assert not any(map(LEXICON.is_ordinary, ["Next.js", "golang", "Moment.js", "httpx", "unheard-of"]))


@pytest.mark.parametrize(
    ("word", "job"),
    [
        ("DB", "database"),
        ("ORMs", "ORM"),
        ("sign-in", "auth"),
        ("background jobs", "job queue"),
        ("HTTP calls", "HTTP client"),
    ],
)
def test_words_name_jobs(word, job):
    assert [found.name for found in LEXICON.jobs_named(word)] == [job]


@pytest.mark.parametrize(
    ("ecosystem", "package", "expected"),
    [
        ("npm", "@auth0/auth0-spa-js", ["Auth0"]),
        ("npm", "react-native", ["React Native"]),
        ("npm", "@aws-sdk/client-dynamodb", ["DynamoDB", "AWS"]),
        ("npm", "left-pad", []),
        ("pypi", "Psycopg2_Binary", ["psycopg", "PostgreSQL"]),
        ("pypi", "pydantic-factories", []),
        ("go", "github.com/go-chi/chi/v5", ["chi"]),
        ("cargo", "actix_web", ["Actix Web"]),
        ("maven", "org.springframework.boot:spring-boot-starter-web", ["Spring Boot"]),
        ("nuget", "Newtonsoft.Json", ["Newtonsoft.Json"]),
        ("gem", "pg", ["PostgreSQL"]),
    ],
)
def test_packages(ecosystem, package, expected):
    assert names(LEXICON.all_for_package(ecosystem, package)) == expected
    assert all(LEXICON.named(name).has_package(ecosystem, package) for name in expected)


@pytest.mark.parametrize(
    ("language", "module", "name"),
    [
        ("python", "PIL.Image", "Pillow"),
        ("python", "urllib.request", "urllib"),
        ("javascript", "lodash/debounce", "Lodash"),
        ("typescript", "@prisma/client", "Prisma"),
        ("go", "github.com/labstack/echo/v4/middleware", "Echo"),
        ("rust", "actix_web::web", "Actix Web"),
        ("java", "com.google.gson.Gson", "Gson"),
        ("csharp", "Microsoft.EntityFrameworkCore.Design", "Entity Framework Core"),
        ("ruby", "sinatra/base", "Sinatra"),
    ],
)
def test_imports(language, module, name):
    assert LEXICON.for_import(language, module).name == name
    assert LEXICON.named(name).has_import(language, module)


@pytest.mark.parametrize(
    ("language", "module"),
    [
        ("python", "urllib.parse"),
        ("python", "requests_mock"),
        ("javascript", "./lodash"),
        ("javascript", "reactive"),
        ("php", "redis"),
        ("python", ""),
    ],
)
def test_imports_that_only_look_alike(language, module):
    assert LEXICON.for_import(language, module) is None


def test_only_a_technology_s_own_package_carries_its_version():
    assert LEXICON.named("Tailwind").versioned_by("npm", "tailwindcss")
    assert LEXICON.named("Prisma").versioned_by("npm", "@prisma/client")
    assert not LEXICON.named("Tailwind").versioned_by("npm", "@tailwindcss/forms")
    assert not LEXICON.named("Postgres").versioned_by("npm", "pg")


@pytest.mark.parametrize(
    "pair",
    ["Prisma TypeORM", "requests aiohttp", "pnpm Yarn", "Postgres MongoDB", "chi Gin", "Clerk NextAuth", "Jest Vitest"],
)
def test_rivals(pair):
    a, b = map(LEXICON.named, pair.split())
    assert LEXICON.rivals(a, b)
    assert LEXICON.rivals(b, a)


@pytest.mark.parametrize(
    "pair",
    [
        "Prisma pg",
        "Vitest Playwright",
        "Next.js React",
        "FastAPI Starlette",
        "NestJS Express",
        "chi net/http",
        "pytest unittest",
        "Postgres Redis",
        "Jest pytest",
        "npm uv",
        "NumPy SciPy",
        "Prisma Prisma",
    ],
)
def test_what_goes_together(pair):
    a, b = map(LEXICON.named, pair.split())
    assert not LEXICON.rivals(a, b)
    assert not LEXICON.rivals(b, a)


def test_a_side_job_counts_only_when_it_is_named():
    ruff, black = LEXICON.named("Ruff"), LEXICON.named("Black")
    assert not LEXICON.rivals(ruff, black)
    assert LEXICON.rivals(ruff, black, "formatter")


def test_a_package_teaches_a_technology_without_rivals():
    taught = Technology.from_package(Ecosystem.PYPI, "Tide-Tables")
    assert taught.has_import("python", "tide_tables.harbours")
    assert taught.versioned_by("pypi", "tide_tables")
    assert not LEXICON.rivals(taught, Technology.from_package(Ecosystem.PYPI, "tides"))


def test_an_addition_rivals_the_others_in_its_job():
    lexicon = load_lexicon([addition("Acme DB Kit", "orm", ["dbkit"], ["npm:@acme/db"])])
    kit = lexicon.named("dbkit")
    assert lexicon.for_import("typescript", "@acme/db/pool") == kit
    assert lexicon.rivals(kit, lexicon.named("Prisma"))
    assert not lexicon.rivals(kit, lexicon.named("SQLAlchemy"))
    assert LEXICON.named("dbkit") is None


def test_additions_may_share_a_new_job():
    lexicon = load_lexicon([addition("ebb", "tide model"), addition("flood", "Tide Model", imports=["fld"])])
    assert lexicon.rivals(lexicon.for_package("pypi", "ebb"), lexicon.for_import("python", "fld"))


def test_an_addition_extends_a_known_technology():
    lexicon = load_lexicon([addition("postgres", aliases=["the big elephant"], packages=["npm:@acme/pg"])])
    postgres = lexicon.named("the big elephant")
    assert (postgres.name, postgres.job, postgres.ecosystems) == ("PostgreSQL", "database", frozenset())
    assert lexicon.for_package("npm", "@acme/pg") == lexicon.for_package("gem", "pg") == postgres
