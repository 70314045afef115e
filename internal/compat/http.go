package main

import (
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strings"
)

// object is a JSON object.
type object = map[string]any

// at follows keys down through objects, and returns nil where there is none.
func at(value any, keys ...string) object {
	found, _ := value.(object)
	for _, key := range keys {
		found, _ = found[key].(object)
	}
	return found
}

// list returns a JSON list's items, or a single value as one item.
func list(value any) []any {
	if items, ok := value.([]any); ok || value == nil {
		return items
	}
	return []any{value}
}

func httpSurface(t *tree) (surface, error) {
	data, err := t.steelyard(t.root, "serve", "--openapi", "--json")
	if err != nil {
		return surface{}, err
	}
	return openAPISurface(data)
}

// An openAPI describes a document. It follows references, since a client sees shapes and not their names.
type openAPI struct {
	surface
	schemas object
}

func openAPISurface(data []byte) (surface, error) {
	var document any
	err := json.Unmarshal(data, &document)
	api := openAPI{newSurface(), at(document, "components", "schemas")}
	for route, methods := range at(document, "paths") {
		for method, operation := range at(methods) {
			api.operation(api.offer("", strings.ToUpper(method)+" "+route), at(operation))
		}
	}
	return api.surface, err
}

func (api openAPI) operation(place string, operation object) {
	api.offer(place, fmt.Sprint("id ", operation["operationId"]))
	for _, parameter := range list(operation["parameters"]) {
		name := fmt.Sprint(at(parameter)["in"], " ", at(parameter)["name"])
		if at(parameter)["required"] == true {
			api.demand(place, "needs "+name)
		}
		api.schema(api.offer(place, name), at(parameter, "schema"), true, nil)
	}
	if at(operation, "requestBody")["required"] == true {
		api.demand(place, "needs a body")
	}
	for kind, content := range at(operation, "requestBody", "content") {
		api.schema(api.offer(place, "request "+kind), at(content, "schema"), true, nil)
	}
	for status, response := range at(operation, "responses") {
		for kind, content := range at(response, "content") {
			api.schema(api.offer(place, "response "+status+" "+kind), at(content, "schema"), false, nil)
		}
	}
}

var limitKeys = []string{"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "minLength", "maxLength", "minItems", "maxItems", "pattern"}

// schema describes a value that the client sends, or one that it gets. within has the references being followed.
func (api openAPI) schema(place string, schema object, sent bool, within []string) {
	if ref, ok := schema["$ref"].(string); ok {
		if !slices.Contains(within, ref) {
			api.schema(place, at(api.schemas, path.Base(ref)), sent, append(within, ref))
		}
		return
	}
	if sent {
		api.accepted(place, schema)
	} else {
		api.returned(place, schema)
	}
	for _, value := range slices.Concat(list(schema["enum"]), list(schema["const"])) {
		api.offer(place, fmt.Sprint("= ", value))
	}
	for name, property := range at(schema, "properties") {
		api.schema(api.offer(place, "."+name), at(property), sent, within)
	}
	for key, fact := range map[string]string{"items": "[]", "additionalProperties": "[key]"} {
		if inner := at(schema, key); inner != nil {
			api.schema(api.offer(place, fact), inner, sent, within)
		}
	}
	for _, option := range slices.Concat(list(schema["oneOf"]), list(schema["anyOf"]), list(schema["allOf"])) {
		if title, ok := at(option)["title"].(string); ok {
			api.schema(api.offer(place, title), at(option), sent, within)
		} else {
			api.schema(place, at(option), sent, within)
		}
	}
}

func (api openAPI) accepted(place string, schema object) {
	for _, kind := range list(schema["type"]) {
		api.offer(place, fmt.Sprint(kind))
	}
	for _, name := range list(schema["required"]) {
		api.demand(place, fmt.Sprint("needs ", name))
	}
	for _, key := range limitKeys {
		if limit, ok := schema[key]; ok {
			api.demand(place, fmt.Sprint(key, " ", limit))
		}
	}
	if schema["enum"] != nil {
		api.demand(place, "only listed values")
	}
}

func (api openAPI) returned(place string, schema object) {
	for _, kind := range list(schema["type"]) {
		api.demand(place, fmt.Sprint("may be ", kind))
	}
	for _, name := range list(schema["required"]) {
		api.offer(place, fmt.Sprint("always has ", name))
	}
}
