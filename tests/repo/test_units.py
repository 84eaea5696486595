import pytest

from stilltrue.repo.code.units import places_in_code, unit_at
from stilltrue.text.document import Document


def unit(path, text):
    return unit_at(places_in_code("marker", Document(path, text))[0])


@pytest.mark.parametrize(
    ("path", "before", "after", "same"),
    [
        ("a.py", "marker = (a or b) and c", "marker = a or b and c", False),
        ("a.py", "if marker:\n    a()\n    b()\n", "if marker:\n    a()\nb()\n", False),
        ("a.py", "marker = f\"{'='*5}\"", "marker = f'{\"=\" * 5}'", True),
        ("a.py", 'marker = f"{a} b"', 'marker = f"{a} c"', False),
        ("a.py", 'def f():\n    """The marker."""\n    a(1)', 'def f():\n  """The marker."""\n  a(\n1)', True),
        ("a.ts", "const marker = x => x + 1;", "const marker = (x) =>\n  x + 1", True),
        ("a.tsx", "const marker = <p>a <b>c</b></p>", 'const marker = (<p>a{" "}\n<b>c</b></p>)', True),
        ("a.go", "package a\nfunc f() {\n marker()\n a(1)\n}", "package a\nfunc f() {\n marker()\n a(2)\n}", False),
        ("a.dart", "void f() {\n  marker();\n  a(1);\n}", "void f() {\n  marker();\n  a(2);\n}", False),
        ("a.yml", "marker:\n- a\nb: 1\n", "marker:\n- c\nb: 1\n", False),
        ("a.yml", "marker:\n- a\nb: 1\n", "marker:\n  - 'a'\nb: 2\n", True),
    ],
)
def test_a_unit_changes_with_the_code_and_not_with_its_layout(path, before, after, same):
    assert (unit(path, before) == unit(path, after)) is same
