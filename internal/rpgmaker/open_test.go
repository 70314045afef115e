package rpgmaker_test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/steelyard/steelyard/internal/app"
	"github.com/steelyard/steelyard/internal/testenv"
)

const example = "../../examples/lantern"

func TestAnyPathOfAProjectOpensIt(t *testing.T) {
	deployed := t.TempDir()
	if err := os.CopyFS(filepath.Join(deployed, "www"), os.DirFS(example)); err != nil {
		t.Fatal(err)
	}
	for _, path := range []string{example, example + "/data/", example + "/data/System.json", example + "/game.rmmzproject", deployed, deployed + "/www"} {
		r := must(app.Open(app.Options{Rules: path}))(t).Rules
		if r.Name != "Lantern Marsh" || r.Project.Maker != "RPG Maker MZ" || len(r.LeftOut) != 1 {
			t.Errorf("%s is %s, of %s, and leaves out %v", path, r.Name, r.Project.Maker, r.LeftOut)
		}
	}
}

func TestOlderProjectsAreNamed(t *testing.T) {
	for file, want := range map[string]string{"Game.rvproj2": "VX Ace", "Data/Actors.rxdata": "XP", "Data/System.rvdata": "VX project"} {
		if _, err := open(map[string][]byte{"game/" + file: {4, 8}}, ""); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("with %s: %v", file, err)
		}
	}
}

func TestBrokenFilesAreErrorsWithPlaces(t *testing.T) {
	for text, want := range map[string]string{
		"[\nnull,\n{\"id\":1,\"params\":[1,2": "Enemies.json:3:22: this file is cut off",
		"":                                    "Enemies.json:1:1: this file is cut off",
		"[\nnull,\n{\"id\":1,,}]":             "Enemies.json:3:9: this is not valid JSON",
		"[\nnull,\n{\"params\":[\"many\"]}]":  "Enemies.json:3:12: expected a number",
		"[\nnull,\n{\"actions\":5}]":          "Enemies.json:3:12: expected a list",
		"{}":                                  "Enemies.json:1:1: expected a list",
		strings.Repeat("[", 50_000):           "Enemies.json:1:",
		"[" + strings.Repeat("{},", 20_000) + "{}]": "more than the limit",
	} {
		files := arena(nil)
		files["game/data/Enemies.json"] = []byte(text)
		if _, err := open(files, ""); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: %v", text, err)
		}
	}
}

func TestNamesAreTheEditors(t *testing.T) {
	session := must(open(arena(edit{
		"actor1": {"name": "勇者"}, "enemy1": {"name": "Slime"}, "enemy2": {"name": "Bat"}, "enemy3": {"name": "Bat"}, "enemy4": {"name": "Enemy 1"},
		"enemy5": {"name": ""}, "enemy6": {"name": "Boss: \x1b[2JKing"}, "troop1": {"name": "Slime"}, "troop2": {"name": "Slime*2"},
	}), "creatures: {勇者: {actions: [skill1]}}"))(t)
	for typed, want := range map[string]string{
		"enemy1": "Slime", "slime": "Slime", "enemy3": "Bat (enemy3)", "enemy4": "Enemy 1 (enemy4)", "enemy5": "enemy5",
		"enemy6": "Boss： �[2JKing", "troop1": "Slime (troop1)", "slime2": "Slime*2",
	} {
		names := fight(t, session, "勇者 vs "+typed, 1, app.Setup{}).Names
		if got, _, _ := strings.Cut(names.Right[0], "@"); got != want || names.Left[0] != "勇者@1" {
			t.Errorf("%s is called %v", typed, names)
		}
	}
	if _, err := session.Fight(t.Context(), app.FightRequest{Sides: app.Sides{Fight: "party vs bat"}}); !strings.Contains(fmt.Sprint(err), "write enemy2 or enemy3") {
		t.Errorf("a name that two share gives %v", err)
	}
}

