package export

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"
)

func TestExamples(t *testing.T) {
	const duel = `(?s)The knight \w+ for \d+, which leaves \d+\.\nThe ogre .*leaves 0\.\nThe (knight|ogre) wins\.`
	for i, example := range []struct{ folder, ruleset, prefix, command, want string }{
		// The chart's row 12 is 148 to 160, 13000, THAC0 9, AC 2 and 2d7+1. Gold is 0.25 * 154 * 9 * 1.55 * 1.4.
		{
			"mud", "diku", "mud", gcc + "medit.c level.c rules/mud_rules.c -lm && ./a.out 12 && ! ./a.out 40",
			`level 12: hp 1d13\+147, damage 2d7\+1, hitroll 11, AC 20, exp 13000, gold 752\nNo change: table chart has no such row`,
		},
		{"csharp", party, "", mcs + "Duel.cs rules/PartyRules.cs && mono Duel.exe", duel},
		{"godot", party, "", godot + "duel.gd", duel},
	} {
		t.Run(example.folder, func(t *testing.T) {
			toolchains[i].need(t)
			t.Parallel()
			folder := t.TempDir()
			if err := os.CopyFS(folder, os.DirFS("../../examples/export/"+example.folder)); err != nil {
				t.Fatal(err)
			}
			options := Options{To: toolchains[i].language, Prefix: example.prefix}
			if _, err := To(t.Context(), load(t, example.ruleset), options, filepath.Join(folder, "rules"), false); err != nil {
				t.Fatal(err)
			}
			if output := must(t, folder, example.command); !regexp.MustCompile(example.want).MatchString(output) {
				t.Error(output)
			}
		})
	}
}
