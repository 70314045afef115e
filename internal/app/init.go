package app

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/schema"
	"github.com/steelyard/steelyard/internal/textfile"
	"github.com/steelyard/steelyard/rulesets"
)

// An InitResult says what [Init] wrote.
type InitResult struct {
	Ruleset string   `json:"ruleset"`
	Folder  string   `json:"folder"`
	Files   []string `json:"files" doc:"Their paths, the ruleset's own file first."`
	Schema  string   `json:"schema" doc:"The path of the JSON Schema, which editors check the ruleset by."`
}

// Init writes a built-in ruleset, and the schema that editors check it by, into a folder, which it makes
// if need be. It writes all the files or none, and never over one that exists.
func Init(name, folder string) (*InitResult, error) {
	if !slices.Contains(rulesets.Names(), name) {
		return nil, fmt.Errorf("no built-in ruleset %q%s", name, diag.Choices(name, rulesets.Names()))
	}
	entries, err := fs.ReadDir(rulesets.FS(), name)
	if err != nil {
		return nil, err
	}
	result := &InitResult{Ruleset: name, Folder: folder, Files: []string{filepath.Join(folder, rulesets.Main)}}
	for _, entry := range entries {
		if entry.Name() != rulesets.Main {
			result.Files = append(result.Files, filepath.Join(folder, entry.Name()))
		}
	}
	result.Schema = filepath.Join(folder, schema.File)
	files := append(slices.Clone(result.Files), result.Schema)
	inTheWay := slices.DeleteFunc(slices.Clone(files), func(file string) bool {
		_, err := os.Lstat(file)
		return err != nil
	})
	if len(inTheWay) > 0 {
		return nil, fmt.Errorf("nothing was written, since that would overwrite %s: choose another folder with --dir", strings.Join(inTheWay, ", "))
	}
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return nil, err
	}
	for i, file := range files {
		if err := writeInitFile(name, file); err != nil {
			for _, written := range files[:i] {
				err = errors.Join(err, os.Remove(written))
			}
			return nil, err
		}
	}
	return result, nil
}

func writeInitFile(name, file string) error {
	if filepath.Base(file) == schema.File {
		return textfile.Create(file, schema.JSON())
	}
	data, err := fs.ReadFile(rulesets.FS(), path.Join(name, filepath.Base(file)))
	if err != nil {
		return err
	}
	if filepath.Base(file) == rulesets.Main {
		data = append([]byte(schema.Link), data...)
	}
	return textfile.Create(file, data)
}
