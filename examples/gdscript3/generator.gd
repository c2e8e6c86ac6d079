# A generator for pcgkit, on Godot 3. Put your own in PARAMS and generate(), and leave the rest.
extends SceneTree

# A parameter may also have the type "bool", or "choice" with a list of "values".
const PARAMS = [
	{"name": "fill", "type": "float", "min": 0, "max": 1, "default": 0.45},
	{"name": "steps", "type": "int", "min": 0, "max": 6, "default": 2},
	{"name": "size", "type": "int", "min": 4, "max": 200, "default": 24, "fixed": true},
]


# A cave as rows of "#" for solid and "." for open. All chance must come from rng.
func generate(rng: RandomNumberGenerator, params: Dictionary) -> Array:
	# Godot reads every number in JSON as a float.
	var size := int(params.size)
	var solid := []
	for _tile in size * size:
		solid.append(int(rng.randf() < params.fill))
	for _step in int(params.steps):
		solid = smoothed(solid, size)
	var rows := []
	for y in size:
		var row := ""
		for x in size:
			row += "#" if solid[y * size + x] else "."
		rows.append(row)
	return rows


# A tile joins the majority of the nine around it. The edges wrap.
func smoothed(solid: Array, size: int) -> Array:
	var next := []
	for y in size:
		for x in size:
			var count := 0
			for row in [y + size - 1, y, y + 1]:
				for column in [x + size - 1, x, x + 1]:
					count += solid[(row % size) * size + column % size]
			next.append(int(count >= 5))
	return next


# Godot 3.2 cannot read its own stdin, but a shell that it starts can.
func read_line() -> String:
	var output := []
	var status := OS.execute("sh", ["-ac", "read -r line && printenv line"], true, output)
	return output[0] if status == 0 else ""


func _init() -> void:
	# Godot goes on after an error in a script. This makes it exit, so that pcgkit shows the error.
	quit(1)
	print(to_json({"pcgkit": 1, "name": "caves in GDScript", "params": PARAMS}))
	var line := read_line()
	while line != "":
		var request: Dictionary = parse_json(line)
		var rng := RandomNumberGenerator.new()
		rng.seed = int(request.seed)
		var rows = generate(rng, request.params)
		if not rows:
			return
		print(to_json({"id": int(request.id), "rows": rows}))
		line = read_line()
	quit(0)
