package rpgmaker_test

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/steelyard/steelyard/internal/app"
)

// fields are those of one entry of a database, and an edit is entries by name: skill3, or system.
type (
	fields = map[string]any
	edit   = map[string]fields
)

func list(items ...any) []any { return append([]any{}, items...) }

func trait(code, id int, value float64) fields {
	return fields{"code": code, "dataId": id, "value": value}
}

func effect(code, id int, first, second float64) fields {
	return fields{"code": code, "dataId": id, "value1": first, "value2": second}
}

func damage(kind int, formula string) fields { return fields{"type": kind, "formula": formula} }

// uses is an enemy's action: a skill, a rating, and perhaps a condition's type and its two parameters.
func uses(skill, rating int, condition ...float64) fields {
	condition = append(condition, 0, 0, 0)
	return fields{"skillId": skill, "rating": rating, "conditionType": condition[0], "conditionParam1": condition[1], "conditionParam2": condition[2]}
}

func command(indent, code int, parameters ...any) fields {
	return fields{"code": code, "indent": indent, "parameters": list(parameters...)}
}

func page(conditions fields, span int, commands ...any) fields {
	return fields{"conditions": conditions, "span": span, "list": commands}
}

func onTurn(first, every int) fields {
	return fields{"turnValid": true, "turnA": first, "turnB": every}
}

func onSwitch(id int) fields { return fields{"switchValid": true, "switchId": id} }

func pages(all ...any) fields { return fields{"pages": all} }

// stats are an enemy's, with 20 MP and a slow agility.
func stats(hp, attack int) []int { return []int{hp, 20, attack, 0, 0, 0, 10, 0} }

var fileOf = map[string]string{
	"actor": "Actors", "class": "Classes", "skill": "Skills", "item": "Items", "weapon": "Weapons", "armor": "Armors",
	"enemy": "Enemies", "troop": "Troops", "state": "States", "event": "CommonEvents",
}

// arena returns the files of an MZ project in which nothing is rolled. The actor strikes first, and both it
// and the enemy have 100 HP and hit for 10, so it wins in round 10 with 10 HP left.
func arena(changes edit) map[string][]byte {
	var curves [][]int
	for _, value := range []int{100, 20, 10, 0, 0, 0, 100, 0} {
		curves = append(curves, slices.Repeat([]int{value}, 11))
	}
	defaults := edit{
		"actor":  {"classId": 1, "initialLevel": 1, "maxLevel": 10},
		"class":  {"params": curves, "expParams": list(30, 20, 30, 30), "traits": list(trait(22, 0, 1), trait(41, 1, 1), trait(51, 1, 1), trait(52, 1, 1))},
		"skill":  {"scope": 1, "occasion": 1, "repeats": 1, "successRate": 100, "stypeId": 1},
		"item":   {"scope": 7, "repeats": 1, "successRate": 100, "consumable": true},
		"enemy":  {"params": stats(100, 10), "actions": list(uses(1, 5)), "traits": list(trait(22, 0, 1))},
		"troop":  {"members": list(fields{"enemyId": 1})},
		"state":  {"removeAtBattleEnd": true},
		"weapon": {"etypeId": 1, "wtypeId": 1},
		"armor":  {"etypeId": 2, "atypeId": 1},
	}
	entries := edit{
		"system": {"battleSystem": 0, "partyMembers": list(1), "equipTypes": list("", "Weapon", "Shield")},
		"actor1": {}, "actor2": {}, "class1": {}, "enemy1": {}, "troop1": {}, "state1": {"restriction": 4},
		"skill1": {"hitType": 1, "stypeId": 0, "damage": damage(1, "a.atk")},
	}
	for key, own := range changes {
		entries[key] = merged(entries[key], own)
	}
	lists := map[string][]fields{}
	for key, own := range entries {
		kind := strings.TrimRight(key, "0123456789")
		id, _ := strconv.Atoi(key[len(kind):])
		lists[kind] = append(lists[kind], make([]fields, max(0, id+1-len(lists[kind])))...)
		lists[kind][id] = merged(defaults[kind], fields{"id": id, "name": key}, own)
	}
	files := map[string][]byte{}
	files["game/data/System.json"], _ = json.Marshal(entries["system"])
	for kind, file := range fileOf {
		text := []byte("[\nnull")
		for _, entry := range lists[kind][min(1, len(lists[kind])):] {
			line, _ := json.Marshal(entry)
			text = append(append(text, ",\n"...), line...)
		}
		files["game/data/"+file+".json"] = append(text, "\n]"...)
	}
	return files
}

func merged(all ...fields) fields {
	result := fields{}
	for _, own := range all {
		maps.Copy(result, own)
	}
	return result
}

var mv = fields{"battleSystem": nil}

// open loads a project, under a ruleset that extends it with some more YAML.
func open(files map[string][]byte, extension string) (*app.Session, error) {
	files["steelyard.yaml"] = []byte("format: 1\nextends: game\n" + extension)
	return app.Open(app.Options{Read: func(path string) ([]byte, error) {
		if data, ok := files[filepath.ToSlash(path)]; ok {
			return data, nil
		}
		return nil, fmt.Errorf("cannot read %s: %w", path, fs.ErrNotExist)
	}})
}

func must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func fight(t testing.TB, s *app.Session, text string, fights int64, setup app.Setup) *app.FightResult {
	t.Helper()
	return must(s.Fight(t.Context(), app.FightRequest{Setup: setup, Solving: app.Solving{Fights: fights, Workers: 1}, Sides: app.Sides{Fight: text}}))(t)
}

func near(t testing.TB, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s: got %v, want %v ± %v", what, got, want, tolerance)
	}
}
