package bestiary

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
)

const (
	sampleCSV = "Beasts;;;\r\nName;Level;Hit Points;Damage\r\nMarsh drake;0,5;1.200;2d6+4 slashing plus 1d6 fire\r\nEel;2;\"9 (2d8)\";\r\n"

	sampleJSON = `{"title": "Beasts", "beasts": [
  {"name": "Marsh drake", "level": 0.5, "hit": {"points": 1200}, "damage": "2d6+4 slashing plus 1d6 fire"},
  {"name": "Eel", "level": 2, "hit": {"points": "9 (2d8)"}, "damage": null}]}`
)

func sampleWorkbook(t testing.TB, change func(*excelize.File)) string {
	book := excelize.NewFile()
	must(t, book.SetCellValue("Sheet1", "A1", "Notes"))
	_, err := book.NewSheet("Beasts")
	must(t, err)
	must(t, book.SetSheetRow("Beasts", "B2", &[]any{"Name", "Level", "Hit Points", "Damage"}))
	must(t, book.SetSheetRow("Beasts", "B3", &[]any{"Marsh drake", 0.5, 1200, "2d6+4 slashing plus 1d6 fire"}))
	must(t, book.SetSheetRow("Beasts", "B5", &[]any{"Eel", 2, "9 (2d8)"}))
	change(book)
	buffer, err := book.WriteToBuffer()
	must(t, err)
	return buffer.String()
}

func TestSpreadsheetsReadAndRewriteAlike(t *testing.T) {
	for name, text := range map[string]string{"b.csv": sampleCSV, "b.json": sampleJSON, "b.xlsx": sampleWorkbook(t, func(*excelize.File) {})} {
		t.Run(name, func(t *testing.T) {
			b := read(t, saved(t, name, text), Options{})
			drake, eel := b.Find("marsh_drake")[0], b.Find("Eel")[0]
			expect(t, drake, "level=0.5", "hit_points=1200", "damage=2d6+4+1d6")
			expect(t, eel, "level=2", "hit_points=2d8", "damage=")
			if got := drake.Field("damage").Dice; !slices.Equal(got, []Dice{{2, 6, 4, "slashing", ""}, {1, 6, 0, "fire", ""}}) {
				t.Error(got)
			}
			files, err := b.Rewrite([]Change{{drake, "level", "1.5"}, {drake, "hit_points", "1200"}, {drake, "damage", "3d6"}, {eel, "hit_points", "3d8+1"}})
			must(t, err)
			want := strings.NewReplacer("0,5", "1,5", "0.5", "1.5", "2d6+4 slashing plus 1d6 fire", "3d6 slashing", "9 (2d8)", "14 (3d8+1)").Replace(text)
			if b.Format == XLSX {
				book, err := excelize.OpenReader(bytes.NewReader(files[0].New))
				must(t, err)
				if note, _ := book.GetCellValue("Sheet1", "A1"); note != "Notes" {
					t.Error("the other sheet is lost")
				}
			} else if string(files[0].New) != want {
				t.Error(files[0].Diff())
			}
			back := read(t, saved(t, name, string(files[0].New)), Options{})
			expect(t, back.Records[0], "level=1.5", "damage=3d6")
			expect(t, back.Records[1], "hit_points=3d8+1")
		})
	}
}

func TestCells(t *testing.T) {
	const word = ""
	for cell, want := range map[string]string{
		"3D6 + 2": "3d6+2", "d20": "1d20", "1d4-1": "1d4-1", "1d4+-1": "1d4-1", "2d6+5+1d12": "2d6+5+1d12", "1 piercing": "1", "1/4": "1/4", "85%": "85%",
		"11 (2d6 + 4) slashing damage plus 3 (1d6) fire damage.": "2d6+4+1d6", "1d8 cold + 2 acid": "1d8+2", "2d6 plus 1d6": "2d6+1d6",
		"17 (natural armour)": "17", "1/2 (100 XP)": "1/2", "4d6kh3": "4d6kh3", "2d6-1d4": "2d6-1d4",
		"3 million": word, "1, 2": word, "1d6 or 1d8": word, "10 (12)": word,
		"1d6, 1d8": word, "2 claws and 1 bite": word, "1d6+1d": word, strings.Repeat("1d6+", 300) + "1": word,
	} {
		field := read(t, saved(t, "b.csv", "name,x\na,\""+cell+"\""), Options{}).Records[0].Field("x")
		if field.Word != (want == word) || !field.Word && field.Text != want {
			t.Errorf("%s: got %q (word: %v), want %q", cell, field.Text, field.Word, want)
		}
	}
}

func TestMangledRowsAreReportedAndTheRestLoad(t *testing.T) {
	path := saved(t, "b.csv", "key,name,cr,added\n1,Eel,2-Jan,\n2,Rat,1,2024-01-02\n2,Bat,1,\n,,3,\nTotal,,5,\n")
	if got, want := outline(read(t, path, Options{ID: "Key", Columns: []string{"CR"}})), "2 2 broken@2:7 broken@5:1 duplicate@4:1"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestNamesDefaultToTheFirstColumnOfText(t *testing.T) {
	if got := outline(read(t, saved(t, "b.csv", "level,beast\n1,Eel\n1,Rat\n"), Options{})); got != "Eel Rat" {
		t.Error(got)
	}
}

func TestWorkbookDatesAndFormulas(t *testing.T) {
	b := read(t, saved(t, "b.xlsx", sampleWorkbook(t, func(book *excelize.File) {
		date, err := book.NewStyle(&excelize.Style{NumFmt: 16})
		must(t, err)
		must(t, book.SetCellValue("Beasts", "C5", 45293))
		must(t, book.SetCellStyle("Beasts", "C5", "C5", date))
		must(t, book.SetCellFormula("Beasts", "D3", "600*2"))
	})), Options{Columns: []string{"level"}})
	if got := outline(b); !strings.HasPrefix(got, "Marsh drake broken@5:") {
		t.Error(got)
	}
	if _, err := b.Rewrite([]Change{{b.Records[0], "hit_points", "5"}}); err == nil || !strings.Contains(err.Error(), "D3 holds the formula") {
		t.Error(err)
	}
}

func TestJSONShapes(t *testing.T) {
	for text, want := range map[string]string{
		`[{"name": "a", "hp": 1}, {"hp": 2, "name": "b"}]`:                 "a b",
		`{"a": {"hp": 1}, "b": {"hp": 2}}`:                                 "a b",
		"{\"name\": \"a\", \"hp\": 1}\n{\"name\": \"b\", \"hp\": 2}\n":     "a b",
		`{"name": "a", "level": 1, "attacks": [{"damage": "1d4"}]}`:        "a",
		`[{"name": "#1", "hp": 1}, {"name": "b", "hp": 2, "tags": ["x"]}]`: "#1 b",
		`[{"name": "a", "hp": 1,}]`:                                        "b.json:1:24: this is not JSON",
		`[{"name": "a", "hp": 1, "HP": 2}]`:                                "b.json:1:25: this creature has two values",
		`[{"name": "a"`:                                                    "the JSON ends too soon",
		strings.Repeat("[", 1000):                                          "past the limit",
		`[1, 2]`:                                                           "no creatures here",
	} {
		b, err := Read(saved(t, "b.json", text), Options{})
		if err != nil && (len(want) < 5 || !strings.Contains(err.Error(), want)) {
			t.Errorf("%.60s: %v", text, err)
		} else if err == nil && outline(b) != want {
			t.Errorf("%s: got %s, want %s", text, outline(b), want)
		}
	}
}
