package bestiary

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/rules"
)

// An Outfit is what some copies of a mob wear once the zones have reset.
type Outfit struct {
	Copies int // 0 for one that only chance brings about
	Items  []Item
}

// An Item is one worn object.
type Item struct {
	ID, Name string
	Slot     int64
}

// The fields that a world's other files give a mob.
const (
	weaponField     = "weapon"
	shopkeeperField = "shopkeeper"
	outfitsField    = "outfits"
	unreadField     = "unread_gear"
	triggersField   = "triggers"
)

// A dresser puts objects on mobs, by the ruleset's gear section.
type dresser struct {
	*world
	rules.Gear
	pieces map[worn]*piece
	err    error
}

// A piece is an object in a slot, with what it adds to whoever wears it.
type piece struct {
	Item
	fields      *Record
	sums, flags []float64 // in the order of the gear section's
	isWeapon    bool
}

// populate runs the resets, and gives each mob the fields that follow from them and from the world's other files.
func (w *world) populate() error {
	w.reportObjectMisfit()
	w.reportDangling()
	d := &dresser{world: w, Gear: w.layout.rules.Bestiary.Gear, pieces: map[worn]*piece{}}
	spawns := w.boot()
	for _, record := range w.Records {
		if w.only == nil || record.File == w.only {
			for _, mark := range w.marks[record.vnum] {
				record.put(mark)
			}
			d.dress(record, spawns[record.vnum])
		}
		if d.err != nil {
			return diag.Note(d.err, "while dressing mob %s", record.ID)
		}
	}
	return nil
}

func (r *Record) put(field Field) {
	if old := r.Field(field.Name); old != nil {
		*old = field
		return
	}
	r.Fields = append(append(make([]Field, 0, len(r.Fields)+1), r.Fields...), field) // with no room to spare, as there are many
}

// dress gives a mob the gear of its first copy, and notes what the others wear.
func (d *dresser) dress(record *Record, spawns []*spawn) {
	if len(spawns) == 0 {
		return
	}
	count := func(given []worn, copies int) {
		pieces, _ := d.keptOn(record, given)
		items := make([]Item, len(pieces))
		for i, p := range pieces {
			items[i] = p.Item
		}
		i := slices.IndexFunc(record.Outfits, func(o Outfit) bool { return slices.Equal(o.Items, items) })
		if i >= 0 {
			record.Outfits[i].Copies += copies
		} else if len(record.Outfits) < maxOutfits {
			record.Outfits = append(record.Outfits, Outfit{copies, items})
		}
	}
	for _, s := range spawns {
		count(s.given, 1)
	}
	for _, s := range spawns {
		if s.sometimes != nil {
			count(slices.Concat(s.given, s.sometimes), 0)
		}
	}
	pieces, unread := d.keptOn(record, spawns[0].given)
	d.addUp(record, pieces)
	if len(record.Outfits) > 1 {
		record.put(numberField(outfitsField, int64(len(record.Outfits)), record.Span))
	}
	if unread > 0 {
		record.put(numberField(unreadField, unread, record.Span))
	}
	if triggers := record.Field(triggersField); triggers != nil && spawns[0].triggers > 0 {
		triggers.Text = strconv.FormatInt(triggers.bits()+spawns[0].triggers, 10)
	}
}

// maxOutfits is the most that are told apart for one mob.
const maxOutfits = 100

// keptOn returns what a mob wears of what it is given, by slot, and how many of those objects could not be read.
func (d *dresser) keptOn(record *Record, given []worn) (pieces []*piece, unread int64) {
	taken := map[int64]bool{}
	for _, w := range given {
		switch p := d.piece(w); {
		case p == nil:
			unread++
		case !taken[w.slot] && d.value(d.Wears, p, record.ForRules(), 1) != 0:
			pieces, taken[w.slot] = append(pieces, p), true
		}
	}
	slices.SortFunc(pieces, func(a, b *piece) int { return cmp.Compare(a.Slot, b.Slot) })
	return pieces, unread
}

func (d *dresser) piece(w worn) *piece {
	p, known := d.pieces[w]
	if object := d.item(w.vnum); !known && object != nil {
		fields := *object
		fields.put(numberField(rules.ItemSlot, w.slot, object.Span))
		p = &piece{Item: Item{object.ID, object.Name, w.slot}, fields: &fields}
		for _, sum := range d.Sums {
			p.sums = append(p.sums, d.value(sum.Formula, p, nil, 0))
		}
		for _, flags := range d.Flags {
			p.flags = append(p.flags, d.value(flags.Formula, p, nil, 0))
		}
		p.isWeapon, d.pieces[w] = d.value(d.Weapon, p, nil, 0) != 0, p
	}
	return p
}

func (d *dresser) value(e *formula.Expr, p *piece, record *rules.Record, otherwise float64) float64 {
	if e == nil || d.err != nil {
		return otherwise
	}
	value, err := d.layout.rules.ItemValue(e, p.fields.ForRules(), record)
	d.err = diag.Note(err, "for object %s", p.ID)
	return value
}

// addUp gives a record the fields of what it wears. A sum that comes to 0 is no field.
func (d *dresser) addUp(record *Record, pieces []*piece) {
	for i, sum := range d.Sums {
		total := 0.0
		for _, p := range pieces {
			total += p.sums[i]
		}
		if total != 0 {
			record.put(Field{Name: sum.Name, Text: strconv.FormatFloat(total, 'f', -1, 64), Span: record.Span})
		}
	}
	for i, flags := range d.Flags {
		for _, p := range pieces {
			if field := record.Field(flags.Name); field != nil && field.flags {
				field.addFlags(int64(p.flags[i]))
			}
		}
	}
	if i := slices.IndexFunc(pieces, func(p *piece) bool { return p.isWeapon }); i >= 0 {
		arm(record, pieces[i].fields)
	}
}

// arm gives a record its weapon's dice, and each other field of the weapon under a name such as weapon_level.
func arm(record, weapon *Record) {
	count, sides := weapon.Field("value1"), weapon.Field("value2")
	if count == nil || sides == nil {
		return
	}
	fields := []Field{
		diceField(weaponField, Dice{Count: count.bits(), Sides: sides.bits()}, count.Span),
		numberField(weaponField+"_count", count.bits(), count.Span), numberField(weaponField+"_sides", sides.bits(), sides.Span),
	}
	for _, field := range weapon.Fields {
		if !strings.HasPrefix(field.Name, "apply") {
			field.Name, field.slot = weaponField+"_"+field.Name, nil
			fields = append(fields, field)
		}
	}
	record.Fields = slices.Concat(record.Fields, fields)
}
