"""The registry's declarations of this package's public functions."""

from ..declarations import SEED, Analysis
from ..text.wording import format_count, format_number
from . import RULES, CutProfile, Partition, cut_profile, partition
from .citations import LANG, LESKOVEC


def _summarize_partition(cut: Partition) -> str:
    return (
        f"Sides of {cut.sizes[0]:,} and {format_count(cut.sizes[1], 'node')}: cut {format_number(cut.cut)}, "
        f"ratio {format_number(cut.ratio)}, conductance {format_number(cut.conductance)}."
    )


def _summarize_profile(profile: CutProfile) -> str:
    size, conductance = profile.best_size, format_number(profile.values[profile.best_size])
    return f"The lowest conductance found is {conductance}, around {format_count(size, 'node')}."


ANALYSES = (
    Analysis(
        partition,
        RULES,
        variable="cut",
        table=lambda cut: cut.labels.to_frame("side"),
        positional="rule",
        summarize=_summarize_partition,
        examples=("karate conductance --matrix normalized", "karate st --source 0 --target 33"),
        warmup_arguments={"time_limit": 0.1},
    ),
    Analysis(
        cut_profile,
        extra_parameters=(SEED,),
        citations=(LESKOVEC, LANG),
        variable="profile",
        print_template="{0}.values.nsmallest(10)",
        table=lambda profile: profile.values.to_frame(),
        summarize=_summarize_profile,
        examples=("power",),
    ),
)
