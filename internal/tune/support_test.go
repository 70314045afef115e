package tune

import (
	"io/fs"
	"testing"

	"github.com/steelyard/steelyard/internal/balance"
	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/odds"
	"github.com/steelyard/steelyard/internal/rules"
	"github.com/steelyard/steelyard/rulesets"
)

const mainFile = "game.yaml"

type files map[string]string

func (f files) load(t testing.TB) *rules.Ruleset {
	t.Helper()
	r, err := rules.Load(mainFile, rules.Options{Read: func(path string) ([]byte, error) {
		if text, ok := f[path]; ok {
			return []byte(text), nil
		}
		return nil, fs.ErrNotExist
	}})
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func game(text string) files { return files{mainFile: "format: 1\n" + text} }

// copyOf returns a built-in's files, with its main one as mainFile.
func copyOf(t testing.TB, name string) files {
	t.Helper()
	entries, err := fs.ReadDir(rulesets.FS(), name)
	if err != nil {
		t.Fatal(err)
	}
	f := files{}
	for _, entry := range entries {
		data, err := fs.ReadFile(rulesets.FS(), name+"/"+entry.Name())
		if err != nil {
			t.Fatal(err)
		}
		f[entry.Name()] = string(data)
	}
	f[mainFile] = f[rulesets.Main]
	return f
}

func (f files) request(t testing.TB, q Request) Request {
	t.Helper()
	q.Rules = f.load(t)
	q.Goals, q.Options.Seed = q.Rules.Goals.All(), odds.DefaultSeed
	return q
}

// tune returns the result, and the files as it would write them.
func (f files) tune(t testing.TB, q Request) (*Result, files) {
	t.Helper()
	result, err := Solve(t.Context(), f.request(t, q))
	if err != nil {
		t.Fatal(err)
	}
	after := files{}
	for path, text := range f {
		after[path] = text
	}
	for _, w := range result.Rewrites {
		after[w.File.Path] = string(w.Data)
	}
	return result, after
}

func vary(names ...string) Request { return Request{Vary: names} }

// missed loads the files afresh, and lists the cases that are not clearly met on a seed of its own.
func (f files) missed(t testing.TB) []string {
	t.Helper()
	r := f.load(t)
	results, err := balance.Check(t.Context(), r, r.Goals.All(), rules.Casting{}, odds.Options{Seed: 77})
	if err != nil {
		t.Fatal(err)
	}
	var names []string
	for _, goal := range results {
		for _, c := range goal.Cases {
			if c.Verdict() != balance.Met {
				names = append(names, c.String())
			}
		}
	}
	return names
}

// column returns the mean of each cell of a column of the table chart.
func (f files) column(t testing.TB, name string) []float64 {
	t.Helper()
	r := f.load(t)
	found, _ := r.Tables.Get("chart")
	values := make([]float64, len(found.Rows))
	for row := range values {
		e, err := found.Cell(row, found.Data.Index(name))
		if err != nil {
			t.Fatal(err)
		}
		d, err := r.Globals.Distribution(e)
		if err != nil {
			t.Fatal(err)
		}
		values[row] = formula.Tidy(d.Mean())
	}
	return values
}
