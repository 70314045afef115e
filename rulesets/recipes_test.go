package rulesets_test

import (
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/steelyard/steelyard/internal/odds"
	"github.com/steelyard/steelyard/internal/rules"
)

var (
	recipeBlock = regexp.MustCompile("(?s)```yaml[^\n]*\n(.*?)```")
	recipeClaim = regexp.MustCompile("(?m)^`(.+ vs .+?)` is (won|lost)(?: ([0-9.]+)% of the time| in ([0-9.]+) rounds(?: with ([0-9.]+) hp left)?)[.,:]")
)

// Each section of the page has a ruleset, and says how some fights go under it. The page shows the arithmetic.
func TestRecipes(t *testing.T) {
	page := strings.ReplaceAll(string(must(os.ReadFile("../docs/recipes.md"))(t)), "\r\n", "\n")
	files := map[string]string{}
	for i, section := range strings.Split(page, "\n## ") {
		title, _, _ := strings.Cut(strings.TrimPrefix(section, "# "), "\n")
		t.Run(title, func(t *testing.T) {
			block, claims := recipeBlock.FindStringSubmatch(section), recipeClaim.FindAllStringSubmatch(section, -1)
			if block == nil || len(claims) == 0 || len(claims) != strings.Count(section, "` is won")+strings.Count(section, "` is lost") {
				t.Fatal("a recipe needs a ruleset, and results in words that this test reads")
			}
			files["recipe.yaml"] = "format: 1\nextends: base.yaml\n"
			if i == 0 {
				files["base.yaml"] = block[1]
			} else {
				files["recipe.yaml"] += block[1]
			}
			read := func(name string) ([]byte, error) { return []byte(files[name]), nil }
			g := game{Ruleset: must(rules.Load("recipe.yaml", rules.Options{Read: read}))(t), t: t}
			for _, claim := range claims {
				g.holdTo(claim[1], claim[2], claim[3], claim[4], claim[5])
			}
		})
	}
}

// holdTo checks a fight against those of the figures that are not empty. An ending without a percentage is certain.
func (g game) holdTo(fight, ending, percent, rounds, hpLeft string) {
	g.t.Helper()
	r := g.solve(fight, odds.Options{Method: odds.Exact, Detail: true})
	check := func(what string, got float64, want string) {
		if want != "" {
			near(g.t, fight+": "+what, got, must(strconv.ParseFloat(want, 64))(g.t), 1e-9)
		}
	}
	if percent == "" {
		percent = "100"
	}
	check(ending, 100*map[string]float64{"won": r.Win, "lost": r.Loss}[ending], percent)
	check("rounds", r.Rounds, rounds)
	check("hp left", r.Stages[0].HPLeft[0].Mean(), hpLeft)
}
