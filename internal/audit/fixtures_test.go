package audit

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/steelyard/steelyard/internal/bestiary"
	"github.com/steelyard/steelyard/internal/rules"
	"github.com/steelyard/steelyard/internal/testenv"
)

func must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

// shared returns the path of real data, or skips the test.
func shared(t testing.TB, path string) string { return testenv.Data(t, path) }

func folder(t testing.TB, files map[string]string) string {
	dir := t.TempDir()
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func read(t testing.TB, r *rules.Ruleset, path string) *bestiary.Bestiary {
	t.Helper()
	return must(bestiary.Read(path, bestiary.OptionsFor(r, "")))(t)
}

func load(t testing.TB, name string) *rules.Ruleset {
	t.Helper()
	return must(rules.Load(name, rules.Options{}))(t)
}

// A mob is a record in CircleMUD's layout.
type mob struct {
	id, exp, gold int
	stats         string // level, THAC0, AC, hit points and damage
	flags         string // action and affect
	keys          string
}

func (m mob) String() string {
	kind, keys := "S", ""
	if m.keys != "" {
		kind, keys = "E", m.keys+"\nE\n"
	}
	return fmt.Sprintf("#%d\nmob~\nmob %[1]d~\nA mob is here.\n~\n~\n%s 0 %s\n%s\n%d %d\n8 8 0\n%s", m.id, cmp.Or(m.flags, "0 0"), kind, m.stats, m.gold, m.exp, keys)
}

func mobFile(mobs ...mob) string {
	var text strings.Builder
	for _, m := range mobs {
		text.WriteString(m.String())
	}
	return text.String() + "$\n"
}

func worldOf(t testing.TB, r *rules.Ruleset, mobs ...mob) *bestiary.Bestiary {
	return read(t, r, folder(t, map[string]string{"1.mob": mobFile(mobs...)}))
}

func byID(report *Report) map[string]*Creature {
	creatures := map[string]*Creature{}
	for _, c := range report.Creatures {
		creatures[c.Record.ID] = c
	}
	return creatures
}
