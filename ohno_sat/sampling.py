from ohno_sat.errors import one_of
from ohno_sat.rules import Family, Sampler


def sampler_name(rules: Family, name: str | None) -> str:
    known = [*rules.samplers]
    return known[0] if name is None else one_of(name, known, f"{rules} sampler")


def grid_sampler(rules: Family, name: str | None = None) -> Sampler:
    return rules.samplers[sampler_name(rules, name)]
