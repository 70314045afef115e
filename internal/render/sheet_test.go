package render

import (
	"bytes"
	"math"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/steelyard/steelyard/internal/dist"
)

func TestPercentKeepsNearCertaintyApart(t *testing.T) {
	for p, want := range map[float64]string{
		0: "0%", 1e-300: "<0.001%", 0.00002: "0.002%", 0.0004: "0.04%", 0.001: "0.1%", 0.0625: "6.3%", 0.48085: "48.1%",
		0.9994: "99.94%", 0.99996: "99.996%", 1 - 1e-12: ">99.999%", 1: "100%", 1.5: "150.0%", -0.25: "-25.0%",
	} {
		if got := Percent(p); got != want {
			t.Errorf("Percent(%v) = %s, want %s", p, got, want)
		}
	}
}

func TestNumber(t *testing.T) {
	for x, want := range map[float64]string{
		0: "0", 12: "12", 100: "100", -1234567: "-1,234,567", 1.0 / 3: "0.3333", 999.96: "1,000", 10.499999999999998: "10.5", 2e-7: "2e-07",
	} {
		if got := Number(x); got != want {
			t.Errorf("Number(%v) = %s, want %s", x, got, want)
		}
	}
}

func awkwardSheet() *Sheet {
	return &Sheet{Name: "a/b", Columns: []string{"name", "hp", "win"}, Rows: [][]Cell{
		{Text("=1+1"), Value(-1200), Chance(0.25)},
		{Text("a|b\x1b[2J\n<i>"), Value(10.499999999999998)},
		{Text("竜")},
	}}
}

func TestTextStaysText(t *testing.T) {
	page := &Page{}
	page.Table(awkwardSheet())
	csv, _ := Export(CSV, awkwardSheet())
	markdown, _ := Export(Markdown, awkwardSheet())
	for got, want := range map[string]string{
		page.String(): "  name             hp    win\n  =1+1         -1,200  25.0%\n  a|b�[2J <i>    10.5\n  竜\n",
		string(csv):   "name,hp,win\n'=1+1,-1200,0.25\na|b�[2J <i>,10.5,\n竜,,\n",
		string(markdown): "| name             |     hp |   win |\n| ---------------- | -----: | ----: |\n" +
			"| =1+1             | -1,200 | 25.0% |\n| a\\|b�\\[2J &lt;i> |   10.5 |       |\n| 竜               |        |       |\n",
	} {
		if got != want {
			t.Errorf("got\n%swant\n%s", got, want)
		}
	}
}

func TestWorkbookHoldsNumbersAndNoFormulas(t *testing.T) {
	data, err := Export(XLSX, awkwardSheet(), awkwardSheet())
	if err != nil {
		t.Fatal(err)
	}
	book, err := excelize.OpenReader(bytes.NewReader(data), excelize.Options{RawCellValue: true})
	if err != nil {
		t.Fatal(err)
	}
	rows, _ := book.GetRows("a b 2", excelize.Options{RawCellValue: true})
	formula, _ := book.GetCellFormula("a b 2", "A2")
	if len(rows) != 4 || strings.Join(rows[1], " ") != "=1+1 -1200 0.25" || formula != "" {
		t.Errorf("got tabs %q, rows %q and formula %q", book.GetSheetList(), rows, formula)
	}
}

func TestHistogramKeepsEveryOutcomeInFewRows(t *testing.T) {
	spike := dist.Dist{{Value: 1, P: 0.999}, {Value: 50, P: 0.0005}, {Value: 900, P: 0.0005}}
	for _, d := range []dist.Dist{dist.Point(7), dist.Dice(3, 6), dist.Dice(50, 20), dist.Uniform(-0.5, 999), spike} {
		bins, total := binned(d, placer(d, 10)), 0.0
		for _, b := range bins {
			total += b.p
		}
		if len(bins) > 13 || len(bins) < min(2, len(d)) || math.Abs(total-1) > 1e-9 || bins[0].low != d.Min() || bins[len(bins)-1].high != d.Max() {
			t.Errorf("from %v to %v: got %v", d.Min(), d.Max(), bins)
		}
	}
}

func TestPlotDrawsEachSeriesWithoutColour(t *testing.T) {
	page := &Page{}
	page.Plot(Plot{XName: "level", X: []float64{1, 2, 3}, Percent: true, Series: []Series{
		{"win", []float64{0, 0.5, 1}}, {"loss\x1b", []float64{1, math.NaN(), 0}},
	}})
	if text := page.String(); strings.Count(text, "100%") != 2 || strings.Count(text, "level") != 2 || strings.Contains(text, "\x1b") {
		t.Errorf("got\n%s", text)
	}
}