func TestOnlyWhatBearsOnAFightIsLeftOut(t *testing.T) {
	files := arena(edit{
		"enemy1": {"note": "A remark.\n<Steal: 3>\n<Steal: 3>"}, "enemy2": {"note": "<Elsewhere>"}, "skill3": {"note": "<Later>", "damage": damage(1, "9")},
		"class1": {"learnings": list(fields{"level": 5, "skillId": 3})},
		"troop1": pages(page(atStart, 0, command(0, 355, "$gameParty.gainGold(5)"), command(0, 101))),
	})
	files["game/js/plugins.js"] = []byte("// A comment [\nvar $plugins =\n[{\"name\":\"On\",\"status\":true},{\"name\":\"Off\",\"status\":false}];")
	session := must(open(files, ""))(t)
	for _, c := range []struct{ fight, mode, want string }{
		{"party vs enemy1", "", "note tags <Steal: 3>; plugins: On"},
		{"party@5 vs troop1", "no_events", "note tags <Steal: 3>; note tags <Later>; plugins: On"},
		{"party vs troop1", "", "note tags <Steal: 3>; on page 1, a script call: $gameParty.gainGold(5); plugins: On"},
	} {
		var got []string
		for _, o := range fight(t, session, c.fight, 1, app.Setup{Modes: strings.Fields(c.mode)}).Omissions() {
			got = append(got, o.What)
		}
		if strings.Join(got, "; ") != c.want {
			t.Errorf("%s leaves out %q", c.fight, got)
		}
	}
}

func TestWhatDiffersFromTheEngineIsNamed(t *testing.T) {
	hurts, force := command(0, 331, 0, 1, 0, 1, false), command(0, 339, 0, 0, 1, -1)
	wounded := fields{"enemyValid": true, "enemyHp": 50}
	area := func(kind int, formula string) edit {
		return edit{"skill1": {"scope": 2, "damage": damage(kind, formula)}}
	}
	for _, c := range []struct {
		want string // nothing, for a near relative that is exact
		edit edit
	}{
		{"span Moment", edit{"troop1": pages(page(wounded, 2, hurts))}},
		{"", edit{"troop1": pages(page(onSwitch(1), 2, hurts, command(0, 121, 1, 1, 1)))}},
		{"order of pages", edit{"troop1": pages(slices.Repeat(list(page(wounded, 0, hurts)), 9)...)}},
		{"", edit{"troop1": pages(slices.Repeat(list(page(wounded, 0, command(0, 332, 0, 0, 0, 1))), 9)...)}},
		{"action end that MV skips", edit{"system": mv, "troop1": pages(page(wounded, 0, force))}},
		{"has fled", edit{"troop1": pages(page(wounded, 0, force)), "skill1": {"effects": list(effect(41, 0, 0, 0))}}},
		{"extra turn end", edit{"troop1": pages(page(atStart, 0, force), page(fields{"turnEnding": true}, 0, hurts))}},
		{"nobody has fallen", edit{"troop1": pages(page(atStart, 0, command(0, 339, 0, 0, 3, -1))), "skill3": {"scope": 9}}},
		{"formula on the next", area(5, "a.hp / 9")},
		{"formula on the next", area(1, "v[1] = $gameVariables.value(1) + 1")},
		{"", area(1, "a.hp / 9")},
		{"has been reflected", edit{"skill1": {"hitType": 2, "repeats": 2, "damage": damage(5, "9")}, "enemy1": {"traits": list(trait(22, 5, 0.5))}}},
		{"same hit knocks out", edit{"skill1": {"effects": list(effect(11, 0, 0, 1))}}},
		{"what it gains", edit{"actor1": {"traits": list(trait(21, 2, 2))}, "skill1": {"effects": list(effect(42, 2, 1, 0))}}},
		{"doubled gold", edit{"actor1": {"traits": list(trait(64, 4, 1))}}},
		{"auto-battle", edit{"actor1": {"traits": list(trait(62, 0, 1))}}},
	} {
		got := fight(t, must(open(arena(c.edit), ""))(t), "actor1 vs troop1", 1, app.Setup{}).Omissions()
		if (c.want == "") != (len(got) == 0) || !strings.Contains(fmt.Sprint(got), c.want) {
			t.Errorf("%v leaves out %v, want %q", c.edit, got, c.want)
		}
	}
}

func TestWhatIsShownIsTheSameRuleset(t *testing.T) {
	project := must(app.Open(app.Options{Rules: example}))(t)
	text := must(project.Show(nil))(t).YAML
	copied := must(app.Open(app.Options{Rules: "copy.yaml", Read: func(string) ([]byte, error) { return []byte(text), nil }}))(t)
	want, got := fight(t, project, "party@9 vs troop7", 300, app.Setup{}), fight(t, copied, "party@9 vs troop7", 300, app.Setup{})
	if got.Win != want.Win || got.Rounds.Mean != want.Rounds.Mean {
		t.Errorf("the copy gives %v, and the project %v", got.Odds, want.Odds)
	}
}

