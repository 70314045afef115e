// Package schema describes the ruleset format in JSON Schema, so that editors can complete, explain and check it.
//
// It follows from the loader's own declarations ([rules.Forms]). The schema knows shapes only:
// names and formulas are for the loader to check.
package schema

import (
	"encoding/json"

	"github.com/steelyard/steelyard/internal/rules"
)

// File is the schema's name beside a ruleset, and Link the comment that points an editor to it.
const (
	File = "steelyard.schema.json"
	Link = "# yaml-language-server: $schema=./" + File + "\n"
)

type shape = rules.Shape

// JSON returns the schema. It is draft 7, which editors support best.
func JSON() []byte {
	definitions := map[string]shape{}
	for kind, form := range rules.Forms() {
		properties := map[string]shape{}
		for _, key := range form.Keys {
			properties[key.Name] = describe(key)
		}
		definitions[kind] = shape{"type": []string{"object", "null"}, "properties": properties, "additionalProperties": false}
		if form.Short != nil {
			definitions[kind] = rules.Either(definitions[kind], form.Short)
		}
	}
	root := definitions["ruleset"].With(shape{
		"$schema": "http://json-schema.org/draft-07/schema#", "title": "Steelyard ruleset",
		"type": "object", "required": []string{"format"}, "definitions": definitions,
	})
	delete(definitions, "ruleset")
	text, _ := json.MarshalIndent(root, "", "  ") // maps, lists and strings always encode
	return append(text, '\n')
}

func describe(key rules.Key) shape {
	holds := key.Holds
	if _, isRef := holds["$ref"]; isRef {
		holds = shape{"allOf": []shape{holds}} // draft 7 ignores what stands beside a $ref
	}
	return holds.With(shape{"description": key.Doc})
}
