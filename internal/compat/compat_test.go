package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/steelyard/steelyard/internal/testenv"
)

// A change to a sample, and the breach that it must give; "" for a change that keeps the promise.
type change struct{ old, updated, breach string }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func tryChanges(t *testing.T, sample string, compare func(changed string) []breach, changes ...change) {
	t.Helper()
	for _, c := range changes {
		if !strings.Contains(sample, c.old) {
			t.Fatalf("the sample has no %s", c.old)
		}
		found := compare(strings.Replace(sample, c.old, c.updated, 1))
		if (c.breach == "") != (len(found) == 0) || !strings.Contains(fmt.Sprint(found), c.breach) {
			t.Errorf("%s for %s gave %v, want %q", c.updated, c.old, found, c.breach)
		}
	}
}

func treeOf(t *testing.T, files map[string]string) *tree {
	root := t.TempDir()
	for name, text := range files {
		path := filepath.Join(root, name)
		must(0, os.MkdirAll(filepath.Dir(path), 0o777))
		must(0, os.WriteFile(path, []byte(text), 0o666))
	}
	return newTree(root, must(filepath.Abs("../..")), t.TempDir())
}

func TestGoGuard(t *testing.T) {
	testenv.Long(t)
	const sample = "package game\ntype Odds struct{ Win float64 }\nfunc Load(name string) Odds { return Odds{} }\n"
	module := func(code string) *tree {
		return treeOf(t, map[string]string{"go.mod": "module game\ngo 1.26\n", "game.go": code})
	}
	tryChanges(t, sample, func(changed string) []breach { return must(checkGoAPI(module(sample), module(changed))) },
		change{"Win float64", "Win, Fled float64", ""},
		change{"Win float64", "Won float64", "Odds.Win removed"},
		change{"name string", "name string, strict bool", "Load changed"},
	)
}

func TestJavaScriptGuard(t *testing.T) {
	testenv.Long(t)
	if _, err := os.Stat("../../js/node_modules"); err != nil {
		t.Skip("npm ci has not been run in js")
	}
	const sample = `export interface Options { seed?: number }
		export interface Odds { win: number; kind: "exact" | "sampled"; rolls?: number[] }
		export declare class Ruleset { odds(fight: string, options?: Options): Odds }`
	describe := func(code string) surface {
		return must(javaScriptSurface(treeOf(t, map[string]string{"js/src/steelyard.ts": code})))
	}
	before := describe(sample)
	tryChanges(t, sample, func(changed string) []breach { return before.breaches(describe(changed)) },
		change{"seed?: number", "seed?: number | bigint; fights?: number", ""},
		change{"seed?", "seed", "needs seed"},
		change{"options?", "options", "needs argument 2"},
		change{"win:", "win?:", ".win > may be undefined"},
		change{"; rolls?: number[]", "", ".rolls gone"},
		change{"odds(", "chances(", "Ruleset > .odds gone"},
	)
}

func TestHTTPGuard(t *testing.T) {
	const sample = `{"paths": {"/api/fight": {"post": {
		"requestBody": {"content": {"application/json": {"schema": {"$ref": "#/components/schemas/In"}}}},
		"responses": {"200": {"content": {"application/json": {"schema": {"$ref": "#/components/schemas/Out"}}}}}}}},
		"components": {"schemas": {
		"In": {"required": [], "properties": {"method": {"type": "string", "enum": ["auto", "exact"]}, "level": {"type": "integer"}}},
		"Out": {"required": ["win"], "properties": {"win": {"type": "number"}, "parts": {"items": {"$ref": "#/components/schemas/Out"}}}}}}}`
	before := must(openAPISurface([]byte(sample)))
	tryChanges(t, sample, func(changed string) []breach { return before.breaches(must(openAPISurface([]byte(changed)))) },
		change{`"level":`, `"party": {"required": ["size"]}, "level":`, ""},
		change{`"exact"`, `"exact", "sampled"`, ""},
		change{`"/api/fight"`, `"/api/battle"`, "POST /api/fight gone"},
		change{`"level"`, `"lvl"`, ".level gone"},
		change{`, "exact"`, ``, "= exact gone"},
		change{`"required": []`, `"required": ["level"]`, "needs level"},
		change{`"integer"`, `"integer", "maximum": 99`, "maximum 99"},
		change{`["win"]`, `[]`, "always has win gone"},
		change{`"number"`, `["number", "null"]`, "may be null"},
	)
}

func TestCommandsGuard(t *testing.T) {
	const sample = "Flags:\n      --brief        only the odds\n  -o, --output FILE  write to FILE\n"
	describe := func(help string) surface {
		s := newSurface()
		s.addCommand("fight", help)
		return s
	}
	tryChanges(t, sample, func(changed string) []breach { return describe(sample).breaches(describe(changed)) },
		change{"write to FILE\n", "save it\n      --level N   the level\n", ""},
		change{"--brief", "--short", "--brief gone"},
		change{"-o,", "   ", "--output > -o gone"},
		change{"--brief  ", "--brief N", "needs a value"},
		change{"--output FILE", "--output", "takes a value gone"},
	)
}

func trialOf(before, after string) (t trial) {
	t.line = "fight a vs b"
	must(0, json.Unmarshal([]byte(before), &t.before.value))
	t.after.err = json.Unmarshal([]byte(after), &t.after.value)
	return t
}

