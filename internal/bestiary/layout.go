package bestiary

import (
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/rules"
)

// A layout is a ruleset's [rules.Layout], ready to read by.
type layout struct {
	rules       *rules.Ruleset // whose layout it is, and so whose gear
	mob, object recordLayout
	resets      map[string]*pattern
	lastVnum    int64
}

type recordLayout struct {
	noun    string // for messages
	parts   [][]*pattern
	entries map[string]*pattern
	counts  []string // the fields that count entries
	joined  []*slot  // rolls whose numbers are values of their own
}

type pattern struct {
	rules.Pattern
	slots   []*slot
	width   int  // of its first line, in values
	isPlain bool // it has no strings
}

// A slot is one value of a layout, with what the server can hold there.
type slot struct {
	rules.Slot
	least, most int64
	parts       []*slot // of a roll: count, sides, bonus
	signed      bool    // it is the bonus of dice, whose text includes the sign
}

// stockRulesets hold the layouts for a ruleset that gives none.
var stockRulesets = map[Format]func() (*rules.Ruleset, error){Circle: builtin("diku"), ROM: builtin("rom")}

func builtin(name string) func() (*rules.Ruleset, error) {
	return sync.OnceValues(func() (*rules.Ruleset, error) { return rules.Load(name, rules.Options{}) })
}

// layoutFor returns a ruleset's layout if it has one for this family of files, and otherwise the stock one.
func layoutFor(r *rules.Ruleset, family Format) (*layout, error) {
	if r == nil || r.Bestiary == nil || r.Bestiary.Layout == nil || Format(r.Bestiary.Layout.Family) != family {
		var err error
		if r, err = stockRulesets[family](); err != nil {
			return nil, err
		}
	}
	from := r.Bestiary.Layout
	l := &layout{
		rules: r, mob: newRecordLayout("mob", from.Mob, from.Limits), object: newRecordLayout("object", from.Object, nil),
		resets: map[string]*pattern{}, lastVnum: newSlot(rules.Slot{Name: rules.Vnum}, from.Limits).most,
	}
	for letter, p := range from.Resets {
		l.resets[letter] = newPattern(p, nil)
	}
	return l, nil
}

// isStock reports whether each line of a mob is a built-in's.
func (l *layout) isStock() bool {
	return !slices.ContainsFunc(slices.Concat(l.mob.parts...), func(p *pattern) bool {
		file := l.rules.FileOf(p.Span)
		return file == nil || !file.Builtin
	})
}

func newRecordLayout(noun string, from rules.RecordLayout, limits map[string]rules.Range) recordLayout {
	l := recordLayout{noun: noun, entries: map[string]*pattern{}}
	numbers := map[string]*slot{}
	for _, part := range from.Parts {
		var alternatives []*pattern
		for _, written := range part {
			p := newPattern(written, limits)
			for _, s := range p.slots {
				if s.Type == rules.SlotNumber {
					numbers[s.Name] = s
				}
			}
			alternatives = append(alternatives, p)
		}
		l.parts = append(l.parts, alternatives)
	}
	for name, count := range numbers {
		if whole, isCount := strings.CutSuffix(name, rules.DiceParts[0]); isCount && numbers[whole+rules.DiceParts[1]] != nil {
			roll := newSlot(rules.Slot{Name: whole, Type: rules.SlotDice, Span: count.Span}, limits)
			if numbers[roll.parts[2].Name] == nil {
				roll.parts[2].least, roll.parts[2].most = 0, 0
			}
			l.joined = append(l.joined, roll)
		}
	}
	for word, written := range from.Entries {
		l.entries[word] = newPattern(written, limits)
		for _, s := range written.Slots {
			if s.Type == rules.SlotCount && !slices.Contains(l.counts, s.Name) {
				l.counts = append(l.counts, s.Name)
			}
		}
	}
	slices.Sort(l.counts)
	slices.SortFunc(l.joined, func(a, b *slot) int { return strings.Compare(a.Name, b.Name) })
	return l
}

func newPattern(from rules.Pattern, limits map[string]rules.Range) *pattern {
	p := &pattern{Pattern: from, width: len(from.Slots), isPlain: true}
	for i, s := range from.Slots {
		if s.Type == rules.SlotBreak || s.Type == rules.SlotRest {
			p.width = min(p.width, i)
		}
		p.slots, p.isPlain = append(p.slots, newSlot(s, limits)), p.isPlain && !s.String && s.Type != rules.SlotRest
	}
	return p
}

func newSlot(from rules.Slot, limits map[string]rules.Range) *slot {
	s := &slot{Slot: from, least: -largestInteger, most: largestInteger}
	if limit, ok := limits[s.Name]; ok {
		s.least, s.most = int64(math.Max(limit.Low, -largestInteger)), int64(math.Min(limit.High, largestInteger))
	}
	if s.Type == rules.SlotDice || s.Type == rules.SlotRoll {
		for _, suffix := range rules.DiceParts {
			s.parts = append(s.parts, newSlot(rules.Slot{Name: s.Name + suffix, Type: rules.SlotNumber}, limits))
		}
		s.parts[0].least, s.parts[1].least, s.parts[2].signed = 0, 0, true
	}
	return s
}

// overflow returns a problem if the server cannot hold a number here.
func (s *slot) overflow(value int64, at diag.Span) *Problem {
	switch {
	case s.least <= value && value <= s.most:
		return nil
	case s.least == -largestInteger:
		return problem(Overflow, at, "%s %d does not fit the server's field, which holds at most %d"+liftIt, s.Name, value, s.most).about(s.Name)
	case s.most == largestInteger:
		return problem(Overflow, at, "%s %d does not fit the server's field, which holds at least %d", s.Name, value, s.least).about(s.Name)
	}
	return problem(Overflow, at, "%s %d does not fit the server's field, which holds %d to %d"+liftIt, s.Name, value, s.least, s.most).about(s.Name)
}

const liftIt = " (the layout's limits say so)"

func (s *slot) diceOverflow(d Dice, at diag.Span) *Problem {
	for i, value := range [...]int64{d.Count, d.Sides, d.Bonus} {
		if p := s.parts[i].overflow(value, at); p != nil {
			return p
		}
	}
	if highest := float64(float64(d.Count)*float64(d.Sides)) + float64(d.Bonus); highest > float64(s.most) {
		return problem(Overflow, at, "%s %s can roll %.0f, but the server's field holds at most %d"+liftIt, s.Name, d, highest, s.most).about(s.Name)
	}
	return nil
}
