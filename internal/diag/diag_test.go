package diag

import (
	"strings"
	"testing"
)

func TestErrorPointsIntoEmbeddedText(t *testing.T) {
	file := NewSource("game.yaml", "é: 1\r\ncsv: |\r\n  a,b\r\n  1,\"x + oops\"\r\n")
	csv := file.Span(strings.Index(file.Text, "  a,b"), len(file.Text)).Embed("a,b\n1,\"x + oops\"\n")
	cell := csv.Span(6, 16).Embed("x + oops")
	want := "game.yaml:4:10: no such name\n    1,\"x + oops\"\n           ^^^^"
	if got := cell.Span(4, 8).Errorf("no such name").Error(); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestListSortsAndDropsRepeats(t *testing.T) {
	file := NewSource("f", "a\nb\n")
	var list List
	list.Add(file.Line(2).Errorf("second"))
	list.Add(List{file.Line(1).Errorf("first"), file.Line(2).Errorf("second")})
	list.Add(nil)
	got := Flatten(list.Err())
	if len(got) != 2 || got[0].Message != "first" || got[1].Message != "second" {
		t.Errorf("got %v", got)
	}
}

func TestErrorsCannotDriveTheTerminal(t *testing.T) {
	file := NewSource("f\x1b", "\x1b[2Jname")
	if got := Note(file.All().Errorf("bad %s", file.Text), "\x1b").Error(); strings.Contains(got, "\x1b") {
		t.Errorf("escape survived in %q", got)
	}
}

func TestSuggest(t *testing.T) {
	choices := []string{"block", "crit", "hp", "y"}
	for word, want := range map[string]string{"blok": "block", "cirt": "crit", "HP": "hp", "speed": "", "x": ""} {
		if want != "" {
			want = ` (did you mean "` + want + `"?)`
		}
		if got := Suggest(word, choices); got != want {
			t.Errorf("Suggest(%q) = %q, want %q", word, got, want)
		}
	}
}

func TestColumnsOnALongLine(t *testing.T) {
	file := NewSource("f", "ü\n"+strings.Repeat("é€", 2000))
	if got := file.Span(len(file.Text), len(file.Text)).Position(); got.Line != 2 || got.Column != 4001 {
		t.Errorf("got %v", got)
	}
}
