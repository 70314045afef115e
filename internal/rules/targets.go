package rules

import (
	"strings"

	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/yamltree"
)

// Who is a set of creatures, as one of them sees the rest.
type Who uint8

// The parts of a Who.
const (
	Self Who = 1 << iota
	Ally     // another of its side
	Enemy
	Anyone = Self | Ally | Enemy
)

var (
	whoWords = []string{"self", "ally", "enemy", "anyone"}
	whos     = map[string]Who{"self": Self, "ally": Ally, "enemy": Enemy, "anyone": Anyone}
)

func (l *loader) who(n *yamltree.Node, absent Who) (who Who) {
	if n == nil {
		return absent
	}
	for _, item := range l.items(n) {
		who |= whos[l.choice(item, whoWords...)]
	}
	return who
}

// Targets say whom an action is for.
type Targets struct {
	Standing, Fallen, Reserve Who
	Many                      bool // it takes every candidate rather than one
}

// All returns everyone that may be a target, in whatever state.
func (t Targets) All() Who { return t.Standing | t.Fallen | t.Reserve }

var targetWords = []string{
	"enemy", "ally", "self", "enemies", "allies", "everyone",
	"fallen_ally", "fallen_allies", "fallen_enemy", "fallen_enemies",
	"reserve_ally", "reserve_allies", "reserve_enemy", "reserve_enemies",
}

// TargetsNamed returns what a word under target means. It is zero for any other word.
func TargetsNamed(word string) Targets {
	state, side, prefixed := strings.Cut(word, "_")
	if !prefixed {
		state, side = "", word
	}
	who := map[string]Who{"self": Self, "ally": Self | Ally, "allies": Self | Ally, "enemy": Enemy, "enemies": Enemy, "everyone": Anyone}[side]
	t := Targets{Many: who != 0 && (strings.HasSuffix(side, "ies") || who == Anyone)}
	switch {
	case !prefixed:
		t.Standing = who
	case state == "fallen" && who != Self && who != Anyone:
		t.Fallen = who
	case state == "reserve" && who != Self && who != Anyone:
		t.Reserve = who
	default:
		return Targets{}
	}
	return t
}

// sideWords are the plural target words, over which a formula can count or sum.
func sideWords() (words []string) {
	for _, word := range targetWords {
		if TargetsNamed(word).Many {
			words = append(words, word)
		}
	}
	return words
}

func (l *loader) targets(n *yamltree.Node, absent string) (all Targets) {
	for _, item := range l.items(n) {
		if l.text(item) == "" {
			continue
		}
		t := TargetsNamed(l.choice(item, targetWords...))
		if all.All() != 0 && t.Many != all.Many {
			l.errorf(item.Span, "an action takes either one target or all of them: make these words all singular or all plural")
		}
		all = Targets{all.Standing | t.Standing, all.Fallen | t.Fallen, all.Reserve | t.Reserve, t.Many}
	}
	if all.All() == 0 {
		return TargetsNamed(absent)
	}
	return all
}

// An Aim picks a target among the candidates. The zero Aim takes the first listed.
type Aim struct {
	Score  *formula.Expr // the highest is taken or, if Random, it is a weight
	Random bool
	Late   bool // under declared order, it picks as the action is used
}

func (l *loader) aim(n *yamltree.Node, c context) Aim {
	switch {
	case n.Is(yamltree.Scalar) && n.Text == "random":
		return Aim{Random: true}
	case n.Is(yamltree.Map):
		l.checkKeys(n, "aim", aimKeys)
		return Aim{l.formula(n.Get("weight"), c), true, l.flag(n.Get("late"))}
	}
	return Aim{Score: l.formula(n, c)}
}
