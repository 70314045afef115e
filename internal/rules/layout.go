package rules

import (
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/yamltree"
)

// The families of world files. A family settles which files there are, how flags are spelt and how zones reset.
const (
	FamilyCircle = "circle"
	FamilyROM    = "rom"
)

// A Layout says how the records of a MUD's world are written. Package bestiary reads by it.
type Layout struct {
	Family      string
	Mob, Object RecordLayout
	Resets      map[string]Pattern // by a command's letter
	Limits      map[string]Range   // what the server can hold, by field
}

// A RecordLayout is the parts that every record has, in order, and the entries that may follow them.
type RecordLayout struct {
	Parts   [][]Pattern        // each part's alternatives
	Entries map[string]Pattern // by their first word
}

// A Pattern is one way that some lines of a record are written, such as "gold:dice exp".
type Pattern struct {
	Name  string // its key
	Slots []Slot
	Span  diag.Span
}

// A Slot is one word of a [Pattern].
type Slot struct {
	Name    string   // of its field; "" if it gives none. {x} in it stands for the value of the slot x before it.
	Type    string   // one of the Slot constants
	String  bool     // it runs to a ~
	Choices []string // of a SlotChoice
	Table   *Table   // for a word that names a row, whose other cells become fields too
	Span    diag.Span
}

// The types of slot that are written after a colon.
const (
	SlotNumber  = "number"
	SlotFlags   = "flags"
	SlotDice    = "dice"
	SlotRoll    = "roll"
	SlotWord    = "word"
	SlotCount   = "count"
	SlotRemoval = "removal"
)

// The types of slot that have a sign of their own.
const (
	SlotSkip   = "_"
	SlotRest   = "..."
	SlotBreak  = "/"
	SlotChoice = "="
)

var slotTypes = []string{SlotNumber, SlotFlags, SlotDice, SlotRoll, SlotWord, SlotCount, SlotRemoval}

// DiceParts are what follows a roll's name in those of its three numbers.
var DiceParts = [3]string{"_count", "_sides", "_bonus"}

// Vnum is the field that holds a mob's number, and the limit past which a number ends its file.
const Vnum = "vnum"

// maxSlots bounds the work that a layout can ask for at each record.
const maxSlots = 1000

func (l *loader) readLayout(n *yamltree.Node) *Layout {
	if n == nil || !l.checkKeys(n, "a layout", layoutKeys) {
		return nil
	}
	if n.Get("family") == nil || n.Get("mob") == nil {
		l.errorf(n.Span, "a whole layout has at least family and mob: to change only a few lines, give this ruleset extends: diku, tba or rom")
		return nil
	}
	layout := &Layout{
		Family: l.choice(n.Get("family"), FamilyCircle, FamilyROM), Resets: map[string]Pattern{}, Limits: map[string]Range{},
		Mob: l.recordLayout(n.Get("mob"), n.Get("mob_entries")), Object: l.recordLayout(n.Get("object"), n.Get("object_entries")),
	}
	for _, entry := range l.entries(n.Get("resets"), "commands and their numbers") {
		layout.Resets[entry.Key] = l.resetPattern(entry)
	}
	limited := append(layout.Mob.fieldNames(), Vnum)
	for _, entry := range l.entries(n.Get("limits"), "fields and their ranges") {
		if !slices.Contains(limited, entry.Key) && l.isUsers(entry.Span) {
			l.errorf(entry.Span, "the layout's mob has no field %q to limit%s", entry.Key, diag.Suggest(entry.Key, limited))
		}
		if l.text(entry.Value) == "" {
			continue
		}
		limit, err := ParseRange(entry.Value.Source().All())
		if l.errs.Add(err); !strings.Contains(entry.Value.Text, "..") {
			limit.Low = math.Inf(-1)
		}
		layout.Limits[entry.Key] = limit
	}
	return layout
}

// isUsers reports whether a place is outside the built-ins, whose lines a fork inherits even where they no longer apply.
func (l *loader) isUsers(at diag.Span) bool {
	file := l.FileOf(at)
	return file == nil || !file.Builtin
}

