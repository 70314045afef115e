package bestiary

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/steelyard/steelyard/internal/rules"
	"github.com/steelyard/steelyard/internal/testenv"
)

func dataPath(t testing.TB, path string) string { return testenv.Data(t, path) }

func TestRealWorldsEqualTheirTables(t *testing.T) {
	for name, wantArmed := range map[string]int{"diku": 0, "circle31": 141, "tbamud": 666, "rom24": -1} {
		folder := dataPath(t, "worlds/"+name)
		b := read(t, folder, Options{})
		data, err := os.ReadFile(folder + ".csv")
		must(t, err)
		rows, err := csv.NewReader(bytes.NewReader(data)).ReadAll()
		must(t, err)
		if len(b.Records) != len(rows)-1 {
			t.Fatalf("%s has %d mobs, want %d", name, len(b.Records), len(rows)-1)
		}
		armed := 0
		for i, r := range b.Records {
			text := func(name string) string { return r.Field(name).Text }
			file, _ := filepath.Rel(folder, r.File.Path)
			got := []string{filepath.ToSlash(file), r.ID, r.Name, text("level")}
			if b.Format == ROM {
				ac := strings.Join([]string{text("ac_pierce"), text("ac_bash"), text("ac_slash"), text("ac_exotic")}, "/")
				got = append(got, text("hitroll"), ac, text("hp"), text("damage"), text("wealth"), "")
			} else {
				got = append(got, text("thac0"), text("ac"), text("hp"), text("damage"), text("gold"), text("exp"))
			}
			want := rows[i+1]
			want[2], want[7] = strings.Join(strings.Fields(want[2]), " "), strings.Replace(want[7], "+-", "-", 1)
			if !slices.Equal(got, want) {
				t.Errorf("%s: got %q, want %q", name, got, want)
			}
			if r.Field("weapon") != nil {
				armed++
			}
		}
		if armed != wantArmed && wantArmed >= 0 {
			t.Errorf("%s has %d armed mobs, want %d", name, armed, wantArmed)
		}
	}
}

// realWorld reads a world, by the layout in examples/forks if it has one there.
func realWorld(t *testing.T, name, folder string) *Bestiary {
	ruleset := filepath.Join("../../examples/forks", name+".yaml")
	if _, err := os.Stat(ruleset); err != nil {
		return read(t, folder, Options{})
	}
	r, err := rules.Load(ruleset, rules.Options{})
	must(t, err)
	return read(t, folder, Options{Rules: r})
}

func TestRealForksEqualTheirTables(t *testing.T) {
	for _, name := range []string{"rot", "dalila"} {
		folder := dataPath(t, "worlds/"+name)
		data, err := os.ReadFile(folder + ".csv")
		must(t, err)
		want := strings.Fields(strings.ReplaceAll(string(data), "+-", "-"))[1:]
		var got []string
		for _, r := range realWorld(t, name, folder).Records {
			file, _ := filepath.Rel(folder, r.File.Path)
			got = append(got, strings.Join([]string{filepath.ToSlash(file), r.ID, r.Field("level").Text, r.Field("hp").Text, r.Field("damage").Text}, ","))
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s has %d mobs, which are not its table's %d", name, len(got), len(want))
		}
	}
}

func TestRewritingEveryRealMob(t *testing.T) {
	numbers := regexp.MustCompile(`[-+]*\d+`)
	for _, name := range []string{"diku", "circle31", "tbamud", "rom24", "rot", "dalila"} {
		b := realWorld(t, name, dataPath(t, "worlds/"+name))
		var changes []Change
		for i, r := range b.Records {
			changes = append(changes, Change{r, "level", strconv.Itoa(i % 100)},
				Change{r, "hp", fmt.Sprintf("3d7+%d", i)}, Change{r, "damage", fmt.Sprintf("2d9%+d", i%9-4)})
		}
		files, err := b.Rewrite(changes)
		must(t, err)
		folder := t.TempDir()
		for i, file := range files {
			if !bytes.Equal(numbers.ReplaceAll(file.Old, []byte("0")), numbers.ReplaceAll(file.New, []byte("0"))) {
				t.Errorf("%s changed in more than its numbers", file.Path)
			}
			must(t, os.WriteFile(filepath.Join(folder, strconv.Itoa(i)+filepath.Ext(file.Path)), file.New, 0o644))
		}
		back := realWorld(t, name, folder)
		if len(back.Records) != len(b.Records) || slices.ContainsFunc(back.Problems, func(p Problem) bool { return p.Kind != Dangling && p.Kind != Overflow }) {
			t.Fatalf("%s reads back as %d mobs with problems %v", name, len(back.Records), back.Problems)
		}
		for i, change := range changes {
			expect(t, back.Records[i/3], change.Field+"="+change.Value, "alignment="+change.Record.Field("alignment").Text)
		}
	}
}

func TestRealSpreadsheet(t *testing.T) {
	b := read(t, dataPath(t, "bestiaries/srd-monsters.csv"), Options{Columns: []string{"cr", "hit points", "damage"}})
	unarmed := 0
	for _, r := range b.Records {
		if damage := r.Field("damage"); damage == nil {
			unarmed++
		} else if damage.Word {
			t.Errorf("%s: %s", r.Name, damage.Text)
		}
	}
	if len(b.Records) != 334 || unarmed != 10 || len(b.Problems) > 0 {
		t.Errorf("%d monsters, %d unarmed, problems %v", len(b.Records), unarmed, b.Problems)
	}
}

func BenchmarkReadTbaMUD(b *testing.B) {
	path := dataPath(b, "worlds/tbamud")
	b.ReportAllocs()
	for b.Loop() {
		read(b, path, Options{})
	}
}

func BenchmarkReadMobs(b *testing.B) {
	for _, count := range []int{4_000, 40_000} {
		var text strings.Builder
		for vnum := range count {
			fmt.Fprintf(&text, "#%d\nrat~\na rat~\nA rat.\n~\n~\n8 0 0 E\n1 20 9 1d6+%d 1d3+0\n0 25\n8 8 0\nStr: 9\nE\n", vnum, vnum%1000)
		}
		path := saved(b, "rats.mob", text.String()+"$\n")
		b.Run(strconv.Itoa(count), func(b *testing.B) {
			for b.Loop() {
				read(b, path, Options{})
			}
		})
	}
}
