"""Usage: add_params.py LANGUAGE. Edits what `pcgkit init` wrote in the current folder, as a user would.

The generator gains the bool `rocky` and the choice `biome`, and has solid tiles only if they are true and "forêt".
"""

import json
import sys
from pathlib import Path

PARAMS = [
    {"name": "rocky", "type": "bool"},
    {"name": "biome", "type": "choice", "values": ['a "dry", {flat} plain', "forêt", 4]},
]
DECLARATIONS = [json.dumps(param, ensure_ascii=False) for param in PARAMS]
AS_OBJECTS = "".join(f"{text}," for text in DECLARATIONS)
AS_STRINGS = "".join(f"{json.dumps(text, ensure_ascii=False)}," for text in DECLARATIONS)
GDSCRIPT = {
    "const PARAMS = [": f"const PARAMS = [{AS_OBJECTS}",
    "int(rng.randf() <": 'int(params["rocky"] and str(params["biome"]) == "forêt" and rng.randf() <',
}
FILES = {
    "python": "generator.py",
    "javascript": "generator.mjs",
    "godot3": "generator.gd",
    "godot4": "generator.gd",
    "csharp": "Generator.cs",
    "rust": "generator/src/main.rs",
}
REPLACEMENTS = {
    "python": {
        "PARAMS = [": f"PARAMS = [{AS_OBJECTS}",
        "size: int)": "size: int, rocky: bool, biome: str)",
        "rng.random() < fill": 'rocky and biome == "forêt" and rng.random() < fill',
    },
    "javascript": {
        "PARAMS = [": f"PARAMS = [{AS_OBJECTS}",
        "{ fill, steps, size }": "{ fill, steps, size, rocky, biome }",
        "random() < fill": 'rocky && biome === "forêt" && random() < fill',
    },
    "godot3": GDSCRIPT,
    "godot4": GDSCRIPT,
    "csharp": {
        "Params =\n    {": f"Params = {{{AS_STRINGS}",
        "random.NextDouble()": 'param.Bool("rocky") && param.Choice("biome") == "forêt" && random.NextDouble()',
    },
    "rust": {
        "json!([": f"json!([{AS_OBJECTS}",
        "rng.f64()": 'params["rocky"] == true && params["biome"] == "forêt" && rng.f64()',
    },
}

language = sys.argv[1]
path = Path(FILES[language])
code = path.read_text(encoding="utf-8")
for old, new in REPLACEMENTS[language].items():
    if code.count(old) != 1:
        sys.exit(f"{path} does not have `{old}` exactly once")
    code = code.replace(old, new)
path.write_text(code, encoding="utf-8")
