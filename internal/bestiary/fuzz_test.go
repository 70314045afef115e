package bestiary

import (
	"archive/zip"
	"bytes"
	"io"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding/unicode"

	"github.com/steelyard/steelyard/internal/diag"
)

func inMemory(path, text string) *File {
	return &File{Path: path, Data: []byte(text), source: diag.NewSource(path, text)}
}

// checkReadsBack checks that every place can be shown, and that a change to the first record survives.
func checkReadsBack(t *testing.T, text string, parse func(text string) *Bestiary, field, value string) {
	b := parse(text)
	b.reportDuplicates()
	for _, p := range b.Problems {
		_ = p.Err().Error()
	}
	for _, record := range b.Records {
		for _, f := range record.Fields {
			_ = f.Span.Text()
		}
	}
	if len(b.Records) == 0 {
		return
	}
	files, err := b.Rewrite([]Change{{b.Records[0], field, value}})
	if err != nil || len(files) == 0 {
		return
	}
	back := parse(string(files[0].New))
	// In a spreadsheet, a cell is also evidence of where the header is and how numbers are spelt.
	if b.Format.IsWorld() && (len(back.Records) != len(b.Records) || back.Records[0].Field(field).Text != value) {
		t.Errorf("%s does not read back as %s:\n%s", field, value, files[0].Diff())
	}
}

func FuzzCircle(f *testing.F) {
	f.Add(fixture(f, "marsh/mob/7.mob"), fixture(f, "marsh/zon/7.zon"), fixture(f, "marsh/obj/7.obj"))
	f.Add("#5\nrat~\na rat~\n~\n~\n2 0\n+10 S 1 20 9\n1d6+4 1d3-1 0\n25 8 8 0\n#6\n$~\n", "#0\nA~\n9 1 0\nS\n#1\n$~", "")
	f.Fuzz(func(t *testing.T, mobs, zones, objects string) {
		checkReadsBack(t, mobs, func(text string) *Bestiary {
			w := newWorld(&Bestiary{}, unicode.UTF8, nil)
			must(t, w.start(Circle))
			w.readMobs(inMemory("7.mob", text))
			w.readZones(newScanner(diag.NewSource("7.zon", zones)))
			w.readObjects(newScanner(diag.NewSource("7.obj", objects)))
			w.readShops(newScanner(diag.NewSource("7.shp", objects)))
			w.placeInZones()
			_ = w.populate()
			return w.Bestiary
		}, "damage", "3d5-2")
	})
}

func FuzzROM(f *testing.F) {
	f.Add(fixture(f, "fen.are"))
	f.Add("#AREADATA\nName A~\nVNUMs 1 9\nCredits {1 5}~\nEnd\n#MOBOLD\n#MOBILES\n#1\n~~~~\n1 0 0 S\n#0\n#$")
	f.Fuzz(func(t *testing.T, area string) {
		checkReadsBack(t, area, func(text string) *Bestiary {
			w := newWorld(&Bestiary{}, unicode.UTF8, nil)
			_ = w.readAreas([]*File{inMemory("a.are", text)})
			return w.Bestiary
		}, "damage", "3d5-2")
	})
}

// FuzzSpreadsheet takes CSV, JSON, or the XML of one sheet, which it zips into a workbook.
func FuzzSpreadsheet(f *testing.F) {
	const sheetPart = "xl/worksheets/sheet2.xml"
	workbook := sampleWorkbook(f, func(*excelize.File) {})
	parts, err := zip.NewReader(strings.NewReader(workbook), int64(len(workbook)))
	must(f, err)
	sheet, err := parts.Open(sheetPart)
	must(f, err)
	xml, err := io.ReadAll(sheet)
	must(f, err)
	f.Add(string(xml))
	f.Add(sampleCSV)
	f.Add(sampleJSON)
	f.Fuzz(func(t *testing.T, text string) {
		if strings.HasPrefix(text, "<?xml") {
			var zipped bytes.Buffer
			archive := zip.NewWriter(&zipped)
			for _, part := range parts.File {
				if part.Name != sheetPart {
					must(t, archive.Copy(part))
				}
			}
			part, err := archive.CreateHeader(&zip.FileHeader{Name: sheetPart})
			must(t, err)
			_, err = io.WriteString(part, text)
			must(t, err)
			must(t, archive.Close())
			text = zipped.String()
		}
		checkReadsBack(t, text, func(text string) *Bestiary {
			file := inMemory("b", text)
			b := &Bestiary{Format: formatOf(file)}
			if b.Format.IsWorld() {
				b.Format = CSV
			}
			if err := b.readSheet(file, Options{}); err != nil {
				_ = err.Error()
			}
			return b
		}, "damage", "3d5-2")
	})
}
