package bestiary

import (
	"cmp"
	"path/filepath"
	"slices"
	"sort"
	"strings"

	"github.com/steelyard/steelyard/internal/diag"
)

// readZones reads a .zon file, which in DikuMUD holds every zone.
func (w *world) readZones(s *scanner) {
	for header := s.line(); header.Text() != "" && header.Text()[0] != '$'; header = s.line() {
		number, ok := vnumOf(header)
		if !ok {
			continue
		}
		if isEndMarker(s.peekLine()) {
			return
		}
		zone := &Zone{Number: int(number), Span: header}
		if !w.readZoneHeader(s, zone) {
			w.report(problem(Layout, header, "this zone's header is not understood, so its mobs have no weapons; after its name comes a line such as `3000 3099 15 2`"))
			continue
		}
		w.Zones = append(w.Zones, zone)
		if !w.readResets(s) {
			w.report(fatal(CutOff, header, "no line with S ends this zone; it may have been cut off"))
		}
	}
}

func (w *world) readZoneHeader(s *scanner, zone *Zone) bool {
	const mostStrings = 4 // the name comes last, after the builders in tbaMUD
	for range mostStrings + 1 {
		line := s.line()
		words := within(line)
		numbers := words.integers()
		switch {
		case strings.Contains(line.Text(), "~") || len(numbers) < 3:
			name, _, _ := strings.Cut(line.Text(), "~")
			zone.Name = cmp.Or(w.display(name), zone.Name)
			continue
		case len(numbers) == 3 || numbers[1] < numbers[0]: // only the top is given
			zone.LastVnum = numbers[0]
			if len(w.Zones) > 0 {
				zone.FirstVnum = w.Zones[len(w.Zones)-1].LastVnum + 1
			}
		default:
			zone.FirstVnum, zone.LastVnum = numbers[0], numbers[1]
		}
		if values := strings.Fields(line.Text()); len(values) >= 10 {
			least, _ := integer(values[8])
			most, _ := integer(values[9])
			zone.MinLevel, zone.MaxLevel = int(max(least, 0)), int(max(most, 0))
		}
		return true
	}
	return false
}

// readResets notes what mobs are made to wield. It reports whether the list was closed.
func (w *world) readResets(s *scanner) bool {
	const wielded = 16 // the position, in all these servers
	mob := int64(-1)
	for line := s.peekLine(); !endsRecord(line); line = s.peekLine() {
		words := within(s.line())
		switch words.token().Text() {
		case "S":
			return true
		case "M":
			mob = -1
			if arguments := words.integers(); len(arguments) >= 2 {
				mob = int64(arguments[1])
			}
		case "E":
			if arguments := words.integers(); len(arguments) >= 4 && arguments[3] == wielded {
				w.wields[mob] = append(w.wields[mob], int64(arguments[1]))
			}
		}
	}
	return strings.HasPrefix(s.peekLine().Text(), "$")
}

// readObjects notes the dice of weapons, in a .obj file or an area's #OBJECTS.
func (w *world) readObjects(s *scanner, rule tildeRule) {
	for header := s.line(); header.Text() != ""; header = s.line() {
		vnum, ok := vnumOf(header)
		if ok && vnum == 0 && w.Format == ROM {
			return
		}
		var texts [4]diag.Span
		if !ok || !s.strings(rule, texts[:]) {
			continue
		}
		if kind := within(s.line()); !slices.Contains([]string{"5", "weapon"}, kind.token().Text()) {
			continue
		}
		line := s.line()
		values := within(line)
		values.token()
		if numbers := values.integers(); len(numbers) < 2 {
			w.report(fatal(Broken, line, "the second and third values of weapon %d must be the numbers of its dice", vnum))
		} else if _, taken := w.weapons[vnum]; !taken {
			w.weapons[vnum] = diceField("weapon", Dice{Count: int64(numbers[0]), Sides: int64(numbers[1])}, line)
		}
	}
}

// placeInZones finds each mob's zone by its vnum, or else by its file's name.
func (w *world) placeInZones() {
	zones := slices.SortedStableFunc(slices.Values(w.Zones), func(a, b *Zone) int { return cmp.Compare(a.FirstVnum, b.FirstVnum) })
	numbered := map[int]*Zone{}
	for _, zone := range zones {
		numbered[zone.Number] = zone
	}
	for _, record := range w.Records {
		after := sort.Search(len(zones), func(i int) bool { return int64(zones[i].FirstVnum) > record.vnum })
		if after > 0 && record.vnum <= int64(zones[after-1].LastVnum) {
			record.Zone = zones[after-1]
		} else {
			record.Zone = numbered[numberInName(filepath.Base(record.File.Path))]
		}
	}
}
