package rules

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/textfile"
	"github.com/steelyard/steelyard/internal/yamltree"
	"github.com/steelyard/steelyard/rulesets"
)

// Options say where a ruleset's files come from. The zero value reads them from disk.
type Options struct {
	// Read returns a file that is not built in. Paths are joined to the one given to Load.
	Read func(path string) ([]byte, error)
	// Encoding is that of files which are neither UTF-8 nor marked with a BOM.
	Encoding string

	whole bool // no definition waits to be read
}

// A loader holds what is needed only while one ruleset is read.
type loader struct {
	*Ruleset
	options  Options
	builtins func(path string) ([]byte, error)
	errs     diag.List

	stats        formula.Names // of every creature, resources included
	resources    formula.Names
	tags, rolled formula.Names // of every action: its tags, and its names under once and let
	implicit     []implicitStat
	chances      formula.Names            // stats that look like chances; nil until needed
	abstract     map[string]formula.Names // by section, to explain why they cannot be named

	extensions []*yamltree.Node // the files read so far, each of which extends the next

	deferred  *deferred
	row       *row // what row.x means in the definition being read, if anything
	parsed    map[*yamltree.Node]*formula.Expr
	checks    map[string]rootChecks
	inherited int
	later     []func() // checks that need every name to be known
}

// Load reads a built-in ruleset by name, or a file, or a folder with a steelyard.yaml, or a game's project.
func Load(name string, options Options) (*Ruleset, error) {
	if options.Read == nil {
		options.Read = textfile.Read
		if info, err := os.Stat(name); err == nil && info.IsDir() && !isBuiltin(name) {
			name = InFolder(name, options.Read)
		}
	}
	return load(name, options, func(path string) ([]byte, error) { return textfile.ReadFS(rulesets.FS(), filepath.ToSlash(path)) })
}

func load(name string, options Options, builtins func(path string) ([]byte, error)) (*Ruleset, error) {
	l := &loader{
		Ruleset: &Ruleset{Memo: &sync.Map{}, loadedAs: name, encoding: options.Encoding, Globals: &formula.Globals{
			Params: map[string]float64{}, Symbols: &formula.Symbols{},
			Functions: map[string]*formula.Function{}, Tables: map[string]*formula.Table{},
		}},
		deferred: &deferred{}, options: options, builtins: builtins, stats: formula.Names{}, resources: formula.Names{}, tags: formula.Names{}, rolled: formula.Names{},
		abstract: map[string]formula.Names{}, parsed: map[*yamltree.Node]*formula.Expr{}, checks: map[string]rootChecks{},
	}
	if l.Tree = l.readTree(name, diag.Span{}); l.Tree != nil {
		l.readSections(l.Tree)
	}
	if err := l.errs.Err(); err != nil {
		return nil, err
	}
	return l.release(), nil
}

func isBuiltin(name string) bool { return slices.Contains(rulesets.Names(), name) }

func defaultName(file string) string {
	if filepath.Base(file) == rulesets.Main && filepath.Dir(file) != "." {
		return filepath.Base(filepath.Dir(file))
	}
	return strings.TrimSuffix(filepath.Base(file), filepath.Ext(file))
}

// readFile reads a file named at a place in another, or by the user if there is no place.
func (l *loader) readFile(name string, at diag.Span) (*File, error) {
	file := l.locate(name, at)
	return file, l.fill(file, at)
}

func (l *loader) locate(name string, at diag.Span) *File {
	if from := l.FileOf(at); from != nil && !filepath.IsAbs(name) {
		return &File{Path: filepath.Join(filepath.Dir(from.Path), strings.ReplaceAll(name, "\\", "/")), Builtin: from.Builtin}
	}
	return &File{Path: name}
}

func (l *loader) fill(file *File, at diag.Span) (err error) {
	shown := file.Path
	if file.Builtin {
		shown = "builtin:" + filepath.ToSlash(file.Path)
		file.Data, err = l.builtins(file.Path)
	} else {
		file.Data, err = l.options.Read(file.Path)
	}
	if err != nil {
		return at.Errorf("%v", err)
	}
	if file.Source, err = textfile.Decode(shown, file.Data, l.options.Encoding); err == nil {
		l.Files = append(l.Files, file)
	}
	return err
}

