package app

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/rules"
	"github.com/steelyard/steelyard/internal/scaffold"
	"github.com/steelyard/steelyard/internal/schema"
	"github.com/steelyard/steelyard/internal/textfile"
	"github.com/steelyard/steelyard/rulesets"
)

// An InitResult says what [Init] or [InitFrom] wrote.
type InitResult struct {
	Ruleset string      `json:"ruleset"`
	Folder  string      `json:"folder"`
	Files   []string    `json:"files" doc:"Their paths, the ruleset's own file first."`
	Schema  string      `json:"schema" doc:"The path of the JSON Schema, which editors check the ruleset by."`
	From    *InitSource `json:"from,omitempty" doc:"The game's own data, if the ruleset was drafted from that."`
}

// An InitSource is what was made of a game's own data.
type InitSource struct {
	Path      string             `json:"path"`
	Kind      string             `json:"kind" doc:"Such as sheet, world or project."`
	Creatures int                `json:"creatures" doc:"How many the ruleset can read."`
	Guesses   []scaffold.Guess   `json:"guesses"`
	Unused    []scaffold.Unused  `json:"unused" doc:"The columns that the ruleset does not read."`
	Skipped   []scaffold.Skipped `json:"skipped" doc:"The records that it can make no creature of."`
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
	files := []scaffold.File{{}}
	for _, entry := range entries {
		file := scaffold.File{Name: entry.Name()}
		if file.Data, err = fs.ReadFile(rulesets.FS(), path.Join(name, file.Name)); err != nil {
			return nil, err
		}
		if file.Name == rulesets.Main {
			files[0] = file
		} else {
			files = append(files, file)
		}
	}
	return writeRuleset(name, folder, files)
}

// InitFrom drafts a ruleset for a game's own data, and writes it as [Init] does: beside the data or in a project's folder, unless a folder is given.
func InitFrom(data string, o scaffold.Options) (*InitResult, error) {
	if folder := rules.ProjectHome(data); folder != "" {
		o.Folder = cmp.Or(o.Folder, folder)
	}
	o.Folder = cmp.Or(o.Folder, folderBeside(data))
	draft, err := scaffold.From(data, o)
	if err != nil {
		return nil, err
	}
	result, err := writeRuleset(draft.Name, o.Folder, draft.Files)
	if err != nil {
		return nil, err
	}
	result.From = &InitSource{
		data, draft.Kind, draft.Creatures,
		append([]scaffold.Guess{}, draft.Guesses...), append([]scaffold.Unused{}, draft.Unused...), append([]scaffold.Skipped{}, draft.Skipped...),
	}
	return result, nil
}

// folderBeside returns the folder that holds a file or a folder. For . it is the current one.
func folderBeside(path string) string { return filepath.Dir(filepath.Clean(path)) }

// writeRuleset writes a ruleset's files, of which its own is the first, and the schema.
func writeRuleset(name, folder string, files []scaffold.File) (*InitResult, error) {
	files[0].Data = append([]byte(schema.Link), files[0].Data...)
	files = append(files, scaffold.File{Name: schema.File, Data: schema.JSON()})
	var paths, inTheWay []string
	for i, file := range files {
		paths = append(paths, filepath.Join(folder, file.Name))
		if _, err := os.Lstat(paths[i]); err == nil {
			inTheWay = append(inTheWay, paths[i])
		}
	}
	if len(inTheWay) > 0 {
		return nil, fmt.Errorf("nothing was written, since that would overwrite %s: choose another folder with --dir", strings.Join(inTheWay, ", "))
	}
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return nil, err
	}
	for i, file := range files {
		if err := textfile.Create(paths[i], file.Data); err != nil {
			for _, written := range paths[:i] {
				err = errors.Join(err, os.Remove(written))
			}
			return nil, err
		}
	}
	last := len(paths) - 1
	return &InitResult{Ruleset: name, Folder: folder, Files: paths[:last], Schema: paths[last]}, nil
}
