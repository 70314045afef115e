package rules

import (
	"maps"
	"slices"
)

// A Shape is what a key holds, in JSON Schema. Each allows null, which deletes what is inherited.
type Shape map[string]any

// With returns s with more keywords.
func (s Shape) With(more Shape) Shape {
	all := Shape{}
	maps.Copy(all, s)
	maps.Copy(all, more)
	return all
}

var (
	scalar   = Shape{"type": []string{"string", "number", "boolean", "null"}}
	formulas = mapOf(scalar)
	stats    = mapOf(Either(scalar, formulas))
	names    = listOf(scalar)
	flag     = Shape{"anyOf": []Shape{{"type": []string{"boolean", "null"}}, {"enum": []any{"yes", "no", "on", "off", 1, 0}}, cell}}
	cell     = Shape{"type": "string", "pattern": `^row\.`}
)

func ref(kind string) Shape { return Shape{"$ref": "#/definitions/" + kind} }

func mapOf(value Shape) Shape {
	return Shape{"type": []string{"object", "null"}, "additionalProperties": value}
}

// listOf also allows one item without its list, as the loader does.
func listOf(item Shape) Shape {
	return Shape{"anyOf": []Shape{{"type": "array", "items": item}, item}}
}

// Either joins shapes of different types. Unlike anyOf, that lets an editor say which key is wrong.
func Either(a, b Shape) Shape {
	types := slices.Concat(a["type"].([]string), b["type"].([]string))
	return a.With(b).With(Shape{"type": slices.Compact(slices.Sorted(slices.Values(types)))})
}

// namesOr is one name, a list of items, or a map from names to values.
func namesOr(item, value Shape) Shape {
	return Either(Either(scalar, mapOf(value)), arrayOf(item))
}

func choice(words ...any) Shape {
	return Shape{"anyOf": []Shape{{"enum": words}, {"type": "null"}, cell}}
}

func arrayOf(item Shape) Shape { return Shape{"type": []string{"array"}, "items": item} }

func choiceOf(words []string) Shape {
	all := make([]any, len(words))
	for i, word := range words {
		all[i] = word
	}
	return choice(all...)
}
