package lower

import (
	"slices"
	"strings"

	"github.com/steelyard/steelyard/internal/rules"
	"github.com/steelyard/steelyard/internal/yamltree"
)

// An Omission is something of the ruleset that the exported code does not do.
type Omission struct {
	What  string   `json:"what"`
	Where []string `json:"where"` // the definitions that have it
}

// String names the first few places.
func (o Omission) String() string {
	const shown = 4
	if len(o.Where) == 0 {
		return o.What
	}
	places := strings.Join(o.Where[:min(shown, len(o.Where))], ", ")
	if len(o.Where) > shown {
		places += " and others"
	}
	return o.What + " (" + places + ")"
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
	definitionKeys = "doc like abstract each aliases left_out "
	changeKeys     = "set add multiply "
)

func effectKeys(more string) carried {
	return whole("damage type heal change "+more).with("apply", each(whole("when stacks turns"))).with("remove", each(whole("when")))
}

var (
	resourceKeys = each(whole("start max"))
	rulesetKeys  = whole("format name doc extends kinds functions modes left_out").
			with("params", each(whole("value min max step doc"))).
			with("tables", each(whole("doc file csv key between beyond empty"))).
			with("creatures", each(whole(definitionKeys+"level levels stats rolls with locked").with("resources", resourceKeys))).
			with("traits", each(whole(definitionKeys+changeKeys).with("resources", resourceKeys))).
			with("actions", each(effectKeys(definitionKeys+"when once cost cooldown repeat let drain").with("self", effectKeys("")))).
			with("statuses", each(whole(definitionKeys+changeKeys+"turns max_stacks absorb ends_on"))).
			with("ladders", each(whole("doc abilities pools tier class when"))).
			with("rewards", each(whole("doc value next_level")))
)

// glosses say what some omitted keys do.
var glosses = map[string]string{
	"creatures.actions": "priority lists", "traits.actions": "priority lists", "actions.aim": "the choice of target",
	"creatures.ladders": "which ladders a creature is on", "statuses.skip": "lost turns",
	"statuses.damage": "each turn", "statuses.heal": "each turn", "statuses.change": "each turn", "statuses.type": "each turn",
	"statuses.apply": "each turn", "statuses.remove": "each turn", "statuses.let": "each turn",
}

func omittedKeys(r *rules.Ruleset) []Omission {
	list := noted(nil, "the order of turns, and counting down statuses and cooldowns", "")
	var visit func(n *yamltree.Node, keys carried, path, owner string)
	visit = func(n *yamltree.Node, keys carried, path, owner string) {
		for i := 0; keys != nil && n != nil && i < len(n.Entries); i++ {
			entry := n.Entries[i]
			inner, known := keys[entry.Key]
			switch any, named := keys["*"]; {
			case entry.Value.Is(yamltree.Null):
			case named && owner == "":
				visit(entry.Value, any, path, entry.Key)
			case named:
				visit(entry.Value, any, path, owner)
			case known:
				visit(entry.Value, inner, path+entry.Key+".", owner)
			case glosses[path+entry.Key] != "":
				list = noted(list, path+entry.Key+": "+glosses[path+entry.Key], owner)
			default:
				list = noted(list, path+entry.Key, owner)
			}
		}
	}
	visit(r.Tree, rulesetKeys, "", "")
	return list
}
