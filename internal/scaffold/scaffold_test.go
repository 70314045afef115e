package scaffold

import (
	"cmp"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/steelyard/steelyard/internal/audit"
	"github.com/steelyard/steelyard/internal/bestiary"
	"github.com/steelyard/steelyard/internal/testenv"
)

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func saved(t *testing.T, name, text string) string {
	path := filepath.Join(t.TempDir(), name)
	must(0, os.WriteFile(path, []byte(text), 0o644))(t)
	return path
}

// audited drafts a ruleset, and audits the data by it.
func audited(t *testing.T, path string) (*Draft, *audit.Report) {
	t.Helper()
	d := must(From(path, Options{}))(t)
	r := must(d.load())(t)
	return d, must(audit.Run(t.Context(), r, must(bestiary.Read(path, bestiary.OptionsFor(r, "")))(t), audit.Options{}))(t)
}

// Each sheet has two creatures at each of 8 levels, and a Giant that says level 2 and has the numbers of level 7.
func TestEachGenreFindsTheGiant(t *testing.T) {
	for _, c := range []struct {
		file, header, guesses string
		row                   func(name string, level, n int) string
	}{
		{"d20.csv", "Name,CR,AC,Hit Points,To Hit,Damage", "model=d20 hp=hit_points", func(name string, level, n int) string {
			return fmt.Sprintf("%s,%d,%d,%dd8+%d,+%d,%dd6 slashing", name, level, 11+n/2, 2*n, n, 2+n, n)
		}},
		{"old.tsv", "Monster\tLevel\tAC\tTHAC0\tHD\tDamage", "model=thac0 hp=hd", func(name string, level, n int) string {
			return fmt.Sprintf("%s\t%d\t%d\t%d\t%d+1\t1-4/1-4/1-%d", name, level, 9-n, 20-n, n, 2+2*n)
		}},
		{"jrpg.csv", "Enemy;Lv;Max HP;ATK;DEF;AGI;EXP", "model=subtract speed=agi reward=exp", func(name string, level, n int) string {
			return fmt.Sprintf("%s;%d;%d;%d;%d;%d;%d", name, level, 40*n, 10+6*n, 2*n, n, 10*n)
		}},
		{"tanks.csv", "name,level,health,attack,defense", "model=ratio", func(name string, level, n int) string {
			return fmt.Sprintf("%s,%d,%d,%d,%d", name, level, 50*n, 12*n, 20*n)
		}},
		{"arpg.csv", "code,name,level,minHP,maxHP,toHit,minDamage,maxDamage,armorClass", "model=d100 id=code", func(name string, level, n int) string {
			return fmt.Sprintf("%s,Imp,%d,%d,%d,%d,%d,%d,%d", name, level, 10*n, 15*n, 30+10*n, n, 4*n, 10*n)
		}},
		{"exploding.csv", "name,tier,hp,damage", "model=plain level=tier", func(name string, level, n int) string {
			return fmt.Sprintf("%s,%d,%d,1d6!+%d fire", name, level, 15*n, n)
		}},
		{"rounds.csv", "name,cr,hp,ac,attack mod,dpr,num attacks", "damage=dpr", func(name string, level, n int) string {
			return fmt.Sprintf("%s,%d,%d,%d,%d,%d,2", name, level, 20*n, 12+n/2, 3+n/2, 6*n)
		}},
		{"table.csv", "name,level,hp_num,hp_sides,hp_bonus,melee_dice,melee_dice_sides", "hp=hp damage=melee", func(name string, level, n int) string {
			return fmt.Sprintf("%s,%d,%d,8,%d,%[3]d,4", name, level, n, 10*n)
		}},
		{"camel.csv", "name,spawnLevel,baseHp,attackPower,defensePower,expReward", "level=spawnlevel hp=basehp defence=defensepower reward=expreward", func(name string, level, n int) string {
			return fmt.Sprintf("%s,%d,%d,%d,%d,%d", name, level, 40*n, 10+6*n, 2*n, 10*n)
		}},
		{"lists.jsonl", "", "damage=actions_damage to_hit=actions_attack_bonus", func(name string, level, n int) string {
			first := strings.Repeat(`{"name": "Roar"}, `, n%2)
			return fmt.Sprintf(`{"name": %q, "level": %d, "hp": %d, "ac": 13, "actions": [%s{"attack_bonus": 4, "damage": "%dd6"}]}`, name, level, 20*n, first, n)
		}},
	} {
		rows := []string{c.header, c.row("Giant", 2, 7)}
		for i := range 16 {
			rows = append(rows, c.row(fmt.Sprint("Beast", string(rune('a'+i))), 1+i/2, 1+i/2))
		}
		d, report := audited(t, saved(t, c.file, strings.Join(rows, "\n")))
		for pair := range strings.FieldsSeq(c.guesses) {
			if !slices.ContainsFunc(d.Guesses, func(g Guess) bool { return g.What+"="+g.Choice == pair }) {
				t.Errorf("%s: no guess %s in %v", c.file, pair, d.Guesses)
			}
		}
		if marks := strings.Count(string(d.Files[0].Data), "# guess:"); marks < len(d.Guesses) {
			t.Errorf("%s: %d of %d guesses are marked in\n%s", c.file, marks, len(d.Guesses), d.Files[0].Data)
		}
		if worst := report.Creatures[0]; len(report.Creatures) != 17 || worst.Record.ID != "Giant" || worst.Effective < 6 || worst.Effective > 8 ||
			slices.ContainsFunc(report.Creatures[1:], func(c *audit.Creature) bool { return c.Has(audit.TooStrong, audit.TooWeak) }) {
			t.Errorf("%s: of %d, the worst is %s, at %v; then %v", c.file, len(report.Creatures), worst.Record.ID, worst.Effective, report.Creatures[1].Findings)
		}
	}
}

