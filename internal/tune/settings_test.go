package tune

import (
	"testing"

	"github.com/steelyard/steelyard/internal/rules"
)

func TestRewritesGiveInheritedParamsALineOfTheirOwn(t *testing.T) {
	const head = "format: 1\nextends: starter\n"
	settings := []rules.Setting{{Name: "boss_hp", Value: 5}, {Name: "crit_bonus", Value: 0.6}}
	cases := []struct {
		modes      []string
		text, want string
	}{
		{nil, head, head + "\nparams:\n  crit_bonus: 60%\n  boss_hp: 5\n"},
		{nil, head + "params:\n    boss_hp: 4 # ours\n", head + "params:\n    crit_bonus: 60%\n    boss_hp: 5 # ours\n"},
		{nil, head + "params: {boss_hp: {max: 20}}\n", head + "params: {crit_bonus: 60%, boss_hp: {value: 5, max: 20}}\n"},
		{[]string{"pvp"}, "format: 1\r\nextends: starter", "format: 1\r\nextends: starter\r\nparams:\r\n  boss_hp: 5\r\n\r\nmodes:\r\n  pvp:\r\n    crit_bonus: 60%\r\n"},
	}
	for _, c := range cases {
		r, err := rules.Load("fork.yaml", rules.Options{Read: func(string) ([]byte, error) { return []byte(c.text), nil }})
		if err != nil {
			t.Fatal(err)
		}
		rewrites, err := Rewrites(r, c.modes, settings)
		if err != nil || len(rewrites) != 1 {
			t.Fatalf("%q: %d files, %v", c.text, len(rewrites), err)
		}
		if rewrites[0].Text != c.want {
			t.Errorf("got %q\nwant %q", rewrites[0].Text, c.want)
		}
	}
}
