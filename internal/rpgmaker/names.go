package rpgmaker

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/steelyard/steelyard/internal/diag"
)

// called returns what results call the entry.
func (e *entry) called() string { return cmp.Or(e.title, e.key) }

func (e *entry) answersTo(name string) bool {
	loose := diag.LooseName(name)
	return loose == e.key || e.title != "" && loose == diag.LooseName(e.title)
}

func heads[T any, P interface {
	*T
	head() *entry
}](lists ...list[T]) (entries []*entry) {
	for _, l := range lists {
		for item := range l.all {
			entries = append(entries, P(item).head())
		}
	}
	return entries
}

var (
	// These would be taken for an id, or mean something else in a fight's text.
	reservedName = regexp.MustCompile(`^((actor|enemy|troop|map|skill|item|state|weapon|armor|event)\d+.*|party|testparty|stockedparty|nobody|full|vs|then|)$`)
	// The marks of name@level+trait:stat=value have twins that look alike and are no marks.
	marks = strings.NewReplacer("@", "＠", "+", "＋", ":", "：", `"`, "＂")
)

// giveTitles settles what each entry is called: its name in the editor, with its id where that would be ambiguous.
func (t *translator) giveTitles() {
	sides := map[string]int{}
	entitle(append(heads(t.actors), heads(t.enemies)...), sides, marks)
	entitle(heads(t.troops), sides, marks)
	var places []*entry
	for m := range t.maps.all {
		if len(m.encounters) > 0 {
			places = append(places, &m.entry)
		}
	}
	entitle(places, sides, marks)
	plain := strings.NewReplacer()
	entitle(append(heads(t.skills, t.items), heads(t.events)...), map[string]int{}, plain)
	entitle(heads(t.states), map[string]int{}, plain)
	entitle(heads(t.weapons, t.armors), map[string]int{}, plain)
}

// entitle names some entries. taken counts the names of those before them, who keep theirs.
func entitle(entries []*entry, taken map[string]int, replacer *strings.Replacer) {
	loose := make([]string, len(entries))
	for i, e := range entries {
		loose[i] = diag.LooseName(e.Name)
		taken[loose[i]]++
	}
	for i, e := range entries {
		if e.blank() {
			continue
		}
		e.title = replacer.Replace(diag.Printable(strings.TrimSpace(e.Name)))
		if loose[i] != e.key && (taken[loose[i]] > 1 || reservedName.MatchString(loose[i])) {
			e.title += " (" + e.key + ")"
		}
	}
}
