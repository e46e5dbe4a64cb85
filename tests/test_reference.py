"""`help()` and the stub show what the declarations say."""

import ast
import inspect
from importlib.metadata import version

import pytest

import eigencut as ec
from eigencut.analysis.registry import get_declarations
from tools.write_stub import STUB, build_stub

DECLARED = [name for name in ec.__all__ if get_declarations(name)]


@pytest.mark.parametrize("name", DECLARED)
def test_help_shows_every_method_and_parameter_with_an_example(name):
    function, (family, extra) = getattr(ec, name), get_declarations(name)
    parameters, text = inspect.signature(function).parameters, " ".join(function.__doc__.split())
    assert ">>> " in text
    assert not [
        item for item in parameters.values() if item.kind is item.VAR_KEYWORD or item.annotation is item.empty
    ]
    for method in family or ():
        assert f"{method.name} : {' '.join(method.formula.split())} {method.meaning}" in text
    for parameter in (*extra, *(item for method in family or () for item in method.parameters)):
        assert f"{parameter.name} : " in text
        assert parameters[parameter.name].default in (parameter.default, None, inspect.Parameter.empty)
        assert all(repr(choice) in str(parameters[parameter.name]) for choice in parameter.choices)
        assert parameter.help in text


def parse_stub(source):
    tree = ast.parse(source)
    exported = {
        alias.asname for node in tree.body if isinstance(node, ast.ImportFrom) for alias in node.names
    }
    functions = [node for node in tree.body if isinstance(node, ast.FunctionDef)]
    return exported, {
        node.name: (ast.unparse(node.args), ast.get_docstring(node).split()) for node in functions
    }


def test_the_stub_is_current():
    assert parse_stub(STUB.read_text(encoding="utf-8")) == parse_stub(build_stub()), "Run make stub."


def test_the_version_is_the_installed_one():
    assert ec.__version__ == version("eigencut")


@pytest.mark.parametrize("name", ec.__all__)
def test_every_public_signature_can_be_inspected(name):
    """Annotations are evaluated on inspection, so they must not need an import under TYPE_CHECKING."""
    value = getattr(ec, name)
    members = vars(value).items() if inspect.isclass(value) else [(name, value)]
    for member_name, member in members:
        if inspect.isfunction(member) and not member_name.startswith("_"):
            assert inspect.signature(member).return_annotation is not inspect.Signature.empty
