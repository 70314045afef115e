package play

import (
	"strings"
	"testing"

	"github.com/steelyard/steelyard/internal/rules"
)

func TestWriteChangesOnlyTheList(t *testing.T) {
	const head = "format: 1\nactions: {a: {damage: 1}, b: {damage: 2}}\n"
	const block = "    actions:\n      - use: b\n        when: min(self.hp, 3) > 1\n      - a"
	const flow = "actions: [{use: b, when: 'min(self.hp, 3) > 1'}, a]"
	for name, c := range map[string]struct{ before, after string }{
		"a list in brackets": {
			"creatures:\n  c:\n    actions: [a,\n    b] # old\n    stats: {hp: 5} # kept\n",
			"creatures:\n  c:\n" + block + " # old\n    stats: {hp: 5} # kept\n",
		},
		"dashes that are not indented": {
			"creatures:\n  c:\n    stats: {hp: 5}\n    actions:\n    - a\n\n    - use: b\n      aim: random\n\n  # kept\n  d: {like: c}",
			"creatures:\n  c:\n    stats: {hp: 5}\n" + block + "\n\n  # kept\n  d: {like: c}",
		},
		"a comment beside the key": {
			"creatures:\n  c:\n    stats: {hp: 5}\n    actions: # kept\n      - a\n      - b\n",
			"creatures:\n  c:\n    stats: {hp: 5}\n" + strings.Replace(block, "actions:", "actions: # kept", 1) + "\n",
		},
		"an inherited list": {
			"creatures:\n  d: {stats: {hp: 5}, actions: [a, b]}\n  c:\n    like: d",
			"creatures:\n  d: {stats: {hp: 5}, actions: [a, b]}\n  c:\n    like: d\n" + block,
		},
		"a creature in braces": {
			"creatures:\n  c: {actions: [{use: a, when: 'hp > 1'}, \"b\"], stats: {hp: 5}}\n",
			"creatures:\n  c: {" + flow + ", stats: {hp: 5}}\n",
		},
		"braces with no list": {
			"creatures: {d: {stats: {hp: 5}, actions: [a, b]}, c: {like: d}}\n",
			"creatures: {d: {stats: {hp: 5}, actions: [a, b]}, c: {" + flow + ", like: d}}\n",
		},
		"an alias": {"creatures:\n  d:\n    stats: {hp: 5}\n    actions: &both [a, b]\n  c:\n    like: d\n    actions: *both\n", ""},
	} {
		for _, style := range []*strings.Replacer{strings.NewReplacer(), strings.NewReplacer("format", "\ufeffformat", "\n", "\r\n")} {
			read := func(string) ([]byte, error) { return []byte(style.Replace(head + c.before)), nil }
			r := must(rules.Load("test.yaml", rules.Options{Read: read}))(t)
			a, _ := r.Actions.Get("a")
			b, _ := r.Actions.Get("b")
			list := List{Owner{Key: "c", Name: "c"}, []rules.Entry{
				{When: parse("min(self.hp, 3) > 1"), Options: []rules.Option{{Action: b}}}, {Options: []rules.Option{{Action: a}}},
			}}
			w, _, err := Write(r, []List{list})
			if refused := c.after == ""; refused != (err != nil) || !refused && string(w.Data) != style.Replace(head+c.after) {
				t.Errorf("%s: %v\n%q", name, err, w.Data)
			}
		}
	}
}
