package bestiary

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func fixture(t testing.TB, path string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", path))
	must(t, err)
	return string(data)
}

func saved(t testing.TB, name, text string) string {
	t.Helper()
	return filepath.Join(folderOf(t, map[string]string{name: text}), name)
}

func folderOf(t testing.TB, files map[string]string) string {
	t.Helper()
	folder := t.TempDir()
	for name, text := range files {
		must(t, os.WriteFile(filepath.Join(folder, name), []byte(text), 0o644))
	}
	return folder
}

func read(t testing.TB, path string, opts Options) *Bestiary {
	t.Helper()
	b, err := Read(path, opts)
	must(t, err)
	return b
}

// expect checks fields written as "name=text", where "name=" means that there is none.
func expect(t *testing.T, r *Record, fields ...string) {
	t.Helper()
	for _, pair := range fields {
		name, want, _ := strings.Cut(pair, "=")
		got := ""
		if field := r.Field(name); field != nil {
			got = field.Text
		}
		if got != want {
			t.Errorf("%s of %s is %q, want %q", name, r.ID, got, want)
		}
	}
}

// outline lists the ids that loaded, then each problem's kind and place, with ! if it stops the boot.
func outline(b *Bestiary) string {
	var words []string
	for _, record := range b.Records {
		words = append(words, record.ID)
	}
	for _, p := range b.Problems {
		at := p.Span.Position()
		words = append(words, fmt.Sprintf("%s@%d:%d%s", p.Kind, at.Line, at.Column, map[bool]string{true: "!"}[p.StopsBoot]))
	}
	return strings.Join(words, " ")
}

func TestCircleWorldFromEachPath(t *testing.T) {
	for _, path := range []string{"marsh", "marsh/mob", "marsh/mob/index", "marsh/mob/7.mob"} {
		b := read(t, filepath.Join("testdata", path), Options{})
		if got := outline(b); got != "700 701" {
			t.Fatalf("%s: %s", path, got)
		}
		heron, reeve := b.Find("Grey Heron")[0], b.Find("reeve")[0]
		expect(t, heron, "action=9", "affect=128", "flag_words=1", "alignment=-200", "level=3", "thac0=18", "ac=7", "hp=2d6+30",
			"damage=1d4-1", "damage_dice=1d4", "damage_bonus=-1", "gold=12", "exp=350", "triggers=0", "weapon=")
		expect(t, reeve, "action4=1", "affect=67108992", "flag_words=4", "level=12", "e_level=4", "str=17", "dex=15",
			"faction=reed folk", "triggers=2", "weapon=3d4")
		if z := *reeve.Zone; z != (Zone{7, "The Marsh", 700, 799, 3, 12, z.Span}) || reeve.Span.Position().Line != 16 {
			t.Errorf("%s: zone %v at %v", path, z, reeve.Span.Position())
		}
	}
}

func TestMobProblems(t *testing.T) {
	clean := fixture(t, "marsh/mob/7.mob")
	_, afterGold, _ := strings.Cut(clean, "150")
	var keys strings.Builder
	for i := range maxEntries + 1 {
		fmt.Fprintf(&keys, "k%d: 1\n", i)
	}
	for _, c := range []struct{ old, new, want string }{
		{"\n", "\r\n", "700 701"},
		{"heron~\n", "heron~ ignored\n", "700 701"},
		{"8 8 0\n", "8 8 0\nA fork's line\n", "700 701"},
		{"8 8 0\n", "8 8 0 9\n", "700 701 extra_values@15:7"},
		{"1d4+-1", "1d4-1", "700 701 syntax@13:15!"},
		{"1d4+-1", "1d4", "701 broken@13:15!"},
		{"3 18 7", "3 x 7", "701 broken@13:3!"},
		{"12 350\n", "", "701 broken@15:1!"},
		{"3 18 7", "3 18\n7", "700 701 syntax@13:1!"},
		{"3 18 7", "250 18 7", "700 701 overflow@13:1"},
		{"2d6+30 ", "200d200+0 ", "700 701 overflow@13:8"},
		{"heron~", "heron", "701 broken@2:1!"},
		{clean[strings.Index(clean, "A grey"):strings.Index(clean, "#701")], "", "701 broken@2:1!"},
		{"Str: 17\n", keys.String(), "700 701 layout@10026:9"},
		{"-200 S", "-200 X", "701 layout@12:13"},
		{"#701", "#700", "700 700 duplicate@16:1"},
		{"#701", "701", "700 broken@23:1!"},
		{"#701", "#7O1", "700 broken@16:1!"},
		{"#701", "$\n#701", "700 after_end@17:1"},
		{"#701", "#99999", "700 after_end@16:1"},
		{"\nE\n", "\n", "700 701 syntax@22:22!"},
		{"701\n$\n", "701\n", "700 701 cut_off@32:6!"},
		{"150" + afterGold, "", "700 cut_off@23:26!"},
		{"* The", "\xEF\xBB\xBF* The", "700 701 syntax@1:1!"},
	} {
		b := read(t, saved(t, "7.mob", strings.ReplaceAll(clean, c.old, c.new)), Options{})
		if got := outline(b); got != c.want {
			t.Errorf("%q as %.40q: got %s, want %s", c.old, c.new, got, c.want)
		}
	}
}

