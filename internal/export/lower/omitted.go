package lower

import (
	"cmp"
	"slices"
	"strings"

	"github.com/steelyard/steelyard/internal/rules"
	"github.com/steelyard/steelyard/internal/yamltree"
)

// An Omission is something of the ruleset that the exported code does not do.
type Omission struct {
	What  string   `json:"what"`
	Where []string `json:"where"` // the keys of the ruleset, or the formulas, that ask for it
}

func (o Omission) String() string {
	if len(o.Where) == 0 {
		return o.What
	}
	return o.What + ": " + strings.Join(o.Where, ", ")
}

func noted(list []Omission, what, where string) []Omission {
	at := slices.IndexFunc(list, func(o Omission) bool { return o.What == what })
	if at < 0 {
		at, list = len(list), append(list, Omission{what, []string{}})
	}
	if where != "" && !slices.Contains(list[at].Where, where) {
		list[at].Where = append(list[at].Where, where)
	}
	return list
}

// A carried says which keys of a map are exported, and what within each. "*" stands for any key, and nil for everything.
// A key that is not here is listed as omitted, so a new one of the format cannot be dropped without a word.
type carried map[string]carried

func whole(keys string) carried {
	c := carried{}
	for key := range strings.FieldsSeq(keys) {
		c[key] = nil
	}
	return c
}

func (c carried) with(key string, inner carried) carried {
	c[key] = inner
	return c
}

func each(inner carried) carried { return carried{"*": inner} }

const (
	definitionKeys = "name doc like abstract each aliases "
	changeKeys     = "set add multiply "
)

func effectKeys(more string) carried {
	return whole("damage type heal change revive "+more).with("apply", each(whole("when stacks turns"))).with("remove", each(whole("when")))
}

var (
	resourceKeys = each(whole("start min max"))
	rulesetKeys  = whole("format name doc extends kinds functions modes").
			with("params", each(whole("value min max step doc"))).
			with("tables", each(whole("doc file csv key between beyond empty"))).
			with("creatures", each(whole(definitionKeys+"level levels stats rolls final with locked").with("resources", resourceKeys))).
			with("traits", each(whole(definitionKeys+changeKeys+"slot").with("resources", resourceKeys))).
			with("actions", each(effectKeys(definitionKeys+"when requires once cost cooldown repeat let drain").with("self", effectKeys("")))).
			with("statuses", each(whole(definitionKeys+changeKeys+"when turns max_stacks absorb ends_on stays"))).
			with("ladders", each(whole("doc abilities pools tier class when"))).
			with("rewards", each(whole("doc value next_level")))
)

// glosses say what omitted keys do, by the key's name or its whole path. Keys with the same gloss are listed together.
var glosses = glossary(map[string]string{
	"priority lists":                                          "actions bonus_actions instead",
	"the choice of targets":                                   "target aim target_count same_target",
	"reactions and hooks":                                     "reactions hooks tags cancel lessen redirect",
	"actions that follow from another":                        "then",
	"who goes when":                                           "order ties round_length initiative delay push skip",
	"what happens each turn":                                  "each_turn while_fallen gain tick expire statuses.let statuses.damage statuses.type statuses.heal statuses.change statuses.apply statuses.remove",
	"coming, going and changing form":                         "enter leave summon become",
	"one pool for several creatures":                          "shared",
	"which ladders a creature is on":                          "ladders",
	"who meets whom, and what is between fights":              "groups runs rests lasting consumable max_rounds",
	"what only Steelyard's commands use":                      "goals bestiary shown",
	"what the ruleset itself leaves out, as the comments say": "left_out",
})

func glossary(keysOf map[string]string) map[string]string {
	glosses := map[string]string{}
	for gloss, keys := range keysOf {
		for key := range strings.FieldsSeq(keys) {
			glosses[key] = gloss
		}
	}
	return glosses
}

// withOmitted adds to the doc of an action or a status those of its keys that the game must see to.
func withOmitted(doc string, keys []string, section string) string {
	keys = slices.DeleteFunc(slices.Clone(keys), func(key string) bool {
		_, isCarried := rulesetKeys[section]["*"][key]
		return isCarried || key == "left_out"
	})
	if len(keys) == 0 {
		return doc
	}
	return strings.TrimSpace(doc + " Left to the game: " + strings.Join(keys, ", ") + ".")
}

func omittedKeys(r *rules.Ruleset) []Omission {
	list := noted(nil, "the order of turns, counting down statuses and cooldowns, and when a fight ends", "")
	var visit func(n *yamltree.Node, keys carried, path string)
	visit = func(n *yamltree.Node, keys carried, path string) {
		for i := 0; keys != nil && n != nil && i < len(n.Entries); i++ {
			entry := n.Entries[i]
			inner, known := keys[entry.Key]
			switch every, named := keys["*"]; {
			case entry.Value.Is(yamltree.Null):
			case named:
				visit(entry.Value, every, path)
			case known:
				visit(entry.Value, inner, path+entry.Key+".")
			default:
				key := path + entry.Key
				list = noted(list, cmp.Or(glosses[key], glosses[entry.Key], "other keys"), key)
			}
		}
	}
	visit(r.Tree, rulesetKeys, "")
	return list
}
