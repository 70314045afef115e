package steelyard

import (
	"io/fs"
	"maps"
	"math"
	"math/rand/v2"
	"path"
	"path/filepath"
	"slices"

	"github.com/steelyard/steelyard/internal/dist"
	"github.com/steelyard/steelyard/internal/rules"
	"github.com/steelyard/steelyard/internal/textfile"
)

// A Ruleset is a game's rules under one choice of params. It never changes, and is safe for concurrent use.
type Ruleset struct {
	rules  *rules.Ruleset
	direct bool
}

// Load reads a built-in ruleset by name, a file, or a folder with a steelyard.yaml.
// It reports all that is wrong at once, as an [*Error].
func Load(name string) (*Ruleset, error) { return loaded(rules.Load(name, rules.Options{})) }

// LoadFS is [Load] for a file or folder of fsys, such as an [embed.FS].
// The ruleset's tables, and whatever it extends that is not built in, come from fsys too.
func LoadFS(fsys fs.FS, name string) (*Ruleset, error) {
	if ready, ok := fsys.(rules.Preloaded); ok {
		return &Ruleset{ready.Ruleset, ready.Direct}, nil
	}
	read := func(file string) ([]byte, error) { return textfile.ReadFS(fsys, path.Clean(filepath.ToSlash(file))) }
	if info, err := fs.Stat(fsys, path.Clean(name)); err == nil && info.IsDir() {
		name = rules.InFolder(name, read)
	}
	return loaded(rules.Load(name, rules.Options{Read: read}))
}

func loaded(r *rules.Ruleset, err error) (*Ruleset, error) {
	if err != nil {
		return nil, exported(err)
	}
	return &Ruleset{rules: r}, nil
}

// A Setup is a choice of params: modes, applied from first to last, and then single values.
type Setup struct {
	Modes []string           `json:"modes,omitempty"`
	Set   map[string]float64 `json:"set,omitempty"`
}

// With returns the ruleset with a setup applied over its current params. It is cheap: nothing is read again.
func (r *Ruleset) With(setup Setup) (*Ruleset, error) {
	var settings []rules.Setting
	for _, name := range slices.Sorted(maps.Keys(setup.Set)) {
		if !finite(setup.Set[name]) {
			return nil, errorf("param %s must be a finite number", name)
		}
		settings = append(settings, rules.Setting{Name: name, Value: setup.Set[name]})
	}
	return loaded(r.rules.With(setup.Modes, settings))
}

// Name returns the ruleset's name.
func (r *Ruleset) Name() string { return r.rules.Name }

// Params returns the current value of each param.
func (r *Ruleset) Params() map[string]float64 { return maps.Clone(r.rules.Globals.Params) }

// Creatures returns the names that [Ruleset.Spawn] takes, in the order they are defined.
func (r *Ruleset) Creatures() []string { return slices.Clone(r.rules.Creatures.Names()) }

// KindName returns the name of a value under the ruleset's kinds, for a stat such as school that holds one.
// Keep the name rather than the number, which changes with the ruleset.
func (r *Ruleset) KindName(value float64) (name string, ok bool) {
	return r.rules.Globals.Symbols.Name(value)
}

func finite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }

// draw takes the one number that a call is allowed.
func draw(random rand.Source) uint64 {
	if random == nil {
		return rand.Uint64()
	}
	return random.Uint64()
}

func stream(random rand.Source) dist.Rand { return dist.Rand(draw(random)) }
