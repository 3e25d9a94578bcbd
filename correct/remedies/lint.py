"""The two levels that change no code: a proven check, and a written rule."""

from correct.records.mistake import MistakeClass
from correct.records.remedy import DeclinedError
from correct.records.rule import Rule
from correct.remedies.edits import Plan
from correct.remedies.project import Project


def adopt_rule(mistake: MistakeClass, project: Project) -> Plan:
    proven_rule(mistake)
    return Plan(f"Add the rule {mistake.id}")


def write_down(mistake: MistakeClass, project: Project) -> Plan:
    rule = Rule(mistake.id, "prose", mistake.mistake, mistake.instead, level="prose")
    return Plan(f"Write down the rule {mistake.id}", rule=rule)


def proven_rule(mistake: MistakeClass) -> Rule:
    proof = mistake.proof
    if mistake.rule is None or mistake.rule.kind == "prose":
        raise DeclinedError("No check was found that tells the mistaken code from its fixes.")
    if proof.verdict != "proven":
        raise DeclinedError(
            f"The check is {proof.verdict}: it caught {proof.caught} of "
            f"{len(mistake.incidents)} incidents and missed {proof.missed}."
        )
    return mistake.rule
