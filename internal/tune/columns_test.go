package tune

import (
	"math"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/steelyard/steelyard/internal/baseline"
)

// dikuWith returns a copy of diku whose one goal is a band for a fight.
func dikuWith(t testing.TB, levels, fight, band string) files {
	f := copyOf(t, "diku")
	rest, _, _ := strings.Cut(f[mainFile], "\ngoals:")
	f[mainFile] = rest + "\ngoals:\n  g: {levels: " + levels + ", fight: " + fight + ", expect: {win: " + band + "}}\n"
	return f
}

func TestRescalesDikusHitPointsByOneFactorALevel(t *testing.T) {
	t.Parallel()
	f := dikuWith(t, "5..30", "warrior vs mob", "70%..80%")
	q := vary("chart.hp_min", "chart.hp_max")

	// Level 21's band is so wide that its hp_min must drop below level 20's.
	result, after := f.tune(t, q)
	if len(result.Obstacles) != 1 || result.Obstacles[0].Kind != Monotone || !strings.Contains(result.Obstacles[0].Message, "21") {
		t.Errorf("got obstacles %+v", result.Obstacles)
	}
	if low, high := after.column(t, "hp_min"), after.column(t, "hp_max"); !slices.IsSorted(low) || !slices.IsSorted(high) || len(after.missed(t)) > 5 {
		t.Errorf("the closest result is %v and %v, and misses %v", low, high, after.missed(t))
	}

	q.NoMonotone = true
	_, after = f.tune(t, q)
	if missed := after.missed(t); missed != nil || after[mainFile] != f[mainFile] {
		t.Fatalf("missed %v, or changed the YAML", missed)
	}
	oldLow, oldHigh := f.column(t, "hp_min"), f.column(t, "hp_max")
	low, high := after.column(t, "hp_min"), after.column(t, "hp_max")
	for level := range low {
		factor := high[level] / oldHigh[level]
		if math.Abs(low[level]-factor*oldLow[level]) > 0.5+1e-9 || (level < 5 || level > 30) && factor != 1 {
			t.Errorf("level %d went from %v..%v to %v..%v", level, oldLow[level], oldHigh[level], low[level], high[level])
		}
	}
	for _, column := range []string{"level", "exp", "thac0", "ac", "damage"} {
		if !slices.Equal(f.column(t, column), after.column(t, column)) {
			t.Errorf("%s changed", column)
		}
	}
}

// chart makes a game with a table in a file, and a goal on a formula.
func chart(csv, options, levels, value, band string) files {
	f := game("tables:\n  chart: {file: chart.csv" + options + "}\ngoals:\n  g:\n    levels: " + levels + "\n    value: " + value + "\n    expect:\n      mean: " + band + "\n")
	f["chart.csv"] = csv
	return f
}

const tens = "level,hp\n1,10\n2,20\n3,30\n4,40\n5,50\n6,60\n"

func TestSolvesColumns(t *testing.T) {
	for name, c := range map[string]struct {
		game files
		vary string
		want []float64
	}{
		"each row":                  {chart(tens, "", "1..6", "chart.hp[level]", "level ^ 2..level ^ 2"), "chart.hp", []float64{1, 4, 9, 16, 25, 36}},
		"only the row that misses":  {chart(tens, "", "1..6", "chart.hp[level] - if(level == 3, 4, 0)", "10 * level..10 * level"), "chart.hp", []float64{10, 20, 34, 40, 50, 60}},
		"rows between goals follow": {chart(tens, "", "2..6:4", "chart.hp[level]", "15 * level..15 * level"), "chart.hp", []float64{10, 30, 45, 60, 75, 90}},
		"rows beyond keep in order": {chart(tens, "", "1..3", "chart.hp[level]", "15 * level..15 * level"), "chart.hp", []float64{15, 30, 45, 48, 50, 60}},
		"rows that read each other": {chart(tens, "", "2..6", "chart.hp[level] - chart.hp[level - 1]", "7..7"), "chart.hp[2..6]", []float64{10, 17, 24, 31, 38, 45}},
		"rows with levels between":  {chart("level,hp\n1,5\n11,5\n21,5\n", ", between: linear", "1..21", "chart.hp[level]", "3 * level - 0.4..3 * level + 0.4"), "chart.hp", []float64{3, 33, 63}},
		"a falling column":          {chart("level,hp\n1,2\n2,0\n3,-1\n", "", "1..3", "chart.hp[level]", "4 - 3 * level..4 - 3 * level"), "chart.hp", []float64{1, -2, -5}},
		"rows in any order":         {chart("level,hp\n3,30\n1,10\n2,20\n", "", "1..3", "chart.hp[level]", "level..level"), "chart.hp", []float64{3, 1, 2}},
		"decimals":                  {chart("level,hp\n1,1.0\n2,2.0\n", "", "1..2", "chart.hp[level]", "1.3 * level - 0.04..1.3 * level + 0.04"), "chart.hp", []float64{1.3, 2.6}},
		"the bonus of dice":         {chart("level,hp\n1,2d6\n2,2d6+1\n", "", "1..2", "chart.hp[level]", "10 * level..10 * level"), "chart.hp", []float64{10, 20}},
	} {
		result, after := c.game.tune(t, vary(c.vary))
		if got := after.column(t, "hp"); !slices.Equal(got, c.want) || after.missed(t) != nil {
			t.Errorf("%s: got %v, want %v; %+v", name, got, c.want, result.Obstacles)
		}
	}
}