func (l *loader) recordLayout(parts, entries *yamltree.Node) RecordLayout {
	layout, slots := RecordLayout{Entries: map[string]Pattern{}}, 0
	earlier := map[string]Slot{} // by name
	read := func(name string, n *yamltree.Node, isEntry bool) Pattern {
		p := l.pattern(name, n, isEntry)
		if slots += len(p.Slots); slots > maxSlots {
			l.errorf(n.Span, "with this, the record has more than the limit of %d values", maxSlots)
		}
		for _, slot := range p.Slots {
			if other, taken := earlier[slot.Name]; taken && slot.Name != "" && !l.hopeless() {
				if !l.isUsers(slot.Span) {
					slot, other = other, slot
				}
				l.errorf(slot.Span, "%s is also a field at %s: rename one, or write _ for a value that nothing needs", slot.Name, other.Span.Position())
			}
		}
		return p
	}
	for _, entry := range l.entries(parts, "the record's lines, each under a name,") {
		var alternatives []Pattern
		for _, item := range l.items(entry.Value) {
			alternatives = append(alternatives, read(entry.Key, item, false))
		}
		if alternatives == nil {
			l.errorf(entry.Span, "%s needs its values; to take the line away, write null", entry.Key)
			continue
		}
		for _, p := range alternatives {
			for _, slot := range p.Slots {
				earlier[slot.Name] = slot
			}
		}
		layout.Parts = append(layout.Parts, alternatives)
	}
	if parts.Is(yamltree.Map) && layout.Parts == nil {
		l.errorf(parts.Span, "a record needs at least one line")
	}
	for _, entry := range l.entries(entries, "entries, each under its first word,") {
		if strings.ContainsAny(entry.Key, " \t#$") {
			l.errorf(entry.Span, "an entry goes by its first word, which has no space, # or $")
		}
		layout.Entries[entry.Key] = read(entry.Key, entry.Value, true)
	}
	return layout
}

// fieldNames lists what the slots give, with * for each part of a name that depends on the file.
func (r RecordLayout) fieldNames() (names []string) {
	for _, p := range slices.AppendSeq(slices.Concat(r.Parts...), maps.Values(r.Entries)) {
		for _, slot := range p.Slots {
			names = append(names, slotReference.ReplaceAllString(slot.Name, "*"))
			if slot.Type == SlotDice || slot.Type == SlotRoll {
				names = append(names, slot.Name+DiceParts[0], slot.Name+DiceParts[1], slot.Name+DiceParts[2])
			}
			if whole, isPart := strings.CutSuffix(slot.Name, DiceParts[0]); isPart {
				names = append(names, whole)
			}
			if slot.Table != nil {
				names = append(names, slot.Name+"_*")
			}
		}
	}
	return slices.Sorted(slices.Values(names))
}

var (
	patternWord   = regexp.MustCompile(`\S+`)
	slotReference = regexp.MustCompile(`\{(\w+)\}`)
	slotName      = regexp.MustCompile(`^[a-z][a-z0-9_]*(\{\w+\}[a-z0-9_]*)?$`)
)

