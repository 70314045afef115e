package schema

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"go.yaml.in/yaml/v4"

	"github.com/steelyard/steelyard/internal/rules"
)

func TestEveryKeyIsDescribedOnce(t *testing.T) {
	for kind, form := range rules.Forms() {
		for i, key := range form.Keys {
			if key.Doc == "" || key.Holds == nil {
				t.Errorf("%s's key %s has no meaning", kind, key.Name)
			}
			if slices.ContainsFunc(form.Keys[:i], func(k rules.Key) bool { return k.Name == key.Name }) {
				t.Errorf("%s has the key %s twice", kind, key.Name)
			}
		}
	}
}

// Goals and bestiaries have pages of their own.
func TestEveryKeyAndMomentIsInTheManual(t *testing.T) {
	var manual []byte
	for _, page := range []string{"rulesets", "reactions", "fights"} {
		text, err := os.ReadFile("../../docs/" + page + ".md")
		if err != nil {
			t.Fatal(err)
		}
		manual = append(manual, text...)
	}
	written := map[string]bool{}
	for _, code := range regexp.MustCompile("(?s)```.*?```|`[^`]*`").FindAll(manual, -1) {
		for _, word := range regexp.MustCompile(`\w+`).FindAll(code, -1) {
			written[string(word)] = true
		}
	}
	for kind, form := range rules.Forms() {
		for _, key := range form.Keys {
			if !written[key.Name] && !slices.Contains([]string{"goal", "bestiary", "layout", "gear", "field"}, kind) {
				t.Errorf("the manual lacks %s's key %s", kind, key.Name)
			}
		}
	}
	for _, moment := range strings.Split((^rules.Moment(0)).String(), " or ") {
		if !written[moment] {
			t.Errorf("the manual lacks the moment %s", moment)
		}
	}
}

func validator(t *testing.T) func(text []byte) error {
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(JSON()))
	compiler := jsonschema.NewCompiler()
	if err == nil {
		err = compiler.AddResource(File, document)
	}
	if err != nil {
		t.Fatal(err)
	}
	compiled := compiler.MustCompile(File)
	return func(text []byte) error {
		var value any
		if err := yaml.Unmarshal(text, &value); err != nil {
			return err
		}
		return compiled.Validate(withTextKeys(value))
	}
}

func withTextKeys(value any) any {
	switch value := value.(type) {
	case map[any]any:
		object := map[string]any{}
		for key, item := range value {
			object[fmt.Sprint(key)] = item
		}
		return withTextKeys(object)
	case map[string]any:
		for key, item := range value {
			value[key] = withTextKeys(item)
		}
	case []any:
		for i, item := range value {
			value[i] = withTextKeys(item)
		}
	}
	return value
}

func TestEveryRulesetInTheRepositoryIsValid(t *testing.T) {
	validate, checked := validator(t), 0
	inDocs := regexp.MustCompile("(?s)```yaml[^\n]*\n(format: 1\n.*?)```")
	for _, folder := range []string{"rulesets", "examples", "testdata", "docs"} {
		err := filepath.WalkDir("../../"+folder, func(path string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			text, err := os.ReadFile(path)
			found := inDocs.FindAllSubmatch(text, -1)
			if filepath.Ext(path) == ".yaml" {
				found = [][][]byte{{nil, text}}
			}
			for _, match := range found {
				checked++
				if err := validate(match[1]); err != nil {
					t.Errorf("%s: %v", path, err)
				}
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	if checked < 8 {
		t.Errorf("only %d rulesets were found", checked)
	}
}

func TestMistakesAreCaught(t *testing.T) {
	validate := validator(t)
	for text, want := range map[string]string{
		"creatuers: {}":                                         "creatuers",
		"creatures: {rat: {stat: {hp: 1}}}":                     "stat",
		"creatures: {rat: {actions: [{use: bite, wen: 1}]}}":    "wen",
		"creatures: {rat: {resources: {mana: {gian: 1}}}}":      "gian",
		"actions: {bite: {target: foe}}":                        "/actions/bite/target",
		"actions: {bite: {apply: {poisoned: {trns: 2}}}}":       "trns",
		"actions: {bite: {damage: [1, 2]}}":                     "/actions/bite/damage",
		"groups: {rats: [{creature: rat, cuont: 2}]}":           "cuont",
		"goals: {fair: {fight: a vs b, expect: {wins: 50%..}}}": "wins",
	} {
		if err := validate([]byte("format: 1\n" + text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", text, err)
		}
	}
	if !json.Valid(JSON()) || !bytes.Equal(JSON(), JSON()) {
		t.Error("the schema is not the same JSON each time")
	}
}
