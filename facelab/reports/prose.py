"""The sentences of a report, made from the resolved config."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from facelab.errors import some


def _component(entry: Mapping[str, Any]) -> str:
    replaced = "iterations" if entry.get("evaluations") else "name"
    values = [
        f"{key} {value}"
        for key, value in entry.items()
        if key not in ("name", replaced) and value is not None
    ]
    return entry["name"] + (f" ({', '.join(values).lower()})" if values else "")


def _steps(steps: list[Mapping[str, Any]]) -> str:
    return ", then ".join(map(_component, steps))


def _rejection(rule: Mapping[str, Any] | None) -> str:
    if not rule:
        return "No probe is rejected."
    if "threshold" in rule:
        return f"Top scores under {rule['threshold']:g} are rejected."
    if "margin" in rule:
        return (
            f"The rejection threshold aims at an FPIR of {100 * rule['fpir']:g}%, by cross-validation "
            f"inside the training images, and lies at least {100 * rule['margin']:g}% of the way from the "
            "median score for a wrong person to that for the right one."
        )
    target = "frr" if "frr" in rule else "fpir"
    held_out = "training images" if target == "frr" else "enrolled people"
    return (
        f"The rejection threshold aims at an {target.upper()} of {100 * rule[target]:g}%, "
        f"by holding out {held_out} in {rule['folds']} folds."
    )


def pipeline_sentences(design: Mapping[str, Any]) -> str:
    pipeline = design["pipeline"]
    sentences = [
        pipeline["degrade"] and f"Test images are degraded by {_steps(pipeline['degrade'])}.",
        pipeline["preprocess"] and f"Images pass through {_steps(pipeline['preprocess'])}.",
        f"Features come from {_steps(pipeline['features']) or 'the pixels'}.",
        f"The classifier is {_component(pipeline['classifier'])}.",
        pipeline["optimizer"] and f"The search uses {_component(pipeline['optimizer'])}.",
        design["point"]
        and f"The sweep varies {', '.join(design['point'])}; its first point is described here.",
        design["tuned"]
        and f"Cross-validation on the training set chooses {', '.join(design['tuned'][0]['values'])}.",
        _rejection(design["reject"]),
    ]
    return " ".join(filter(None, sentences))


def face_lead(run: Mapping[str, Any]) -> list[str]:
    config, lines = run["config"], []
    for place, setting in enumerate(run["settings"]):
        data = setting["dataset"]
        pipeline = next(each["pipeline"] for each in run["design"].values() if each["setting"] == place)
        strangers = data["people"] - setting["enrolled_people"]
        lines.append(
            f"{pipeline['dataset']['name']}: {data['images']} images of {data['people']} people"
            + f", {strangers} of them unknown" * bool(strangers)
            + f"; {setting['train_images']:g} train, {setting['test_images']:g} test"
            + f"; {config['repeats']} repeat{'s' * (config['repeats'] > 1)}, seed {config['seed']}."
        )
        lines += [f"Notes on {len(setting['notes'])} pictures: {some(setting['notes'], 3)}."] * bool(
            setting["notes"]
        )
    return list(dict.fromkeys(lines)) + [f"Skipped {reason}" for reason in run["skipped_methods"].values()]


def face_methods(run: Mapping[str, Any]) -> list[str]:
    designs = [each for each in run["design"].values() if not each["control_of"]]
    splits = dict.fromkeys(_component(each["pipeline"]["split"]) for each in designs)
    firsts = {each["series"]: each for each in reversed(designs)}
    single_split = any(not setting["overlap"] for setting in run["settings"])
    return [
        f"The data is split by {'; '.join(splits)}. Everything that is fitted or chosen sees training "
        "images only, and copies of a picture stay on one side. Spread is the population standard deviation. "
        'Intervals and tests follow Nadeau and Bengio, "Inference for the Generalization Error".'
        + " Where there is only one split, they treat the test images as the sample."
        * single_split,
        *(
            f"{series}. {pipeline_sentences(firsts[series])}"
            for series in dict.fromkeys(d["series"] for d in designs)
        ),
        *["Each control is its method without the optimizer."] * (len(designs) < len(run["design"])),
    ]


def face_credits(run: Mapping[str, Any]) -> list[str]:
    return list(
        dict.fromkeys(
            f"{data['credit'] or 'The data is the user’s own.'} Checksum {data['checksum'][:16]}; "
            f"{data['duplicates']} duplicate pictures; {len(data['skipped'])} other files skipped."
            for data in (setting["dataset"] for setting in run["settings"])
        )
    )


def _effort(run: Mapping[str, Any], label: str) -> str:
    """Evaluations as counted. An iteration is only a unit of budget, since a population may shrink."""
    settings = run["config"] | run["config"]["algorithms"][label]
    spent = sorted({row[label]["evaluations"] for row in run["results"].values()})
    counted = f"{spent[0]:,}" if len(spent) == 1 else f"{spent[0]:,} to {spent[-1]:,}"
    budget = "" if settings["evaluations"] else f", on a budget of {settings['iterations']:,} iterations"
    return f"population {settings['population']}, {counted} evaluations{budget}"


def bench_lead(run: Mapping[str, Any]) -> list[str]:
    config, efforts = run["config"], defaultdict(list)
    for label in config["algorithms"]:
        efforts[_effort(run, label)].append(label)
    if len(efforts) == 1:
        return [f"{config['runs']} runs each; {next(iter(efforts))}; seed {config['seed']}."]
    lines = [f"{', '.join(labels)}: {effort}." for effort, labels in efforts.items()]
    return [f"{config['runs']} runs each; seed {config['seed']}.", *lines]


def bench_methods(run: Mapping[str, Any]) -> list[str]:
    algorithms = "; ".join(_component(entry) for entry in run["config"]["algorithms"].values())
    return [
        f"The algorithms are {algorithms}. Run i of every algorithm has the same seed. Std is the "
        "population's. Values that agree to 12 digits tie. F6 is the sum of (x + 0.5)^2, without the floor.",
        *[
            'The audit follows Kudela, "The Evolutionary Computation Methods No One Should Use": '
            "each optimum is moved by a seeded vector of up to 20% of the box's width."
        ]
        * bool(run["audit"]),
    ]
