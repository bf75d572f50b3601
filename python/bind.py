"""Writes the tables by which raylane._native knows the public C API: bind.py OUTPUT HEADER...

The compiler works out every offset, size and conversion, so the package cannot drift from the headers.
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

# A document owns its scene and look, and a handle releases what it holds.
LEFT_OUT = re.compile(r"_destroy$|^(scene|look)_create$|^document_(scene|look)$|table|_path$|^closest_name$")
LEFT_OUT_STRUCTS = {"Field", "Error", "Warnings", "Progress", "Array"}

# Calls that commit the scene first, if it has changed.
COMMITS = re.compile(
    r"cast|occluded|nearest|overlap|sweep|expose|^(render|scan|record|locate_pixels|place_sensor|document_borrow)$"
)

ROLES = {
    "RaylaneScene *": "ROLE_SCENE",
    "RaylaneLook *": "ROLE_LOOK",
    "RaylaneDocument *": "ROLE_DOCUMENT",
    "RaylaneSensor *": "ROLE_HANDLE",
    "RaylaneDenoiser *": "ROLE_HANDLE",
    "RaylaneDocument **": "ROLE_NEW_DOCUMENT",
    "RaylaneSensor **": "ROLE_NEW_SENSOR",
    "RaylaneDenoiser **": "ROLE_NEW_DENOISER",
    "RaylaneError *": "ROLE_ERROR",
    "RaylaneWarnings *": "ROLE_WARNINGS",
    "RaylaneProgress *": "ROLE_PROGRESS",
    "double": "ROLE_REAL",
}


def member_names(body: str) -> Iterator[str]:
    for declaration in body.split(";"):
        if "(" not in declaration:
            yield from re.findall(r"(\w+)\s*(?:,|$)", re.sub(r"\[.*?\]", "", declaration).strip())


def describe_struct(name: str, body: str) -> str:
    members = "".join(f"MEMBER(Raylane{name}, {member}), " for member in member_names(body))
    return f'static Layout layout_{name} = {{"{name}", sizeof(Raylane{name}), (const Member[]){{{members}{{0}}}}}};'


def layout_of(kind: str, structs: dict[str, str]) -> str:
    name = kind.removeprefix("Raylane").removesuffix(" *")
    return f"&layout_{name}" if name in structs else "NULL"


def describe_parameter(text: str, place: int, structs: dict[str, str]) -> tuple[str, str]:
    """Its row in the function's table, and the expression that passes it."""
    kind = re.sub(r"\bconst\b\s*", "", re.sub(r"\w+(\[.*\])?$", lambda name: "*" if name[1] else "", text)).strip()
    layout = layout_of(kind, structs)
    role = ROLES.get(kind, "ROLE_POINTER" if "*" in kind or layout != "NULL" else "ROLE_INTEGER")
    value = f"call->values[{place}]." + {"ROLE_REAL": "real", "ROLE_INTEGER": "integer"}.get(role, "pointer")
    if role == "ROLE_POINTER" and "*" not in kind:
        value = f"*({kind} *){value}"
    largest = f"LARGEST({kind})" if role == "ROLE_INTEGER" else "0"
    name = re.findall(r"\w+", text.split("[")[0])[-1]
    return f'{{"{name}", {role}, {int("const" in text)}, {layout}, {largest}}}', value


def describe_function(result: str, name: str, parameters: str, structs: dict[str, str]) -> str:
    texts = [] if parameters == "void" else [text.strip() for text in parameters.split(",")]
    described = [describe_parameter(text, place, structs) for place, text in enumerate(texts)]
    call = f"raylane_{name}({', '.join(value for _, value in described)})"
    layout = layout_of(result, structs)
    if layout != "NULL":
        outcome, body = "OUTCOME_RECORD", f"*({result} *)call->result.pointer = {call};"
    elif result == "RaylaneStatus" and name.startswith("add_") and "RaylaneScene" in texts[0]:
        # The id is read while the scene is still locked.
        outcome = "OUTCOME_INTEGER"
        body = f"call->status = {call}; call->result.integer = raylane_object_count(call->values[0].pointer) - 1;"
    else:
        outcome, target = {
            "void": ("OUTCOME_NONE", ""),
            "RaylaneStatus": ("OUTCOME_NONE", "call->status ="),
            "const char *": ("OUTCOME_TEXT", "call->result.text ="),
            "float": ("OUTCOME_REAL", "call->result.real ="),
        }.get(result, ("OUTCOME_INTEGER", "call->result.integer ="))
        body = f"{target} {call};"
    rows = "".join(f"{row}, " for row, _ in described)
    return (
        f"static void invoke_{name}(Call *call) {{ {body} }}\n"
        f'static Function function_{name} = {{"{name}", invoke_{name}, (const Parameter[]){{{rows}{{0}}}}, '
        f"{outcome}, {layout}, {int(bool(COMMITS.search(name)))}}};"
    )


def describe_api(headers: list[Path]) -> Iterator[str]:
    text = "\n".join(header.read_text(encoding="utf-8") for header in headers)
    text = " ".join(re.sub(r"/\*.*?\*/|^#[^\n]*", "", text, flags=re.S | re.M).split())
    structs = dict(re.findall(r"typedef struct Raylane(\w+) \{([^{}]*)\}", text))
    structs = {name: body for name, body in structs.items() if name not in LEFT_OUT_STRUCTS}
    functions = re.findall(r"RAYLANE_API ([^;(]*?) ?raylane_(\w+)\(([^;]*)\);", text)
    functions = [function for function in functions if not LEFT_OUT.search(function[1])]
    constants = re.findall(r"[{,] RAYLANE_(\w+)", " ".join(re.findall(r"enum[^{};]*\{[^}]*\}", text)))

    yield '#include "native.h"'
    yield from (f"#include <raylane/{header.name}>" for header in headers)
    yield from (describe_struct(name, body) for name, body in structs.items())
    yield from (describe_function(result, name, parameters, structs) for result, name, parameters in functions)
    yield "Layout *const api_layouts[] = {" + "".join(f"&layout_{name}, " for name in structs) + "NULL};"
    yield "Function *const api_functions[] = {" + "".join(f"&function_{f[1]}, " for f in functions) + "NULL};"
    yield "const Constant api_constants[] = {" + "".join(f'{{"{c}", RAYLANE_{c}}}, ' for c in constants) + "{0}};"


if __name__ == "__main__":
    Path(sys.argv[1]).write_text("\n".join(describe_api([Path(word) for word in sys.argv[2:]])) + "\n")