// readOwnTree reads one ruleset's YAML, or what a project is translated into.
func (l *loader) readOwnTree(name string, at diag.Span) *yamltree.Node {
	if !isBuiltin(name) {
		if tree, isProject := l.readProject(l.locate(name, at), at); isProject {
			return tree
		}
	}
	var err error
	file := &File{Path: path.Join(name, rulesets.Main), Builtin: true}
	if isBuiltin(name) {
		err = l.fill(file, at)
	} else if file, err = l.readFile(name, at); file.Data == nil && !strings.ContainsAny(name, "./\\") {
		err = at.Errorf("no file or built-in ruleset %q%s", name, diag.Choices(name, rulesets.Names()))
	}
	if err != nil {
		l.errs.Add(err)
		return nil
	}
	earlier := l.Files[:len(l.Files)-1]
	if len(l.extensions) > MaxInheritance || slices.ContainsFunc(earlier, func(f *File) bool { return f.Source.Name == file.Source.Name }) {
		l.errorf(at, "extends goes round in a circle, or further than the limit of %d files", MaxInheritance)
		return nil
	}
	tree, err := yamltree.Parse(file.Source)
	l.errs.Add(err)
	return tree
}

// readTree reads a ruleset over whatever it extends. It returns nil if there is no going on.
func (l *loader) readTree(name string, at diag.Span) *yamltree.Node {
	tree := l.readOwnTree(name, at)
	if !l.isMap(tree, "a ruleset") || !l.checkFormat(tree) {
		return nil
	}
	extends := tree.Get("extends")
	if extends == nil {
		return tree
	}
	l.extensions = append(l.extensions, tree)
	if parent := l.text(extends); parent != "" {
		if base := l.readTree(parent, extends.Span); base != nil {
			respell(base, tree)
			l.checkDeletions(base, tree)
			if !l.inProject(base.Span) { // an extension goes by the game's title
				base = base.Without("name")
			}
			return yamltree.Merge(base.Without("doc"), tree, mergeSection)
		}
	}
	return nil
}

func (l *loader) checkFormat(tree *yamltree.Node) bool {
	format := tree.Get("format")
	switch {
	case format == nil:
		l.errorf(tree.Span, "a ruleset needs the line format: %d", Format)
	case format.Kind != yamltree.Invalid && format.Text != strconv.Itoa(Format):
		l.errorf(format.Span, "this Steelyard reads format: %d; a later format needs a later Steelyard", Format)
		return false
	}
	return true
}

// readSections reads each section after those that it names.
func (l *loader) readSections(tree *yamltree.Node) {
	l.checkKeys(tree, "a ruleset", rulesetKeys)
	l.Name, l.Doc = cmp.Or(l.text(tree.Get("name")), defaultName(l.Files[0].Path)), l.text(tree.Get("doc"))
	l.MaxRounds = l.whole(tree.Get("max_rounds"), DefaultMaxRounds, 1, MaxRounds)
	l.Ties = l.choice(tree.Get("ties"), TiesLeft, TiesRandom)
	l.Order = l.choice(tree.Get("order"), OrderTurns, OrderDeclared, OrderTimeline)
	l.RoundLength = l.whole(tree.Get("round_length"), DefaultRoundLength, 1, MaxRoundLength)

	l.readParams(tree.Get("params"))
	l.readModes(tree.Get("modes"))
	l.readKinds(tree.Get("kinds"))
	l.readTables(tree.Get("tables"))
	l.readFunctions(tree.Get("functions"))
	l.LeftOut = l.gaps(tree.Get(leftOutKey))

	l.countNumbered(tree)
	l.deferred.reading = true // until all that a definition can name is declared
	l.readStatusesAndActions(tree.Get("statuses"), tree.Get("actions"))
	l.readLadders(tree.Get("ladders"))
	l.readTraits(tree.Get("traits"))
	l.readCreatures(tree.Get("creatures"), tree.Get("bestiary"))
	l.deferred.reading = false
	l.catchUp()

	l.readRests(tree.Get("rests"))
	l.readGroups(tree.Get("groups"))
	l.readRuns(tree.Get("runs"))
	l.readRewards(tree.Get("rewards"))
	l.readGoals(tree.Get("goals"))

	l.errs.Add(l.Globals.CheckFunctions())
	l.runChecks()
}

// runChecks makes those that were put off. One may have more of a project read, which brings checks of its own.
func (l *loader) runChecks() {
	for i := 0; i < len(l.later) && !l.hopeless(); i++ {
		l.later[i]()
	}
	l.later = nil
}
