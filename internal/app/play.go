package app

import (
	"errors"

	"github.com/steelyard/steelyard/internal/compile"
	"github.com/steelyard/steelyard/internal/play"
)

// Played says how the left side chose, unless that was by the ruleset's lists.
type Played struct {
	Play    string `json:"play,omitempty" enum:"random,best" doc:"How the left side chooses; absent for its lists. Best play sees the whole state, the enemy's rolled stats included."`
	AtLeast bool   `json:"at_least,omitempty" doc:"This is the best play that a search found, measured on fights that it never saw: better play may win more."`
}

func playedOf(how compile.Play) Played { return Played{how.Name, how.AtLeast} }

// A PriorityList is a list of actions for a creature or a trait.
type PriorityList struct {
	Owner string `json:"owner" doc:"The key of the creature or trait."`
	Kind  string `json:"kind" enum:"creature,trait"`
	YAML  string `json:"yaml" doc:"The list, with the keys that lead to it in a ruleset."`
}

func priorityListsOf(lists []play.List) (all []PriorityList) {
	for _, l := range lists {
		list := PriorityList{l.Key, "creature", play.YAML([]play.List{l})}
		if l.Trait {
			list.Kind = "trait"
		}
		all = append(all, list)
	}
	return all
}

// A Decision is one choice of exact best play in a replay.
type Decision struct {
	Event    int      `json:"event" doc:"The index in events of what comes next."`
	Creature string   `json:"creature" doc:"Its label."`
	Options  []Option `json:"options" doc:"The one that was taken, and then the others from best to worst."`
}

// An Option is one thing that a creature could do, and how things go under best play afterwards.
type Option struct {
	Action string  `json:"action" doc:"Empty to wait, or to follow the list."`
	Target string  `json:"target,omitempty" doc:"Where there is a choice of one."`
	ByList bool    `json:"by_list,omitempty" doc:"It follows its list, which can do something here that no one choice does."`
	Win    float64 `json:"win"`
	Rounds float64 `json:"rounds" doc:"That the fight then lasts in all, on average, with any later fights of its run."`
	Taken  bool    `json:"taken"`
}

func decisionOf(from play.Decision, labels []string) Decision {
	d := Decision{Event: from.Event, Creature: labels[from.Creature.Index]}
	for i, o := range from.Options {
		option := Option{ByList: o.ByList, Win: o.Win, Rounds: o.Rounds, Taken: i == 0}
		if o.Action != nil {
			option.Action = o.Action.Name
		}
		if o.Target != nil {
			option.Target = labels[o.Target.Index]
		}
		d.Options = append(d.Options, option)
	}
	return d
}

// byLists returns an error if a request for a job with no choice of play makes one.
func (s Solving) byLists(advice string) error {
	if s.Play != "" {
		return errors.New(advice)
	}
	return nil
}
