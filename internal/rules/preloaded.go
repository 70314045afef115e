package rules

import "io/fs"

// Preloaded passes a ruleset that is already loaded to the public steelyard.LoadFS, which
// lets Steelyard's own packages use the public API without that API naming an internal type.
type Preloaded struct {
	Ruleset *Ruleset
	Direct  bool // its fights roll every die, each with one number of their stream, rather than draw from tables
}

// Open makes it an [fs.FS], with no files.
func (Preloaded) Open(string) (fs.File, error) { return nil, fs.ErrNotExist }