const exactResult = `{"win": 0.25, "solver": "race", "unresolved": 1e-13, "actions": [{"name": "bite", "uses": 2}],
	"rounds": {"max": 9, "outcomes": [{"value": 1, "p": 0.5}, {"value": 9, "p": 1e-12}]}}`

func TestJSONGuard(t *testing.T) {
	tryChanges(t, exactResult, func(changed string) []breach { return compareFields([]trial{trialOf(exactResult, changed)}) },
		change{`"win": 0.25`, `"win": 0.5, "fled": 0`, ""},
		change{`"uses"`, `"used"`, "fight > .actions > [] > .uses gone"},
		change{`0.25`, `"25%"`, ".win > number gone"},
		change{`{"win"`, `no JSON`, "invalid character"},
	)
	failing := trialOf(exactResult, exactResult)
	failing.after.status = 1
	if len(compareFields([]trial{failing})) != 1 {
		t.Error("another exit status passed")
	}
}

func TestResultsGuard(t *testing.T) {
	tryChanges(t, exactResult, func(changed string) []breach { return compareResult(trialOf(exactResult, changed)) },
		change{`0.25, "solver": "race"`, `0.2500000000001, "solver": "states"`, ""},
		change{`, {"value": 9, "p": 1e-12}`, ``, ""},
		change{`[{"name"`, `[{"name": "flee", "uses": 0}, {"name"`, ""},
		change{`0.25`, `0.2500001`, ".win 0.2500001, was 0.25"},
		change{`"uses": 2`, `"uses": 0`, ".actions[bite].uses 0, was 2"},
		change{`"value": 1`, `"value": 2`, ".rounds.outcomes[1] 0, was 0.5"},
	)
	const sampled = `{"method": "sampled", "win": 0.5, "margin": 0.01, "rounds": {"mean": 8, "margin": 0.1}}`
	tryChanges(t, sampled, func(changed string) []breach { return compareResult(trialOf(sampled, changed)) },
		change{"0.5", "0.52", ""},
		change{"0.5", "0.55", ".win"},
		change{"8", "9", ".rounds.mean"},
	)
}

func TestSavesGuard(t *testing.T) {
	const contents = `{"hp": 61, "statuses": [{"name": "warded"}], "outcome": "ongoing"}`
	const sample = `{"step 1": ` + contents + `}`
	tryChanges(t, sample, func(changed string) []breach { return must(compareSaves([]byte(sample), []byte(changed))) },
		change{`"hp"`, `"gauge": 3, "hp"`, ""},
		change{`61`, `60`, ".hp 60, was 61"},
		change{`{"name": "warded"}`, ``, "[warded].name gone"},
		change{`"ongoing"`, `"draw"`, ".outcome draw"},
		change{contents, `"unknown field"`, "unknown field"},
	)
}

func TestNamesGuard(t *testing.T) {
	const sample = `{"offers": {"diku": true, "diku > param haste": true}}`
	before := must(parseSurface([]byte(sample), nil))
	tryChanges(t, sample, func(changed string) []breach { return before.breaches(must(parseSurface([]byte(changed), nil))) },
		change{`"diku":`, `"smaug": true, "diku":`, ""},
		change{"haste", "speed", "diku > param haste gone"},
	)
}

func TestExceptions(t *testing.T) {
	must(parseExceptions(exceptionList))
	for _, bad := range []string{"results: fight a vs b: .win", "results: fight a vs b: .win | ", "* | everything"} {
		if _, err := parseExceptions(bad); err == nil {
			t.Errorf("%q was taken", bad)
		}
	}
	list := must(parseExceptions("results: fight *: .casualty | a draw counted as one"))
	found := []breach{{place: "fight a vs b: .casualty"}, {place: "fight a vs b: .win"}}
	if len(list.excuse("saves", found)) != 2 || list.checkUsed(guards) == nil {
		t.Error("an exception served another guard, or passed unused")
	}
	if left := list.excuse("results", found); len(left) != 1 || left[0] != found[1] || list.checkUsed(guards) != nil {
		t.Errorf("it left %v", left)
	}
}

func TestAShallowCloneFetchesTheRelease(t *testing.T) {
	testenv.Long(t)
	origin, clone := treeOf(t, map[string]string{"version": "released"}), t.TempDir()
	git := func(args ...string) {
		must(output(origin.root, nil, "git", append([]string{"-c", "user.name=test", "-c", "user.email=test@example.com"}, args...)...))
	}
	git("init")
	git("add", ".")
	git("commit", "-m", "Release")
	released := must(origin.commit("HEAD"))
	git("rm", "version")
	git("commit", "-m", "Go on")
	git("clone", "--depth=1", "file://"+filepath.ToSlash(origin.root), clone)

	now := must(checkout(clone))
	if _, err := now.commit(released); err == nil {
		t.Fatal("the clone has the release already")
	}
	if text := must(os.ReadFile(filepath.Join(must(now.release(released, t.TempDir())).root, "version"))); string(text) != "released" {
		t.Errorf("the release holds %q", text)
	}
	if _, err := now.release("v9.9.9", t.TempDir()); err == nil {
		t.Error("a release that is nowhere was passed over")
	}
}
