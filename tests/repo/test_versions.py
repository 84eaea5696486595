import pytest
from hypothesis import given
from hypothesis import strategies as st
from packaging.specifiers import SpecifierSet

from stilltrue.repo.manifests import Requirement


def numbers(text):
    return [tuple(map(int, word.split("."))) for word in text.split()]


@pytest.mark.parametrize(
    ("requirement", "floor", "admitted", "refused"),
    [
        (Requirement("^3.4.10"), (3, 4, 10), "3 3.4 3.9", "2 3.3 3.4.9 4"),
        (Requirement("^0.3.2"), (0, 3, 2), "0 0.3", "0.4 1"),
        (Requirement("~1.2.3"), (1, 2, 3), "1 1.2.9", "1.3"),
        (Requirement("20.x"), (20,), "20 20.11", "18 21"),
        (Requirement("1.2 - 2.3"), (1, 2), "2.3.9", "1.1 2.4"),
        (Requirement(">=20.12 <21 || >=22"), (20, 12), "20 22 30", "20.11 21"),
        (Requirement("5.0.0-beta.25"), (5, 0, 0), "5", "4 25"),
        (Requirement(">=5.1,<5.2"), (5, 1), "5 5.1", "5.0 5.2"),
        (Requirement("~=2.2"), (2, 2), "2.9", "2.1 3"),
        (Requirement(">=3.8, !=3.9.*"), (3, 8), "3.8 3.10", "3.9 3.9.1"),
        (Requirement("==1.10.18"), (1, 10, 18), "1 1.10", "1.1 2"),
        (Requirement("<2"), None, "1", "2"),
        (Requirement("~> 7.1, >= 7.1.3"), (7, 1, 3), "7.2", "7.1.2 8"),
        (Requirement("1.2", "^"), (1, 2), "1.9", "1.1 2"),
        (Requirement("1.22", ">="), (1, 22), "1.22 1.23", "1.21"),
        (Requirement("v0.0.0-20240101-abcdef"), (0, 0, 0), "0", "1"),
        (Requirement("[1.0,2.0),[3.0,)"), (1, 0), "1.5 4", "0.9 2"),
        (Requirement("[1.5]"), (1, 5), "1.5", "1.6"),
        (Requirement("6.4.4.Final"), (6, 4, 4), "6.4", "5"),
        (Requirement("2.+"), (2,), "2.7", "3"),
    ],
)
def test_requirements(requirement, floor, admitted, refused):
    assert requirement.floor == floor
    assert all(map(requirement.admits, numbers(admitted)))
    assert not any(map(requirement.admits, numbers(refused)))


@pytest.mark.parametrize(
    "text", ["", "*", "latest", "workspace:^1.0.0", "github:a/b#v2.0", "lts/iron", "${v2}", "9" * 5000]
)
def test_what_cannot_be_read_admits_everything(text):
    assert Requirement(text).floor is None
    assert Requirement(text).admits((7,))


PART = st.integers(0, 3)


@given(
    st.lists(
        st.tuples(st.sampled_from(["==", "!=", ">=", "<", "~=", "<=", ">"]), PART, PART, PART), min_size=1, max_size=3
    ),
    st.tuples(PART, PART, PART),
)
def test_admits_whatever_pip_would_install(constraints, version):
    text = ",".join(f"{operator}{a}.{b}.{c}" for operator, a, b, c in constraints)
    if ".".join(map(str, version)) in SpecifierSet(text):
        assert all(Requirement(text).admits(version[:length]) for length in (1, 2, 3))
