package bestiary

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/rules"
)

// A reset is one command of a zone. What it does follows from which numbers the layout gives it.
type reset struct {
	line diag.Span
	zone *Zone

	conditional                     bool
	mob, object, removed, container int64
	most, here, room, slot, target  int64
}

// absent is a number that a command does not have.
const absent = math.MinInt64

// readResets reads a zone's commands, and reports whether the list was closed.
func (w *world) readResets(s *scanner, zone *Zone) bool {
	var resets []reset
	defer func() { w.resets = append(w.resets, resets) }()
	for line := s.peekLine(); !endsRecord(line) && !w.tooLarge(); line = s.peekLine() {
		words := within(s.line())
		letter := words.token().Text()
		if letter == "S" {
			return true
		}
		r := reset{line, zone, false, absent, absent, absent, absent, absent, absent, absent, absent, absent}
		if p := w.layout.resets[letter]; p != nil {
			if failure := r.read(&words, p); failure != nil {
				w.report(failure)
				continue
			}
		} else if numbers := words.integers(); len(numbers) > 0 && len(letter) == 1 && letter[0] >= 'A' {
			r.conditional = numbers[0] != 0
		} else {
			continue
		}
		resets = append(resets, r)
	}
	return strings.HasPrefix(s.peekLine().Text(), "$")
}

func (r *reset) read(words *scanner, p *pattern) *Problem {
	condition := int64(0)
	places := map[string]*int64{
		rules.ResetIf: &condition, rules.ResetMob: &r.mob, rules.ResetObject: &r.object, rules.ResetRemoved: &r.removed,
		rules.ResetContainer: &r.container, rules.ResetMax: &r.most, rules.ResetHere: &r.here, rules.ResetRoom: &r.room,
		rules.ResetSlot: &r.slot, rules.ResetTarget: &r.target,
	}
	for _, slot := range p.slots {
		token := words.token()
		if place := places[slot.Name]; place != nil {
			var ok bool
			if *place, ok = leadingInteger(token.Text()); !ok {
				return fatal(Broken, token, "this reset is left out: its %s must be a whole number, as the layout has `%s: %s`", slot.Name, p.Name, p.Span.Text()).about(p.Name)
			}
		}
	}
	r.conditional = condition != 0
	return nil
}

// leadingInteger reads a number that a comment may follow without a space.
func leadingInteger(text string) (int64, bool) {
	return integer(text[:len(text)-len(strings.TrimLeft(text, "+-0123456789"))])
}

// A spawn is one copy of a mob that the resets load.
type spawn struct {
	given     []worn // in order, before any is refused
	sometimes []worn // past their limit, which in ROM lets them load now and then
	triggers  int64
}

type worn struct{ slot, vnum int64 }

// A boot runs the resets once, as a server does when it starts.
type boot struct {
	*world
	spawns  map[int64][]*spawn // by mob
	loaded  map[int64]int64    // how many of each object there are
	inRooms map[[3]int64]int64 // by room, mob and object
	latest  *spawn
	keeper  bool // latest keeps a shop
	last    bool // the command before did its work
}

func (w *world) boot() map[int64][]*spawn {
	b := &boot{world: w, spawns: map[int64][]*spawn{}, loaded: map[int64]int64{}, inRooms: map[[3]int64]int64{}}
	lists, run := w.resets, b.runCircle
	if w.Format == ROM {
		lists, run = w.resetsByRoom(), b.runROM
	}
	for _, list := range lists {
		b.latest, b.last = nil, false
		for i := range list {
			run(&list[i])
		}
	}
	return b.spawns
}

// hasMob and hasObject take on trust what may be in the files that were not read.
func (w *world) hasMob(vnum int64) bool { return w.mobs[vnum] || w.only != nil }

func (w *world) hasObject(vnum int64) bool {
	return w.objects[vnum] != nil || w.only != nil || len(w.objects) == 0
}

func (b *boot) dangles(r *reset) bool {
	lacks := func(vnum int64) bool { return vnum != absent && !b.hasObject(vnum) }
	return r.mob != absent && !b.hasMob(r.mob) || lacks(r.object) || lacks(r.container) || lacks(r.removed)
}

func below(count, limit int64) bool { return limit == absent || count < limit }

func (b *boot) loadMob(r *reset) {
	b.latest = &spawn{}
	b.spawns[r.mob] = append(b.spawns[r.mob], b.latest)
	b.inRooms[[3]int64{r.room, r.mob, absent}]++
	b.keeper = fieldIn(b.marks[r.mob], shopkeeperField) != nil
}

func (b *boot) loadObject(r *reset) {
	b.loaded[r.object]++
	if r.room != absent {
		b.inRooms[[3]int64{r.room, absent, r.object}]++
	} else if r.slot != absent {
		b.latest.given = append(b.latest.given, worn{r.slot, r.object})
	}
}

