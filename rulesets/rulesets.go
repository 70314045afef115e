// Package rulesets embeds the built-in rulesets. Each is a folder with a steelyard.yaml and its tables.
package rulesets

import (
	"embed"
	"io/fs"
)

// Main is the name of a ruleset's own file within its folder.
const Main = "steelyard.yaml"

//go:embed */*
var files embed.FS

// FS returns the built-ins' folders.
func FS() fs.FS { return files }

// Names returns the built-ins' names in alphabetical order.
func Names() []string {
	folders, _ := files.ReadDir(".") // the root of an embedded tree always reads
	names := make([]string, len(folders))
	for i, folder := range folders {
		names[i] = folder.Name()
	}
	return names
}