func TestUsesTheWidthOfBandsToStayMonotone(t *testing.T) {
	// The middles are 100, 90 and 120, but 95, 95, 120 is inside every band.
	f := chart("level,hp\n1,10\n2,20\n3,30\n", "", "1..3", "chart.hp[level] - if(level == 1, 100, if(level == 2, 90, 120))", "-6..6")
	if _, after := f.tune(t, vary("chart.hp")); !slices.IsSorted(after.column(t, "hp")) || after.missed(t) != nil {
		t.Errorf("got %v", after.column(t, "hp"))
	}
}

func TestEachClassOfATableIsItsOwnSeries(t *testing.T) {
	f := game(`
kinds: {class: [mage, knight]}
tables: {chart: {key: [class, level], file: chart.csv}}
goals:
  knights: {levels: 1..2, value: "chart.hp[knight, level]", expect: {mean: 50 * level..50 * level}}
  mages: {levels: 1..2, value: "chart.hp[mage, level]", expect: {mean: level..level}}`)
	f["chart.csv"] = "class,level,hp\nknight,1,10\nknight,2,20\nmage,1,5\nmage,2,9"
	if _, after := f.tune(t, vary("chart.hp")); !slices.Equal(after.column(t, "hp"), []float64{50, 100, 1, 2}) {
		t.Errorf("got %s", after["chart.csv"])
	}
}

func TestSolvesColumnsSeparatelyAndRowsThatMakeCreatures(t *testing.T) {
	f := game(`
tables:
  foes:
    csv: |
      name,  hp, blow
      rat,   10, 2
      troll, 90, 9
creatures:
  foe: {each: foes, stats: {hp: row.hp, blow: row.blow}}
goals:
  hardy: {self: rat, value: self.hp, expect: {mean: 29..31}}
  gentle: {self: rat, value: self.blow, expect: {mean: 1..1}}
`)
	result, _ := f.tune(t, vary("foes.hp", "foes.blow"))
	if len(result.Obstacles) != 1 || result.Obstacles[0].Kind != Conflict || !strings.Contains(result.Obstacles[0].Message, "--separately") {
		t.Errorf("by one factor: got %+v", result.Obstacles)
	}
	_, after := f.tune(t, Request{Vary: []string{"foes.hp", "foes.blow"}, Separately: true})
	if want := strings.Replace(f[mainFile], "10, 2", "30, 1", 1); after[mainFile] != want {
		t.Errorf("got %s", after[mainFile])
	}
}

func TestKeepsEveryOtherByte(t *testing.T) {
	t.Parallel()
	const yaml = `# Größe: 30% and 10 stay in comments.
format: 1
params:
  größe: {doc: "é 30%", value: <30%|55%>} # 30%
  quoted: '<2|4>'
  switch: {value: <False|true>, min: 0, max: 1, step: 1}
  shared: &n <3|6>
tables:
  inline:
    csv: | # level 1, 10
      level,  x,   note
      1,      <10|12>,  "10, ten"
      2,      "<20|24>",  20
  saved: {file: saved.csv}
goals:
  a: {value: größe, expect: {mean: 54%..56%}}
  b: {value: quoted + switch + shared / 1000, expect: {mean: 0..}}
  c: {value: quoted, expect: {mean: 4..4}}
  d: {value: switch, expect: {mean: 1..1}}
  e: {value: shared, expect: {mean: 6..6}}
  f: {levels: 1..2, value: "inline.x[level] / level", expect: {mean: 12..12}}
  g: {levels: 1..2, value: "saved.x[level] / level", expect: {mean: 2.5..2.5}}
  h: {levels: 1..2, value: "saved.p[level] / level", expect: {mean: 0.2..0.2}}
`
	const csv = "My chart;;\nLevel;X;P\n\n1;<1,5|2,5>;<10%|20%>\n2;<3,5|5>;<15%|40%>\n"
	choose := func(text string, side int) string {
		parts := strings.FieldsFunc(text, func(r rune) bool { return r == '<' || r == '>' })
		for i := 1; i < len(parts); i += 2 {
			parts[i] = strings.Split(parts[i], "|")[side]
		}
		return strings.Join(parts, "")
	}
	for name, save := range map[string]func(string) string{
		"plain": func(text string) string { return text },
		"CRLF":  func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") },
		"BOM":   func(text string) string { return "\uFEFF" + text },
		"UTF-16": func(text string) string {
			saved, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(text, "\n", "\r\n"))
			return saved
		},
	} {
		f := files{mainFile: save(choose(yaml, 0)), "saved.csv": save(choose(csv, 0))}
		_, after := f.tune(t, Request{Vary: strings.Fields("größe quoted switch shared inline.x saved.x saved.p"), Separately: true})
		if after[mainFile] != save(choose(yaml, 1)) || after["saved.csv"] != save(choose(csv, 1)) {
			t.Errorf("%s: got\n%s\n%s", name, after[mainFile], after["saved.csv"])
		}
	}
}

// The warrior is taken past its own levels so that all 39 rows have a goal.
func BenchmarkTuneDikuColumn(b *testing.B) {
	f := dikuWith(b, "1..39", "warrior vs mob", "70%..80%")
	q := f.request(b, Request{Vary: []string{"chart.hp_min+hp_max"}, NoMonotone: true})
	q.Options.Workers = 1
	for b.Loop() {
		q.Rules.Memo.Clear() // nothing is kept from the run before
		result, err := Solve(b.Context(), q)
		if err != nil || len(result.Obstacles) > 0 {
			b.Fatal(err, result.Obstacles)
		}
		b.ReportMetric(float64(result.Trials), "trials")
	}
	baseline.Exact.Compare(b, 1)
}