func (l *loader) pattern(name string, n *yamltree.Node, isEntry bool) Pattern {
	p := Pattern{Name: name, Span: n.Span}
	if !n.Is(yamltree.Scalar) {
		l.wrongKind(n, "the values of a line, such as: level thac0 ac hp:dice")
		return p
	}
	source, reads := n.Source(), isEntry
	for _, ends := range patternWord.FindAllStringIndex(n.Text, maxSlots+1) {
		slot := l.slot(source.Span(ends[0], ends[1]))
		named := func(name string) bool {
			return slices.ContainsFunc(p.Slots, func(s Slot) bool { return s.Name == name })
		}
		switch reference := slotReference.FindStringSubmatch(slot.Name); {
		case l.hopeless():
			return p
		case slot.Name != "" && named(slot.Name):
			l.errorf(slot.Span, "%s is on this line twice: rename one, or write _ for a value that nothing needs", slot.Name)
		case !isEntry && (reference != nil || slot.Type == SlotCount || slot.Type == SlotRemoval):
			l.errorf(slot.Span, "this belongs in an entry, not among the lines that every record has")
		case reference != nil && (!named(reference[1]) || slot.Type != SlotNumber && slot.Type != SlotFlags):
			l.errorf(slot.Span, "only a number or flags can be named after another value, and %s must come before it in this entry", reference[1])
		case len(p.Slots) > 0 && p.Slots[len(p.Slots)-1].Type == SlotRest && slot.Type != SlotBreak:
			l.errorf(slot.Span, "nothing is left of the line after ...: write / to go on to the next")
		}
		p.Slots, reads = append(p.Slots, slot), reads || slot.Type != SlotRest && slot.Type != SlotBreak
	}
	if !reads {
		l.errorf(n.Span, "a line needs at least one value: write _ ... for a line that nothing needs")
	}
	return p
}

// slot reads name, name:type, name=A|B, any of those with a ~ after it, or one of the signs.
func (l *loader) slot(at diag.Span) Slot {
	text, isString := strings.CutSuffix(at.Text(), "~")
	slot := Slot{Type: SlotNumber, String: isString, Span: at}
	if !isString && (text == SlotRest || text == SlotBreak) {
		slot.Type = text
		return slot
	}
	name, kind, typed := strings.Cut(text, ":")
	table, isTable := l.Tables.exact[kind]
	switch before, choices, isChoice := strings.Cut(text, "="); {
	case isChoice:
		name, slot.Type, slot.Choices = before, SlotChoice, strings.Split(strings.ToLower(choices), "|")
		if slices.Contains(slot.Choices, "") {
			l.errorf(at, "after = come the words that may stand here, as in kind=S|E")
		}
	case typed && slices.Contains(slotTypes, kind):
		slot.Type = kind
	case typed && isTable:
		slot.Type, slot.Table = SlotWord, l.Tables.items[table]
	case typed:
		l.errorf(at, "no type or table %q%s", kind, diag.Choices(kind, slotTypes))
	case isString || name == "" || name == SlotSkip:
		slot.Type = SlotSkip
	}
	switch unnamed := name == SlotSkip || name == "" && isString; {
	case !unnamed && !slotName.MatchString(name):
		l.errorf(at, "%q cannot name a field: use small letters, digits and _, with spaces between the values of a line", name)
	case isString && slot.Type != SlotSkip && slot.Type != SlotWord:
		l.errorf(at, "a string is only passed over, as in %s~, or kept as a word, as in %[1]s:word~", name)
	case unnamed && slot.Type == SlotCount:
		l.errorf(at, "a count needs a name")
	case !unnamed:
		slot.Name = name
	}
	return slot
}

// What the numbers of a reset command can be.
const (
	ResetIf        = "if"
	ResetMob       = "mob"
	ResetObject    = "object"
	ResetRemoved   = "removed"
	ResetMax       = "max"
	ResetHere      = "here"
	ResetRoom      = "room"
	ResetSlot      = "slot"
	ResetContainer = "container"
	ResetTarget    = "target"
)

var resetWords = []string{ResetIf, ResetMob, ResetObject, ResetRemoved, ResetMax, ResetHere, ResetRoom, ResetSlot, ResetContainer, ResetTarget}

func (l *loader) resetPattern(entry yamltree.Entry) Pattern {
	p := l.pattern(entry.Key, entry.Value, true)
	for _, slot := range p.Slots {
		known := slot.Type == SlotNumber && slices.Contains(resetWords, slot.Name)
		if slot.String || !known && slot.Type != SlotSkip && slot.Type != SlotRest {
			l.errorf(slot.Span, "a reset has no %q; write _ for a value that nothing needs%s", slot.Span.Text(), diag.Choices(slot.Name, resetWords))
		}
	}
	return p
}