func (b *boot) runCircle(r *reset) {
	toMob := r.object != absent && r.room == absent && r.container == absent
	switch place := [3]int64{r.room, absent, r.removed}; {
	case r.conditional && !b.last, toMob && b.latest == nil:
	case b.dangles(r):
		b.last = false
	case r.mob != absent:
		if b.last = below(int64(len(b.spawns[r.mob])), r.most); b.last {
			b.loadMob(r)
		}
	case r.object != absent:
		if b.last = below(b.loaded[r.object], r.most); b.last {
			b.loadObject(r)
		}
	case r.removed != absent && b.inRooms[place] > 0:
		b.inRooms[place]--
		b.loaded[r.removed]--
		b.last = true
	case r.target == 0 && b.latest != nil:
		b.latest.triggers++
		b.last = true
	default:
		b.last = true
	}
}

func (b *boot) runROM(r *reset) {
	switch limit := romLimit(r); {
	case b.dangles(r):
	case r.mob != absent:
		if b.last = below(int64(len(b.spawns[r.mob])), r.most) && below(b.inRooms[[3]int64{r.room, r.mob, absent}], r.here); b.last {
			b.loadMob(r)
		}
	case r.object == absent:
	case r.room != absent:
		if b.last = b.inRooms[[3]int64{r.room, absent, r.object}] == 0; b.last {
			b.loadObject(r)
		}
	case r.container != absent:
		if b.last = b.loaded[r.container] > 0 && b.loaded[r.object] < limit; b.last {
			b.loaded[r.object] = min(limit, b.loaded[r.object]+max(1, r.here))
		}
	case !b.last || b.latest == nil:
		b.last = false
	case b.keeper || b.loaded[r.object] < limit:
		b.loadObject(r)
	case r.slot != absent:
		b.latest.sometimes = append(b.latest.sometimes, worn{r.slot, r.object})
	}
}

func romLimit(r *reset) int64 {
	switch {
	case r.most > 50:
		return 6
	case r.most < 0 || r.most == 0 && r.container == absent:
		return 999
	}
	return r.most
}

// resetsByRoom gives each command to the room that was last named, and orders the rooms as ROM resets them: by area, and then by number.
func (w *world) resetsByRoom() (lists [][]reset) {
	byRoom, areaOf := map[int64][]reset{}, map[int64]int{}
	var rooms []int64
	places := map[*Zone]int{}
	for i, area := range w.areas {
		places[area] = i
	}
	holding := zonesByVnum(w.areas)
	for _, list := range w.resets {
		room := int64(absent)
		for _, r := range list {
			if r.room != absent {
				room = r.room
			}
			if byRoom[room] == nil {
				rooms, areaOf[room] = append(rooms, room), places[cmp.Or(holding(room), r.zone)]
			}
			byRoom[room] = append(byRoom[room], r)
		}
	}
	slices.SortFunc(rooms, func(a, b int64) int { return cmp.Or(areaOf[a]-areaOf[b], cmp.Compare(a, b)) })
	for _, room := range rooms {
		lists = append(lists, byRoom[room])
	}
	return lists
}

// reportDangling reports each mob and object that a zone names and that has no record, once for each zone.
// Of one file, it judges only the vnums of that file's own zones.
func (w *world) reportDangling() {
	own := map[*Zone]bool{}
	for _, record := range w.Records {
		own[record.Zone] = own[record.Zone] || record.File == w.only
	}
	var unfound []string // where there are no objects at all
	var firstUnfound diag.Span
	for _, list := range w.resets {
		seen := map[[2]int64]bool{}
		for _, r := range list {
			for i, vnum := range [...]int64{r.mob, r.object, r.container, r.removed} {
				isObject, key := i > 0, [2]int64{int64(min(i, 1)), vnum}
				switch {
				case vnum == absent || seen[key] || isObject && w.objects[vnum] != nil || !isObject && w.mobs[vnum]:
					continue
				case w.only != nil && (!own[r.zone] || !r.zone.holds(vnum)):
				case isObject && len(w.objects) == 0:
					unfound, firstUnfound = append(unfound, strconv.FormatInt(vnum, 10)), cmp.Or(firstUnfound, r.line)
				case isObject:
					w.report(problem(Dangling, r.line, "zone %d loads object %d, which does not exist", r.zone.Number, vnum))
				default:
					w.report(problem(Dangling, r.line, "zone %d loads mob %d, which does not exist", r.zone.Number, vnum))
				}
				seen[key] = true
			}
		}
	}
	if len(unfound) > 1 {
		w.report(problem(Dangling, firstUnfound, "the zones load object %s and %d more, but this world has no objects, so no gear is counted", unfound[0], len(unfound)-1))
	} else if unfound != nil {
		w.report(problem(Dangling, firstUnfound, "a zone loads object %s, which does not exist: this world has no objects", unfound[0]))
	}
}
