// Package rpgmaker translates the database of an RPG Maker MV or MZ project into an ordinary ruleset.
//
// The engine's own rules are the built-in ruleset rpgmaker, which the translation extends. [Find] says
// whether a path is a project, and [Open] reads it (database.go) and returns the ruleset as a tree whose
// numbers keep their places in the JSON files. translate.go is the outline; each part of the database has
// a file of its own. script.go turns JavaScript into formulas without running it, and findings.go has
// what an audit reports.
package rpgmaker

import (
	"bytes"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/project"
	"github.com/steelyard/steelyard/internal/yamltree"
)

// Files is how a project's files are reached.
type Files struct {
	// Read returns a file's bytes.
	Read func(path string) ([]byte, error)
	// Decode returns the text of bytes that Read gave.
	Decode func(path string, data []byte) (*diag.Source, error)
	// Keep hears of each file that the ruleset draws on, the project's main one first.
	Keep func(path string, data []byte, source *diag.Source)
}

const (
	systemFile  = "System.json"
	pluginsFile = "js/plugins.js"
)

// Find returns the data folder of the project at path, or "" if there is none. The path may be the project's
// folder, its www or its data, or the file that the editor opens. A project of an older RPG Maker is an error.
func Find(path string, read func(path string) ([]byte, error)) (string, error) {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".yaml", ".yml":
		return "", nil
	case ".rpgproject", ".rmmzproject", ".rvproj2", ".rvproj", ".rxproj":
		path = filepath.Dir(path)
	}
	if filepath.Base(path) == systemFile {
		return filepath.Dir(path), nil
	}
	exists := func(parts ...string) bool {
		_, err := read(filepath.Join(path, filepath.Join(parts...)))
		return err == nil
	}
	for _, data := range []string{"data", "www/data", "."} {
		if exists(data, systemFile) || exists(data, "Troops.json") && exists(data, "Actors.json") {
			return filepath.Join(path, data), nil
		}
	}
	settings, _ := read(filepath.Join(path, "Game.ini")) // all that shows of a packed game
	for _, old := range olderMakers {
		if slices.ContainsFunc(old.files, func(file string) bool { return exists(file) }) || bytes.Contains(settings, []byte(old.library)) {
			return "", fmt.Errorf("%s is an RPG Maker %s project, whose database is not JSON: Steelyard opens only RPG Maker MV and MZ projects", path, old.name)
		}
	}
	return "", nil
}

var olderMakers = []struct {
	name, library string
	files         []string
}{
	{"VX Ace", "RGSS3", rubyFiles("rvdata2", "Game.rvproj2", "Game.rgss3a")},
	{"VX", "RGSS2", rubyFiles("rvdata", "Game.rvproj", "Game.rgss2a")},
	{"XP", "RGSS1", rubyFiles("rxdata", "Game.rxproj", "Game.rgssad")},
	{"2000 or 2003", "RPG_RT", []string{"RPG_RT.ldb"}},
}

func rubyFiles(extension string, others ...string) []string {
	for _, name := range []string{"Actors", "Enemies", "System"} {
		others = append(others, "Data/"+name+"."+extension, name+"."+extension)
	}
	return others
}

// Open translates the project whose data folder [Find] gave. extensions are the rulesets that will be laid
// over it, the outermost first: what they supply is no longer left out, and actors play with it.
func Open(folder string, files Files, extensions []*yamltree.Node) (*yamltree.Node, *project.Project, error) {
	db, err := readDatabase(folder, files)
	if err != nil {
		return nil, nil, err
	}
	t := newTranslator(db, extensions)
	tree := t.ruleset()
	about := &project.Project{
		Maker: "RPG Maker MV", Folder: folder, Party: "party", Encounters: t.encounters, Areas: t.areas, Findings: t.findings,
		Earnings: []string{"exp", "gold"}, Allowed: allowed, Advice: advice,
		BeforeWriting: "Close RPG Maker first: it keeps its own copy of the database, and saving there would undo this. If it is open, close it without saving.",
	}
	if db.mz {
		about.Maker = "RPG Maker MZ"
	}
	return tree, about, nil
}

const advice = `# To use any of these, take the # off the start of its lines.
#
# Another party, with other gear and three of item 1:
# groups:
#   party:
#     members: [actor1+weapon2, actor2]
#     resources: {item1: 3}
#
# An actor's own tactics. It uses the first skill that it can:
# creatures:
#   actor1:
#     actions: [skill8, skill1]
#
# A damage formula in place of one that needs a plugin. self is a, and target is b:
# actions:
#   skill8:
#     let:
#       formula: self.mat * 2 - target.mdf
`

// allowed returns values that are safe in the editor's fields, and within MV's limits on params.
func allowed(stat string, inGear bool) (least, most, step float64) {
	switch i := slices.Index(params[:], stat); {
	case i >= 0 && inGear:
		most = [8]float64{5000, 5000, 500, 500, 500, 500, 500, 500}[i]
		return -most, most, 1
	case i == mmp:
		return 0, 9999, 1
	case i == 0:
		return 1, 999_999, 1
	case i > 0:
		return 1, 999, 1
	case stat == "exp" || stat == "gold":
		return 0, 9_999_999, 1
	case slices.Contains(exParams, stat):
		return -10, 10, 0.01
	case stat == "attack_speed" || stat == "attack_times":
		return -9, 9, 1
	}
	return 0, 10, 0.01
}

// laterCore matches the heading of MV 1.5.1 and later. The earliest have no version there.
var laterCore = regexp.MustCompile(`rpg_core\.js v1\.(5\.[1-9]|[6-9])`)

// readEngine tells MV from MZ, and reads which plugins are on.
func (r *reader) readEngine(db *database) {
	beside := func(name string) (string, []byte, bool) {
		path := filepath.Join(r.folder, "..", name)
		data, err := r.Read(path)
		if err == nil && name != pluginsFile {
			r.Keep(path, data, diag.NewSource(path, "")) // only for loading again
		}
		return path, data, err == nil
	}
	db.mz = db.system.BattleSystem != nil || db.system.Advanced != nil
	for _, name := range []string{"game.rmmzproject", "js/rmmz_core.js"} {
		if !db.mz {
			_, _, db.mz = beside(name)
		}
	}
	if !db.mz {
		_, core, found := beside("js/rpg_core.js")
		db.forcingHoldsCounters = !found || laterCore.Match(core[:min(len(core), 400)])
	}
	path, data, found := beside(pluginsFile)
	if !found {
		return
	}
	source, err := r.Decode(path, data)
	if r.errs.Add(err); err != nil {
		return
	}
	r.Keep(path, data, source)
	db.plugins, err = pluginsOn(source)
	r.errs.Add(err)
}
