"""Bring a document of one version to the next, as JSON holds it."""

import re
from pathlib import PurePath
from typing import Any

from tdcs_gui.storage.schemas.database import pages

Raw = dict[str, Any]

_MATRIX_SUFFIXES_1 = (".npz", ".mat")
#: Version 1 knew only the first edition of the demo set, which now has a location of its own.
_MOVED_1 = {":demo": ":demo-0.1"}
#: The options that make a method behave as it did before it had them.
EARLIER_DEFAULTS = {"tdcs-local": {"design": "plain"}}


def project_1_to_2(content: Raw) -> Raw:
    settings = content["settings"]
    suffixes = (PurePath(at["absolute"]).suffix.lower() for at in content["locations"])
    answers = {
        "person_rule": settings["person_rule"],
        # Version 1 took a name in both a training and a test source for one person.
        "roles": ["shared-names=same-people"] * (len(content["locations"]) > 1),
        "image_shape": settings["image_shape"],
        # Its crops and results belong to the images as the variable's name then arranged them.
        "pixel_order": "usual" if any(s in _MATRIX_SUFFIXES_1 for s in suffixes) else "auto",
    }
    origin: Raw = {
        "answers": answers,
        "samples": None,
        "crop_sets": {},
        "reading": {"decisions": [], "unread": [], "fields": [], "settings": []},
        "fingerprints": [],
    }
    database = {
        "locations": list(map(_location, content["locations"])),
        "origins": [origin],
        "revisions": list(map(_revision, content["revisions"])),
    }
    return {
        "databases": [database],
        "settings": _settings(settings),
        "runs": list(map(_run, content["runs"])),
        "based_on": None,
    }


def model_1_to_2(content: Raw) -> Raw:
    new: Raw = {"familiarity": None, "enrolled": [], "training_notes": []}
    return content | new | {"method": _method(content["method"])}


def _location(location: Raw) -> Raw:
    moved = _MOVED_1.get(location["absolute"])
    return {"absolute": moved, "relative": moved} if moved else location


def _settings(settings: Raw) -> Raw:
    method, at, crop_set = settings["baseline"].partition("@")
    # A name alone also stands for that method with any options, unless it ran with none.
    if "=" in method or _words(method) in map(_words, settings["methods"]):
        method = _method_text(method)
    return settings | {
        "roles": [],
        "pixel_order": "auto",
        "methods": list(map(_method_text, settings["methods"])),
        "baseline": method + at + crop_set,
    }


def _words(text: str) -> list[str]:
    """A method's name in lower case, then its options."""
    name, *options = (part.strip() for part in re.split("[:,]", text))
    return [name.lower(), *filter(None, options)]


def _method_text(text: str) -> str:
    """With the defaults of version 1 spelled out, so that running it again gives its numbers."""
    name, *options = _words(text)
    earlier = [f"{key}={value}" for key, value in EARLIER_DEFAULTS.get(name, {}).items()]
    return f"{name}:{','.join(options + earlier)}" if earlier else text


def _revision(revision: Raw) -> Raw:
    return revision | {
        "origin": 0,
        "samples": list(map(_sample_page, pages(revision["samples"]))),
        "crop_sets": {name: _crop_set(old) for name, old in revision["crop_sets"].items()},
    }


def _sample_page(samples: list[Raw]) -> Raw:
    fields = {
        "paths": "path",
        "people": "person",
        "sides": "side",
        "pins": "pin",
        "excluded": "excluded",
        "copies": "copy",
    }
    columns = {column: [sample[field] for sample in samples] for column, field in fields.items()}
    return columns | {"attributes": [0] * len(samples), "attribute_sets": [[]]}


def _crop_set(crop_set: Raw) -> Raw:
    crops = [
        {key: (crop["box"], crop["eyes"], crop["origin"], crop["doubt"]) for key, crop in page}
        for page in pages(crop_set["crops"].items())
    ]
    return crop_set | {"crops": crops, "options": {}}


def _run(run: Raw) -> Raw:
    (kind,) = (kind for kind in ("comparison", "sweep", "reproduction") if run[kind])
    outcome, variants = run[kind] | {"type": kind}, []
    outcome["spec"] = _settings(outcome["spec"])
    outcome["dataset"]["reading"] = []
    if kind == "sweep":
        variants = outcome["variants"] = outcome.pop("lines")
    elif kind == "comparison":
        outcome["first_split"]["pairs"] = None
        for result in outcome["results"]:
            result["variant"] = result.pop("line")
            result["color"] = len(result["model"]["learned"]["input_shape_"]) == 3
            result["model"] = _method(result["model"])
            variants.append(result["variant"])
    for variant in variants:
        variant["method"] = _method_text(variant["method"])
    return {
        "number": run["number"],
        "finished": run["finished"],
        "revisions": [{"database": 0, "revision": run["revision"]}],
        "methods": list(dict.fromkeys(variant["method"] for variant in variants)),
        "outcome": outcome,
    }


def _method(method: Raw) -> Raw:
    return method | {"steps": method["learned"].pop("steps_")}
