import pytest

from stilltrue.engine.registry import rule_named
from stilltrue.repo.code import Source
from stilltrue.repo.code.syntax_patterns import pattern_places
from stilltrue.text.document import Document
from tests.support.checking import snapshot_of


@pytest.mark.parametrize(
    ("pattern", "path", "code", "found"),
    [
        ("$X == null", "a.ts", "if (user.name == null || b === null) go('a == null');", ["user.name == null"]),
        ("$X = $X", "a.py", "a.b = a . b\na.b = a.c\n", ["a.b = a . b"]),
        ("$X + 1", "a.py", "a = b + 1 * c\nd = é * f + 1\n", ["é * f + 1"]),
        (
            "catch ($E) {}",
            "a.js",
            "try {} catch (e) { /* no */ }\ntry {} catch (e) { a() }",
            ["catch (e) { /* no */ }"],
        ),
        ("except:", "a.py", "try: a()\nexcept: b()\ntry: a()\nexcept E: b()\n", ["except:"]),
        ('$DB.execute(f"$$$")', "a.py", "c.execute(f'x {a}')\nc.execute('x')\n", ["c.execute(f'x {a}')"]),
        (
            "run($$$, shell=True, $$$)",
            "a.py",
            "run(shell=True)\nrun(a, shell=True,)\nrun('a, shell=True')\nrun(f(a, shell=True))\nb.run(shell=True)\n",
            ["run(shell=True)", "run(a, shell=True,)"],
        ),
        ("$X.lock().unwrap()", "a.rs", "fn f() { a.b.lock()\n.unwrap().c(); }", ["a.b.lock()\n.unwrap()"]),
        ("_ = $F($$$)", "a.go", "package a\nfunc f() {\n_ = os.Remove(p)\n_ = x\n}\n", ["_ = os.Remove(p)"]),
        ("new Date()", "A.java", "class A { Object a = new Date(), b = new Date(1); }", ["new Date()"]),
        ("$T.Result", "A.cs", "class A { int F() { return Get().Result; } }", ["Get().Result"]),
        ("eval($$$)", "a.py", "def eval(a): pass\n# eval(a)\n'eval(a)'\n", []),
    ],
)
def test_syntax_patterns(pattern, path, code, found):
    document = Document(path, code)
    assert [document.slice(span) for span in pattern_places(pattern, Source.of(document))] == found


@pytest.mark.parametrize(
    ("comment", "said"),
    [
        ('allow: "fetch()"', "`allow` and `only_in` go together"),
        ("only_imports: a.py", "`only_imports` needs `in`"),
        ("forbid_import: a", "Did you mean `forbid_imports`?"),
        ('forbid_imports: "import a"', "and no code"),
        ("file_names: spongebob", "is no letter case"),
        ('file_names: "src/*.ts"', "Give its folder with `in`"),
        ('forbid_pattern: "$X"', "would match anything"),
        ('forbid_pattern: "f($X"', "lacks a `)`"),
        ('forbid_pattern: ".unwrap()"', "Put `$X` first"),
        ("append_only: []", "needs some text"),
        ("in: a.py", "checks nothing"),
    ],
)
def test_a_wrong_comment_says_what_is_wrong(tmp_path, comment, said):
    snapshot = snapshot_of(tmp_path, f"--- CLAUDE.md\n- Tidy. <!-- check: {{{comment}}} -->\n--- a.py\n")
    (finding,) = rule_named("invalid-check-comment").check(snapshot)
    assert said in finding.message


def test_paths_that_match_nothing_say_so(tmp_path):
    case = """\
        === commit 2026-03-02
        --- CLAUDE.md
        - Moved. <!-- check: {forbid: print, in: "ledger/**/*.py", except: tests} -->
        - Misspelt. <!-- check: {append_only: db/steps/} -->
        - To come. <!-- check: {forbid_imports: [requests, jobs/]} -->
        --- ledger/post.py
        LIMIT = 1
        --- app/db/steps/1.sql
        === commit 2026-04-02
        --- ledger/post.py -> books/post.py
        """
    found = rule_named("invalid-check-comment").check(snapshot_of(tmp_path, case))
    assert [(each.severity, [edit.text for fix in each.fixes() for edit in fix.edits]) for each in found] == [
        ("warning", ['"books/**/*.py"']),
        ("info", ["app/db/steps/"]),
        ("info", []),
    ]


@pytest.mark.parametrize(
    ("target", "importer", "code"),
    [
        ("web/src/db/pool.ts", "web/src/ui/a.ts", 'import { a } from "@/db/pool";\nimport b from "db";'),
        ("src/db/pool.rs", "src/ui/a.rs", "use crate::db::pool::Pool;\nuse sqlx::db;"),
        ("src/db/pool.rs", "src/ui/a.rs", "use super::super::db;\nuse super::b;"),
        ("src/org/shop/db/Pool.java", "src/org/shop/ui/A.java", "import org.shop.db.Pool;\nimport org.h2.db.Pool;"),
        ("src/Shop.Data/db/Pool.cs", "src/Shop.Web/ui/A.cs", "using Shop.Data.db;\nusing System.db;"),
        ("lib/shop/db/pool.rb", "lib/shop/ui/a.rb", 'require "shop/db/pool"\nrequire "db"'),
    ],
)
def test_an_import_is_followed_to_its_file(tmp_path, target, importer, code):
    note = "--- CLAUDE.md\n- Apart. <!-- check: {forbid_imports: db/, in: ui/} -->\n--- web/package.json\n{}\n"
    snapshot = snapshot_of(tmp_path, f"{note}--- {target}\n--- {importer}\n{code}\n")
    (finding,) = rule_named("dependency-drift").check(snapshot)
    assert (str(finding.at), [each for each in finding.related if each.again]) == (f"{importer}:1", [])
