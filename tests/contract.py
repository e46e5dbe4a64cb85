"""Every declared method, with every choice of its options, on every awkward graph.

It must give the right answer without a warning. It may raise only where there is no answer, and must
raise for weights that it cannot use. A newly declared method fails here until it has a definition to meet.
"""

from dataclasses import replace
from itertools import product

import pytest

import eigencut as ec
from tests.awkward import AWKWARD

UNUSABLE = {"negative weight", "zero distance"}
EDGELESS = {"no nodes", "one node", "no edges"}


def list_names(family):
    return [method.name for method in family]


def list_option_sets(method):
    choices = {
        parameter.name: parameter.choices or (True, False)
        for parameter in method.parameters
        if parameter.kind in ("choice", "bool")
    }
    return [dict(zip(choices, values, strict=True)) for values in product(*choices.values())]


def check_contract(check, method, name, no_answer=("no nodes",), uses_weights=True):
    """`check(graph, method's name, options)` asserts and returns the result. `no_answer` may raise."""
    for options in list_option_sets(method):
        graph = AWKWARD[name]
        if name in UNUSABLE and uses_weights:
            with pytest.raises(ec.EigencutError, match="c–d") as raised:
                check(graph, method.name, options)
            graph = replace(graph, **raised.value.remedies["Ignore weights"])
        try:
            result = check(graph, method.name, options)
        except ec.EigencutError as error:
            if name not in no_answer:
                raise
            assert ". " in str(error), "Expected a cause and then a remedy."
        else:
            assert result.method == method.name
            assert all(note.endswith(".") for note in result.notes)
