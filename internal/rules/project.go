package rules

import (
	"os"
	"path/filepath"

	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/rpgmaker"
	"github.com/steelyard/steelyard/internal/textfile"
	"github.com/steelyard/steelyard/internal/yamltree"
	"github.com/steelyard/steelyard/rulesets"
)

// IsProject reports whether a path is a game's project, even one that cannot be opened. read is nil for the disk.
func IsProject(path string, read func(path string) ([]byte, error)) bool {
	if read == nil {
		read = textfile.Read
	}
	folder, err := rpgmaker.Find(path, read)
	return folder != "" || err != nil
}

// LoadProject loads the project at a path on the disk by itself, whatever ruleset lies in its folder.
func LoadProject(path string) (*Ruleset, error) {
	if isBuiltin(path) {
		path = "./" + path
	}
	return Load(path, Options{Read: textfile.Read})
}

// ProjectHome returns the folder in which a ruleset for the project at a path belongs, or "" if there is no project.
func ProjectHome(path string) string {
	data, _ := rpgmaker.Find(path, textfile.Read) // one that cannot be opened has none
	switch info, err := os.Stat(path); {
	case data == "":
		return ""
	case err == nil && info.IsDir() && filepath.Clean(path) != data:
		return filepath.Clean(path)
	}
	return filepath.Join(data, "..")
}

// InFolder returns what to load for a folder: its steelyard.yaml, or failing that the project that it is.
func InFolder(folder string, read func(path string) ([]byte, error)) string {
	main := filepath.Join(folder, rulesets.Main)
	if _, err := read(main); err != nil && IsProject(folder, read) {
		return folder
	}
	return main
}

// Extends reports whether the ruleset is, or extends, the project at a path on the disk.
func (r *Ruleset) Extends(path string) bool {
	if r.Project == nil {
		return false
	}
	folder, _ := rpgmaker.Find(path, textfile.Read) // one that cannot be opened is not this one
	named, err := os.Stat(folder)
	own, ownErr := os.Stat(r.Project.Folder)
	return err == nil && ownErr == nil && os.SameFile(named, own)
}

// inProject reports whether something was translated from a project's files, rather than written by anyone.
func (l *loader) inProject(at diag.Span) bool {
	if l.Project == nil {
		return false
	}
	file := l.FileOf(at)
	return file != nil && file.InProject
}

// readProject returns the ruleset that a game's project is translated into. ok is false if the file is no project.
func (l *loader) readProject(file *File, at diag.Span) (tree *yamltree.Node, ok bool) {
	if file.Builtin {
		return nil, false
	}
	folder, err := rpgmaker.Find(file.Path, l.options.Read)
	if err != nil {
		l.errorf(at, "%v", err)
	}
	if folder == "" {
		return nil, err != nil
	}
	tree, l.Project, err = rpgmaker.Open(folder, rpgmaker.Files{
		Read: l.options.Read,
		Decode: func(path string, data []byte) (*diag.Source, error) {
			return textfile.Decode(path, data, "") // JSON is UTF-8, whatever the user's other files are
		},
		Keep: func(path string, data []byte, source *diag.Source) {
			l.Files = append(l.Files, &File{Path: path, Data: data, Source: source, InProject: true})
		},
	}, l.extensions)
	l.errs.Add(err)
	return tree, true
}
