package bestiary

import (
	"fmt"
	"strings"
	"testing"
)

// outfitsOf lists how many copies of a mob wear which objects.
func outfitsOf(r *Record) string {
	var outfits []string
	for _, outfit := range r.Outfits {
		text := fmt.Sprint(outfit.Copies, ":")
		for _, item := range outfit.Items {
			text += " " + item.ID
		}
		outfits = append(outfits, text)
	}
	return strings.Join(outfits, "; ")
}

func TestCircleResets(t *testing.T) {
	// A plate of armour 5 that adds 2 to hit, a sword of 2d4, and a helm of armour 3 that the neutral cannot wear.
	const objects = "#1\nplate~\na plate~\n~\n~\n9 0 9\n5 0 0 0\n1 1 1\nA\n18 2\n#2\nsword~\na sword~\n~\n~\n5 0 1\n0 2 4 3\n1 1 1\n" +
		"#3\nhelm~\na helm~\n~\n~\n9 l 1\n3 0 0 0\n1 1 1\n$\n"
	for _, c := range []struct{ resets, outfits, fields, problems string }{
		{"E 1 1 9 5", "1: 1", "gear_ac=-1.5 gear_hitroll=2", ""},
		{"E 1 1 9 7|E 1 2 9 16", "1: 1 2", "gear_ac=-1 weapon=2d4", ""},
		{"E 1 2 9 17", "1: 2", "weapon=", ""},
		{"E 1 3 9 6|E 1 1 9 5|E 1 2 9 5", "1: 1", "gear_ac=-1.5", ""},
		{"E 1 2 1 16|M 0 5 9 1|E 1 2 1 16|E 1 1 9 5", "1: 2; 1:", "weapon=2d4 outfits=2", ""},
		{"G 1 2 1|E 1 2 1 16|E 0 1 9 5", "1: 1", "weapon=", ""},
		{"M 0 5 1 1|E 1 1 9 5", "1:", "gear_ac=", ""},
		{"E 1 77 9 5|M 0 6 1 1", "1:", "gear_ac=", " dangling@5:1 dangling@6:1"},
	} {
		zone := "#0\nYard~\n0 99 15 2\nM 0 5 9 1\n" + strings.ReplaceAll(c.resets, "|", "\n") + "\nS\n$\n"
		b := read(t, folderOf(t, map[string]string{"0.mob": circleMob, "0.obj": objects, "0.zon": zone}), Options{})
		if got := outfitsOf(b.Records[0]); got != c.outfits || outline(b) != "5"+c.problems {
			t.Errorf("%s: wears %q, with %s", c.resets, got, outline(b))
		}
		expect(t, b.Records[0], strings.Fields(c.fields)...)
	}
}

func TestROMResets(t *testing.T) {
	const objects = "#OBJECTS\n#1\nmail~\nmail~\n~\niron~\narmor 0 A\n4 3 2 1 0\n5 1 1 P\nF\nA 0 0 H\n#2\naxe~\nan axe~\n~\niron~\nweapon 0 A\naxe 2 5 chop 0\n5 1 1 P\n#0\n"
	for _, c := range []struct{ resets, outfits, fields string }{
		{"M 0 5 9 1 9|E 0 1 -1 5", "1: 1", "gear_ac_pierce=-1.2 gear_ac_exotic=-0.3 affect=130"},
		{"M 0 5 9 1 9|E 0 1 -1 1", "1: 1", "gear_ac_pierce="},
		// Room 1 resets first, so the other copy has the axe only by chance, and still gets its mail.
		{"M 0 5 9 2 9|E 0 2 1 16|E 0 1 0 5|M 0 5 9 1 9|E 0 2 1 16", "1: 2; 1: 1; 0: 1 2", "weapon=2d5 weapon_attack=chop"},
		{"M 0 5 9 1 1|M 0 5 9 1 1|E 0 2 1 16", "1:", "weapon="},
	} {
		area := strings.TrimSuffix(romMob, "#$\n") + objects + "#RESETS\n" + strings.ReplaceAll(c.resets, "|", "\n") + "\nS\n#$\n"
		b := read(t, saved(t, "a.are", area), Options{})
		if got := outfitsOf(b.Records[0]); got != c.outfits || outline(b) != "5" {
			t.Errorf("%s: wears %q, with %s", c.resets, got, outline(b))
		}
		expect(t, b.Records[0], strings.Fields(c.fields)...)
	}
}
