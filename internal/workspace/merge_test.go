package workspace

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

func TestMerge(t *testing.T) {
	// A slash is the end of a line. Without a want, they conflict.
	for _, c := range []struct{ base, mine, theirs, want string }{
		{"a/b/c/", "A/b/c/", "a/B/c/", "A/B/c/"},
		{"a/b/c/", "a/c/", "a/b/c/d/", "a/c/d/"},
		{"a/b/c/", "a/x/b/c/", "a/B/c/", "a/x/B/c/"},
		{"a/b/c/", "a/B/c/d/", "a/B/c/", "a/B/c/d/"},
		{"1,10,20/2,11,21/", "1,15,20/2,16,21/", "1,10,25/2,11,26/", "1,15,25/2,16,26/"},
		{"x: {value: 1, max: 5}/", "x: {value: 2, max: 5}/", "x: {value: 1, max: 9}/", "x: {value: 2, max: 9}/"},
		{"a: 1/b: 2/", "a: 3/b: 2/", "a: 1\r/b: 2\r/", ""},
		{"hp: 195/", "hp: 295/", "hp: 199/", ""},
		{"hp: 1.5/", "hp: 2.5/", "hp: 1.7/", ""},
		{"1;1,5/", "1;2,5/", "1;1,7/", ""},
		{"a/b/c/", "a/#b/c/", "a/c/", ""},
		{"a/b/", "a/x/b/", "a/y/b/", ""},
		{"a/b/c/d/", "a/b/x/c/d/", "a/d/", ""},
	} {
		lines := strings.NewReplacer("/", "\n").Replace
		got := merge(lines(c.base), lines(c.mine), lines(c.theirs))
		if (c.want == "") != (len(got.conflicts) > 0) || c.want != "" && (got.mine != lines(c.want) || got.theirs != got.mine) {
			t.Errorf("%q: got %+v", c, got)
		}
	}
}

// Each line is left, or else changed, removed or followed by a new one, by just one of two people.
func TestEditsOfDifferentLinesMerge(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		var base, want string
		var texts [2]string
		for i := range 12 {
			line, kept := fmt.Sprintf("line%d\n", i), fmt.Sprintf("kept%d\n", i)
			edited, by := []string{line, "changed" + line, "", line + "new" + line}[random.IntN(4)], random.IntN(2)
			base, want = base+line+kept, want+edited+kept
			texts[by], texts[1-by] = texts[by]+edited+kept, texts[1-by]+line+kept
		}
		if got := merge(base, texts[0], texts[1]); got.mine != want || got.conflicts != nil {
			t.Fatalf("%q and %q gave %+v", texts[0], texts[1], got)
		}
	}
}
