package audit

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestROMSpecialsArePricedOrNamed(t *testing.T) {
	const harmless = "spells such as blindness and curse, which do no damage"
	cases := []struct{ special, extras, unpriced string }{
		{"", "", ""},
		{"spec_janitor", "", ""},
		{"spec_cast_mage", "spec_cast_mage", harmless},
		{"spec_mayor", "spec_cast_mage", harmless},
		{"SPEC_BREATH_GAS", "spec_breath_gas", ""},
		{"spec_poison", "spec_poison", "the strength that its poison saps (spec_poison)"},
		{"spec_juggler", "", "a special function (spec_juggler)"},
	}
	var mobs, specials strings.Builder
	for i, c := range cases {
		fmt.Fprintf(&mobs, "#%d\nimp~ an imp~ An imp.~ ~ human~\nA 0 0 0\n20 0 1d1+347 1d1+9 2d8+5 claw\n-4 -4 -4 7\n0 0 0 0\nstand stand none 0\n0 0 medium flesh\n", i+1)
		if c.special != "" {
			fmt.Fprintf(&specials, "M %d %s\n", i+1, c.special)
		}
	}
	r := load(t, "rom")
	dir := folder(t, map[string]string{"imps.are": "#MOBILES\n" + mobs.String() + "#0\n#SPECIALS\n" + specials.String() + "S\n#$\n"})
	report := must(Run(t.Context(), r, read(t, r, filepath.Join(dir, "imps.are")), Options{}))(t)
	if report.Sampled || len(report.Creatures) != len(cases) {
		t.Fatalf("%d creatures, sampled %v, problems %v", len(report.Creatures), report.Sampled, report.Problems)
	}
	creatures := byID(report)
	for i, want := range cases {
		c := creatures[fmt.Sprint(i+1)]
		if extras, unpriced := strings.Join(c.Extras, ", "), strings.Join(c.Unpriced, ", "); extras != want.extras || unpriced != want.unpriced {
			t.Errorf("%q has the extras %q, and %q not priced", want.special, extras, unpriced)
		}
		if fights := slices.Contains([]string{"spec_cast_mage", "spec_breath_gas"}, want.extras); fights != (c.Effective > 21) {
			t.Errorf("%q is at level %v", want.special, c.Effective)
		}
	}
}
