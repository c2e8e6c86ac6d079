# A generator for pcgkit, on Godot 4. Put your own in PARAMS and generate(), and leave the rest.
extends SceneTree

# A parameter may also have the type "bool", or "choice" with a list of "values".
const PARAMS = [
	{"name": "fill", "type": "float", "min": 0, "max": 1, "default": 0.45},
	{"name": "steps", "type": "int", "min": 0, "max": 6, "default": 2},
	{"name": "size", "type": "int", "min": 4, "max": 200, "default": 24, "fixed": true},
]

# What has been read from stdin and not yet used.
var unread := ""


# A cave as rows of "#" for solid and "." for open. All chance must come from rng.
func generate(rng: RandomNumberGenerator, params: Dictionary) -> Array:
	# Godot reads every number in JSON as a float.
	var size := int(params["size"])
	var solid := []
	for _tile in size * size:
		solid.append(int(rng.randf() < params["fill"]))
	for _step in int(params["steps"]):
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


# The next request, or an empty one at the end of the input. A read may give only part of a line.
func read_request() -> Dictionary:
	# From 4.4 on, a read takes the size of its buffer. Before, it takes no argument.
	var arguments := [65536] if Engine.get_version_info()["hex"] >= 0x040400 else []
	var json := JSON.new()
	while json.parse(unread.get_slice("\n", 0)) != OK:
		var piece: String = OS.callv("read_string_from_stdin", arguments)
		if piece == "":
			return {}
		unread = (unread + piece).lstrip("\n")
	unread = unread.trim_prefix(unread.get_slice("\n", 0)).lstrip("\n")
	return json.data


func _initialize() -> void:
	# Godot goes on after an error in a script. This makes it exit, so that pcgkit shows the error.
	quit(1)
	if not ProjectSettings.get_setting_with_override("application/run/flush_stdout_on_print"):
		printerr("Turn on application/run/flush_stdout_on_print in the project's settings.")
		return
	print(JSON.stringify({"pcgkit": 1, "name": "caves in GDScript", "params": PARAMS}))
	var request := read_request()
	while not request.is_empty():
		var rng := RandomNumberGenerator.new()
		rng.seed = int(request["seed"])
		var rows := generate(rng, request["params"])
		if rows.is_empty():
			return
		print(JSON.stringify({"id": int(request["id"]), "rows": rows}))
		request = read_request()
	quit(0)