func TestOnlyCreaturesWithAPowerHaveItLeftOut(t *testing.T) {
	_, report := audited(t, saved(t, "a.csv", "name,level,hp,damage,drain\na,1,9,1d4,0\nb,2,18,1d6,\nc,2,18,1d6,0\nwight,3,27,1d8,2\n"))
	for _, c := range report.Creatures {
		if (c.Unpriced != nil) != (c.Record.ID == "wight") {
			t.Errorf("%s leaves out %v", c.Record.ID, c.Unpriced)
		}
	}
}

func TestAColumnThatCannotBeReadIsQuoted(t *testing.T) {
	_, err := From(saved(t, "m.csv", "name,level,hp\nRat,1,1.2k\nOx,2,3k\n"), Options{})
	if err == nil || !strings.Contains(err.Error(), `hp has "1.2k" on line 2`) {
		t.Errorf("got %v", err)
	}
}

func TestOneLevelIsEnough(t *testing.T) {
	_, report := audited(t, saved(t, "a.csv", "name,level,hp,damage\na,2,40,2d6\nb,2,41,2d6\nc,2,39,2d6\ngiant,2,80,4d6\n"))
	// Twice the hit points and damage is five steps of 15%.
	if giant := report.Creatures[0]; giant.Record.ID != "giant" || giant.Effective < 6 || giant.Effective > 8 || report.Creatures[1].Findings != nil {
		t.Errorf("%s is at %v, and then %v", giant.Record.ID, giant.Effective, report.Creatures[1].Findings)
	}
}

func TestTheSRDInEachFormat(t *testing.T) {
	testenv.Long(t)
	path := testenv.Data(t, "bestiaries", "srd-monsters.csv")
	rows := must(csv.NewReader(strings.NewReader(string(must(os.ReadFile(path))(t)))).ReadAll())(t)
	book, objects := excelize.NewFile(), []map[string]string{}
	for i, row := range rows {
		must(0, book.SetSheetRow("Sheet1", fmt.Sprint("A", i+1), &row))(t)
		objects = append(objects, map[string]string{})
		for j, cell := range row {
			objects[i][rows[0][j]] = cell
		}
	}
	var first string
	for _, path := range []string{path, saved(t, "a.xlsx", must(book.WriteToBuffer())(t).String()), saved(t, "a.json", string(must(json.Marshal(objects[1:]))(t)))} {
		d := must(From(path, Options{}))(t)
		chart := string(d.Files[1].Data)
		if first = cmp.Or(first, chart); d.Creatures != 324 || len(d.Skipped) != 10 || chart != first {
			t.Errorf("%s: %d creatures, %d skipped, and the chart\n%s", path, d.Creatures, len(d.Skipped), chart)
		}
	}
	if _, report := audited(t, path); len(report.Creatures) != 324 {
		t.Errorf("%d are measured", len(report.Creatures))
	}
}
