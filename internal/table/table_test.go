package table

import (
	"strings"
	"testing"

	"github.com/steelyard/steelyard/internal/diag"
)

// read gives the columns and each cell as a formula, or the first error.
func read(text string, want ...string) string {
	t, err := Parse(diag.NewSource("t.csv", text), want)
	if err != nil {
		return err.Error()
	}
	out := strings.Join(t.Names(), " ")
	for _, row := range t.Rows {
		out += " /"
		for _, c := range row.Cells {
			formula, err := t.Formula(c)
			if err != nil {
				return err.Error()
			}
			out += " " + formula
		}
	}
	return out
}

func TestSavedFormsReadAlike(t *testing.T) {
	const want = "level hit_points crit / 1 1200 0.5 / 2 3D6 + 2 12.5%"
	for _, text := range []string{
		"level,hit_points,crit\n1,1200,0.5\n2,3D6 + 2,12.5%",
		"Level, Hit Points, CRIT,,\r\n1, \"1,200\", .5,,\r\n,,,,\r\n\r\n2, 3D6 + 2 ,12.5%,,\r\n",
		"Level;Hit Points;Crit\r1;1.200;0,5\r2;3D6 + 2;12,5\u00a0%\r",
		"sep=;\nLevel;;Hit-Points;Crit\n1;;1\u202f200;0,5\n2;;3D6 + 2;12,5 %\n",
		"Monsters, by level\n\n\tlevel\thit points\tcrit\n\t1\t1,200\t0.5\n\t2\t3D6 + 2\t12.5%\n",
		"Level,,\n# a, \"comment\nlevel,hit points,crit\n1,1200,0.5\n#9,9,9\nlevel,hit points,crit\n2,3D6 + 2,12.5%\n\x1a",
		"\"level\"|\"hit\npoints\"|\"crit\"\n+1|1'200|0.5\n2|3D6 + 2|12.5%\n",
	} {
		for _, keys := range [][]string{nil, {"level"}} {
			if got := read(text, keys...); got != want {
				t.Errorf("%q with keys %v: got %s", text, keys, got)
			}
		}
	}
}

func TestReadsAndRefusals(t *testing.T) {
	for text, want := range map[string]string{
		"a,b\n−1,TRUE\n1/2\n":                 "a b / -1 1 / 1/2 ",
		"a,b\n#1,5\" gun\n#2,1.200":           "a b / #1 5\" gun / #2 1.200",
		"a;b\n1,5E+03;1.200,5":                "a b / 1.5e+03 1200.5",
		"a,b\n２ｄ６＋１,2.5-":                     "a b / 2d6+1 -2.5",
		"a" + strings.Repeat(";", MaxCells+1): "t.csv: this table is past the limit",
		"a\n1\n2":                             "a / 1 / 2",
		"a,b\n1,1,200\n":                      "t.csv:2:5: this row has 3 cells but the header has 2; write a number",
		"a,b,c\n1,2,\n1,1,200,\n":             "t.csv:3:9: this row has 4 cells",
		"a,Hit Points,hit_points\n":           "t.csv:1:14: the columns",
		"a;b\n1;1,200\n":                      "t.csv:2:3: 1,200 is ambiguous",
		"a,b\n1,2-Jan\n":                      "t.csv:2:3: 2-Jan looks like a date",
		"a,b\n1,1/2/2024\n":                   "t.csv:2:3: 1/2/2024 looks like a date",
		"a,b\n1,1\n#REF!,1\n":                 "t.csv:3:1: #REF! is a spreadsheet's error",
		"a,b\n1,10–20\n":                      "t.csv:2:3: 10-20 looks like a range",
		"a,b\n1,(5)\n":                        "t.csv:2:3: (5) may be",
		"a,b\n1,\"open\n2,3\n":                "t.csv:2:3: this cell's quotes",
		"Title\nlevel;hp\n1;2,5\n2;3\n":       `t.csv:2:1: the header has no column "a"; choose from level, hp`,
		"\n,,\n":                              "t.csv:1:1: this table is empty",
	} {
		if got := read(text, "a"); !strings.HasPrefix(got, want) {
			t.Errorf("%.80q: got %s\nwant %s", text, got, want)
		}
	}
}

func TestSpellReadsBack(t *testing.T) {
	for _, c := range []struct {
		text  string
		value float64
		want  string
	}{
		{"a,b\n1,2", 1.125, "1.125"},
		{"a;b\n1;2", 1.125, "1,1250"},
		{"a;b\n0.5;2", 2.5, "2.5"},
		{"a;b\n1;12,5 %", 0.07, "7 %"},
		{"a,b\n\"0,5\",2", 2.5, `"2,5"`},
	} {
		table, err := Parse(diag.NewSource("", c.text), nil)
		if err != nil {
			t.Fatal(err)
		}
		if got := table.Spell(table.Rows[0].Cells[1], c.value); got != c.want {
			t.Errorf("%q: got %s, want %s", c.text, got, c.want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("Title\nlevel,hp\r\n1, \"1,200\"\n# note\n2,3d6,\n", "level")
	f.Add("sep=;\na;b\r1.200,5;12 %\r\"x\"\"\";2-Jan", "")
	f.Add("a\tb\n\t−1e3\n", "b")
	f.Fuzz(func(t *testing.T, text, key string) {
		table, err := Parse(diag.NewSource("f", text), strings.Fields(key))
		if err != nil {
			_ = err.Error()
			return
		}
		for _, row := range table.Rows {
			if len(row.Cells) != len(table.Columns) || row.Span.Text() == "" {
				t.Fatalf("row %v under %v", row, table.Columns)
			}
			for _, c := range row.Cells {
				if raw := c.Span.Text(); raw != c.Text && raw[0] != '"' {
					t.Fatalf("cell %q spans %q", c.Text, raw)
				}
				if _, err := table.Formula(c); err != nil {
					_ = err.Error()
				}
				table.Spell(c, 1.125)
			}
		}
	})
}
