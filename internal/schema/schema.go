// Package schema describes the ruleset format in JSON Schema, so that editors can complete, explain and check it.
//
// Which keys a map has comes from the loader's own lists ([rules.Keys]); keys.go says what each
// means and holds. The schema knows shapes only: names and formulas are for the loader to check.
package schema

import (
	"encoding/json"
	"maps"
	"slices"

	"github.com/steelyard/steelyard/internal/rules"
)

// File is the schema's name beside a ruleset, and Link the comment that points an editor to it.
const (
	File = "steelyard.schema.json"
	Link = "# yaml-language-server: $schema=./" + File + "\n"
)

// A shape is a schema. Each allows null, which deletes what is inherited.
type shape map[string]any

// JSON returns the schema. It is draft 7, which editors support best.
func JSON() []byte {
	definitions := map[string]shape{}
	for kind, keys := range rules.Keys() {
		properties := map[string]shape{}
		for _, key := range keys {
			properties[key] = describe(kind, key)
		}
		definitions[kind] = shape{"type": []string{"object", "null"}, "properties": properties, "additionalProperties": false}
		if short, ok := shortForms[kind]; ok {
			definitions[kind] = either(definitions[kind], short)
		}
	}
	root := definitions["ruleset"].with(shape{
		"$schema": "http://json-schema.org/draft-07/schema#", "title": "Steelyard ruleset",
		"type": "object", "required": []string{"format"}, "definitions": definitions,
	})
	delete(definitions, "ruleset")
	text, _ := json.MarshalIndent(root, "", "  ") // maps, lists and strings always encode
	return append(text, '\n')
}

// describe returns a key's shape in one kind of map, or else the one that several kinds share.
func describe(kind, key string) shape {
	meaning, ok := meanings[kind][key]
	if !ok {
		meaning = meanings[shared][key]
	}
	if _, isRef := meaning.holds["$ref"]; isRef {
		meaning.holds = shape{"allOf": []shape{meaning.holds}} // draft 7 ignores what stands beside a $ref
	}
	return meaning.holds.with(shape{"description": meaning.text})
}

func (s shape) with(more shape) shape {
	all := shape{}
	maps.Copy(all, s)
	maps.Copy(all, more)
	return all
}

var (
	scalar   = shape{"type": []string{"string", "number", "boolean", "null"}}
	formulas = mapOf(scalar)
	stats    = mapOf(either(scalar, formulas))
	names    = listOf(scalar)
	flag     = shape{"anyOf": []shape{{"type": []string{"boolean", "null"}}, {"enum": []any{"yes", "no", "on", "off", 1, 0}}, cell}}
	cell     = shape{"type": "string", "pattern": `^row\.`}
)

func ref(kind string) shape { return shape{"$ref": "#/definitions/" + kind} }

func mapOf(value shape) shape {
	return shape{"type": []string{"object", "null"}, "additionalProperties": value}
}

// listOf also allows one item without its list, as the loader does.
func listOf(item shape) shape {
	return shape{"anyOf": []shape{{"type": "array", "items": item}, item}}
}

// either joins shapes of different types. Unlike anyOf, that lets an editor say which key is wrong.
func either(a, b shape) shape {
	types := slices.Concat(a["type"].([]string), b["type"].([]string))
	return a.with(b).with(shape{"type": slices.Compact(slices.Sorted(slices.Values(types)))})
}

// namesOr is one name, a list of items, or a map from names to values.
func namesOr(item, value shape) shape {
	return either(either(scalar, mapOf(value)), shape{"type": []string{"array"}, "items": item})
}

func choice(words ...any) shape {
	return shape{"anyOf": []shape{{"enum": words}, {"type": "null"}, cell}}
}
