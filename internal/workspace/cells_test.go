package workspace

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestEditTableKeepsEveryOtherByte(t *testing.T) {
	cell := func(row, column, was, text string) TableEdit {
		return TableEdit{Cells: []CellEdit{{row, column, text, was}}}
	}
	for _, c := range []struct {
		csv  string
		edit TableEdit
		want string // the new text, or the end of an error
	}{
		{"level, hp,  mp\n1,     10,  5\n", cell("1", "hp", "10", "2d6+1"), "level, hp,  mp\n1,     2d6+1,  5\n"},
		{"Title\r\nlevel;hp\r\n1;0,5\r\n2;\"1\"\r\n", cell("2", "hp", "1", "1.25"), "Title\r\nlevel;hp\r\n1;0,5\r\n2;\"1,25\"\r\n"},
		{"level,hp\n1,10%\n", cell("1", "hp", "10%", "12,5%"), "level,hp\n1,12.5%\n"},
		{"level,hp\n1,10\n", cell("1", "hp", "10", "1,200"), "level,hp\n1,\"1,200\"\n"},
		{"level,a,b,c\n1,1,2,3\n2,,,\n", cell("2", "c", "", "7"), "level,a,b,c\n1,1,2,3\n2,,,7\n"},
		{"level,a,b,c\n1,1,2,3\n2,,,\n", cell("2", "a", "", "7"), "level,a,b,c\n1,1,2,3\n2,7,,\n"},
		{"level,a,b,c\n1,1,2,3\n3,1,2,3\n2,1\n", cell("2", "c", "", "7"), "level,a,b,c\n1,1,2,3\n3,1,2,3\n2,1,,7\n"},
		{"level,note\n1,old words\n", cell("1", "note", "old words", `a "b", c`), "level,note\n1,\"a \"\"b\"\", c\"\n"},
		{"level,hp\n5,10\n10,20\n", TableEdit{Add: true}, "level,hp\n5,10\n10,20\n15,20\n"},
		{"level,hp\r\n1,10", TableEdit{Add: true}, "level,hp\r\n1,10\r\n2,10"},
		{"level,hp\n1,10\n2,20\n3,30\n", TableEdit{Remove: []string{"2"}}, "level,hp\n1,10\n3,30\n"},
		{"level,hp\n1,10\n", cell("1", "hp", "9", "11"), `is now "10"`},
		{"level,hp\n1,10\n", cell("1", "hp", "10", "ten"), "is not a number"},
		{"level,hp\n1,10\n", cell("1", "hp", "10", "2-Jan"), "looks like a date"},
		{"level,hp\n1,10\n2,20\n", cell("2", "level", "2", "1"), "has the same level"},
		{"level,hp\n1,10\n2,20\n", cell("2", "level", "2", "#2"), "would drop a row"},
	} {
		const start = "format: 1\ntables:\n  chart:\n    key: level\n"
		inline := func(csv string) string {
			return start + "    csv: |\n      " + strings.ReplaceAll(strings.TrimSuffix(csv, "\n"), "\n", "\n      ") + "\nname: x\n"
		}
		for file, holding := range map[string]func(string) string{"chart.csv": func(csv string) string { return csv }, "steelyard.yaml": inline} {
			if file != "chart.csv" && strings.Contains(c.csv, "\r") {
				continue
			}
			folder := t.TempDir()
			for _, f := range [][2]string{{"steelyard.yaml", start + "    file: chart.csv\n"}, {file, holding(c.csv)}} {
				if err := os.WriteFile(filepath.Join(folder, f[0]), []byte(f[1]), 0o644); err != nil {
					t.Fatal(err)
				}
			}
			w, err := Open(Options{Rules: folder})
			if err != nil {
				t.Fatal(err)
			}
			c.edit.Table = "chart"
			err = w.EditTable(c.edit)
			files := w.State().Files
			got := files[len(files)-1].Text()
			if err == nil && got != holding(c.want) || err != nil && (!strings.Contains(err.Error(), c.want) || got != holding(c.csv)) {
				t.Errorf("%q in %s, %+v: got %q, %v", c.csv, file, c.edit, got, err)
			}
		}
	}
}