func TestDikuValuesWrap(t *testing.T) {
	b := read(t, saved(t, "tiny.mob", "#5\nrat~\na rat~\n~\n~\n2 0\n+10 S 1 20 9\n1d6+4 1d3+0 0\n25 8 8 0\n#6\n$~\n"), Options{})
	expect(t, b.Records[0], "alignment=10", "level=1", "hp=1d6+4", "exp=25")
	if got := outline(b); got != "5" {
		t.Error(got)
	}
}

func TestIndexProblems(t *testing.T) {
	folder := filepath.Dir(saved(t, "index", "7.mob\n8.mob\n7.mob\n../9.mob\n"))
	for _, name := range []string{"7.mob", "6.mob"} {
		must(t, os.WriteFile(filepath.Join(folder, name), []byte(fixture(t, "marsh/mob/7.mob")), 0o644))
	}
	if got, want := outline(read(t, folder, Options{})), "700 701 missing@2:1! duplicate@3:1 missing@4:1 cut_off@4:9! unindexed@1:1"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestEncodingChangesOnlyNames(t *testing.T) {
	path := saved(t, "7.mob", strings.Replace(fixture(t, "marsh/mob/7.mob"), "the grey heron", "\xc3\xc1\xd0\xcc\xd1", 1))
	if got := read(t, path, Options{Encoding: "koi8-r"}).Records[0].Name; got != "цапля" {
		t.Error(got)
	}
	if got := outline(read(t, path, Options{})); got != "700 701" {
		t.Error(got)
	}
}

func TestROMArea(t *testing.T) {
	b := read(t, "testdata/fen.are", Options{})
	if got := outline(b); got != "900 901 syntax@32:14" {
		t.Fatal(got)
	}
	expect(t, b.Records[0], "race=water fowl", "act=524291", "affect=67108992", "alignment=66", "level=8", "hitroll=1", "mana=1d1+99",
		"attack=acid bite", "ac_slash=2", "offence=1024", "offence_removed=32", "resist=131200", "wealth=40", "size=medium", "weapon=2d5", "special=")
	expect(t, b.Records[1], "level=5", "damage=2d4+1", "special=spec_cast_mage", "material=light")
	if z := *b.Records[1].Zone; z != (Zone{9, "The Fen", 900, 999, 4, 12, z.Span}) {
		t.Error(z)
	}
}

func TestOtherServersAreRefusedByName(t *testing.T) {
	const mob = "#MOBILES\n#1\nrat~\na rat~\n~\n~\n1|2 0 0 S\n1 0 0 0d0+0 0d0+0\n0 0\n0 0 1\n#0\n#$\n"
	for text, want := range map[string]string{
		"#AREA {1 5} Rats~\n" + mob:              "a Merc area",
		"#AREA Rats~\n#AUTHOR Somebody~\n" + mob: "a SMAUG area",
		"#FUSSAREA\n#AREADATA\n":                 "a SMAUG area",
	} {
		if _, err := Read(saved(t, "rats.are", text), Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %s, got %v", want, err)
		}
	}
}

func TestHopelessFileIsGivenUpOn(t *testing.T) {
	good := strings.TrimSuffix(fixture(t, "marsh/mob/7.mob"), "$\n")
	b := read(t, saved(t, "7.mob", good+strings.Repeat("#1\n", 100_000)), Options{})
	if last := b.Problems[len(b.Problems)-1]; last.Kind != Layout || len(b.Problems) > 50 {
		t.Errorf("%d problems, ending in %v", len(b.Problems), last.Err())
	}
}

func TestTooManyProblemsAreRefused(t *testing.T) {
	path := saved(t, "a.are", "#MOBILES\n"+strings.Repeat("#x\n", 2*MaxRecords))
	if _, err := Read(path, Options{}); err == nil || !strings.Contains(err.Error(), "past the limit") {
		t.Error(err)
	}
}

func TestRewriteChangesOnlyNumbers(t *testing.T) {
	before := strings.NewReplacer("1d4+-1", "1d4-1", "350\n", "350\r\n", "shallows", "\xe9tang").Replace(fixture(t, "marsh/mob/7.mob"))
	b := read(t, saved(t, "7.mob", before), Options{})
	heron, reeve := b.Records[0], b.Records[1]
	files, err := b.Rewrite([]Change{
		{heron, "level", "10"}, {heron, "hp", "50"}, {heron, "damage", "1d4-1"}, {heron, "exp", "9"},
		{reeve, "damage_dice", "3d8"}, {reeve, "hp_bonus", "7"}, {reeve, "str", "18"}, {reeve, "ac", "-1"},
	})
	must(t, err)
	want := strings.NewReplacer("3 18 7 2d6+30 1d4-1", "10 18 7 1d1+49 1d4+-1", "350", "9", "+143 2d6", "+7 3d8", ": 17", ": 18").Replace(before)
	if string(files[0].New) != want || !strings.Contains(files[0].Diff(), "\n+Str: 18\n") {
		t.Error(files[0].Diff())
	}
	for field, values := range map[string][]string{
		"level": {"128", "1.5"}, "thac0": {"-108"}, "hp": {"1d1+32767", "1d6+1d4"}, "hp_count": {"6000"}, "damage": {"1d4+128"}, "action": {"1"}, "mana": {"1"},
	} {
		for _, value := range values {
			if files, err := b.Rewrite([]Change{{heron, field, value}}); err == nil {
				t.Errorf("%s = %s was accepted:\n%s", field, value, files[0].Diff())
			}
		}
	}
}