func TestAuditOfAnUntidyDatabase(t *testing.T) {
	session := must(open(arena(edit{
		"actor1":  {"equips": list(9, 1)},
		"actor2":  {"classId": 7},
		"armor1":  {"atypeId": 5},
		"weapon1": {"price": 10, "params": list(0, 0, 5)},
		"weapon2": {"price": 20, "params": list(0, 0, 4)},
		"weapon3": {"price": 30, "params": list(0, 0, 4), "traits": list(trait(11, 2, 0.5))},
		"skill3":  {"damage": damage(1, "a.atk * 0 - b.def")},
		"skill4":  {"damage": damage(1, "a.level * 3")},
		"skill5":  {"damage": damage(1, "a.atk +"), "mpCost": 21},
		"skill6":  {"name": ""},
		"enemy1":  {"params": stats(10, 1), "actions": list(uses(1, 5), uses(3, 2), uses(4, 5), uses(5, 5), uses(6, 5), uses(99, 5))},
		"troop2":  {"members": list(fields{"enemyId": 8})},
	}), ""))(t)
	result := must(session.Audit(t.Context(), app.AuditRequest{}))(t)
	found := map[string]int{}
	for _, p := range result.Problems {
		found[fmt.Sprintf("%s %s %s:%d", p.Kind, p.ID, filepath.Base(p.File), p.Line)]++
	}
	want := map[string]int{
		"missing_entry actor1 Actors.json:3": 1, "missing_entry actor2 Actors.json:4": 1, "gear_dropped actor1 Actors.json:3": 1,
		"gear_outclassed weapon2 Weapons.json:4": 1, "formula_zero skill3 Skills.json:5": 1, "formula_fails skill5 Skills.json:7": 1,
		"never_used enemy1 Enemies.json:3": 2, "formula_zero enemy1 Enemies.json:3": 1, "blank_entry enemy1 Enemies.json:3": 1,
		"missing_entry enemy1 Enemies.json:3": 1, "missing_entry troop2 Troops.json:4": 1, "blank_entry troop2 Troops.json:4": 1,
	}
	if !maps.Equal(found, want) {
		t.Errorf("found %v", slices.Sorted(maps.Keys(found)))
	}
	if troops := result.Project.Troops; len(troops) != 1 || *troops[0].WinLevel != 1 || troops[0].Rounds != 1 {
		t.Errorf("the troops are %+v", troops)
	}
}

// Definitions are read as they are first asked for, which jobs do side by side.
func TestFightsSideBySideOnAFreshProject(t *testing.T) {
	session := must(app.Open(app.Options{Rules: example}))(t)
	var group sync.WaitGroup
	for troop := 1; troop <= 7; troop++ {
		group.Go(func() {
			request := app.FightRequest{Solving: app.Solving{Fights: 20}, Sides: app.Sides{Fight: fmt.Sprint("party@30 vs troop", troop)}, Brief: true}
			if result, err := session.Fight(t.Context(), request); err != nil || result.Win != 1 {
				t.Errorf("troop %d: %v, %v", troop, result, err)
			}
		})
	}
	group.Wait()
}

// Whatever numbers a database holds, it opens and its fights run.
func TestAnyNumbersOpen(t *testing.T) {
	for _, story := range stories {
		for _, wild := range []string{"-7", "99999", "0"}[:testenv.Count(1, 3)] {
			files := arena(story.edit)
			for path, data := range files {
				files[path] = []byte(strings.NewReplacer(`Id":2`, `Id":`+wild, `Id":3`, `Id":`+wild, `,0,`, ","+wild+",", `"value":1`, `"value":`+wild).Replace(string(data)))
			}
			session, err := open(files, "")
			if err == nil && !strings.Contains(story.fight, "party") {
				_, err = session.Fight(t.Context(), app.FightRequest{Solving: app.Solving{Fights: 2}, Sides: app.Sides{Fight: "party vs troop1"}, Brief: true})
			}
			if err != nil {
				t.Errorf("%s, with %s: %v", story.name, wild, err)
			}
		}
	}
}
