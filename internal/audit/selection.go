package audit

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/steelyard/steelyard/internal/bestiary"
	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/rules"
	"github.com/steelyard/steelyard/internal/table"
)

// A Selection picks the records that meet all of its parts. The zero Selection picks every one.
type Selection struct {
	IDs    []string // ids, ranges of ids such as 3000..3010, or names
	Zones  []string // numbers or names
	Levels rules.Ranges
}

func (s Selection) everything() bool { return len(s.IDs) == 0 && len(s.Zones) == 0 && s.Levels == nil }

// pick returns the selected records in the bestiary's order. It is an error if there are none.
func (s Selection) pick(y *yardstick, b *bestiary.Bestiary) ([]*bestiary.Record, error) {
	named, zones := map[*bestiary.Record]bool{}, map[*bestiary.Zone]bool{}
	for _, who := range s.IDs {
		found, err := recordsNamed(b, who)
		if err != nil {
			return nil, err
		}
		for _, record := range found {
			named[record] = true
		}
	}
	for _, name := range s.Zones {
		if err := markZones(b, name, zones); err != nil {
			return nil, err
		}
	}
	picked := slices.DeleteFunc(slices.Clone(b.Records), func(record *bestiary.Record) bool {
		if len(s.IDs) > 0 && !named[record] || len(s.Zones) > 0 && !zones[record.Zone] {
			return true
		}
		if s.Levels == nil {
			return false
		}
		subject, err := y.subject(record) // one that fails stays in, for its error to be seen
		return err == nil && !s.Levels.Contain(subject.level)
	})
	if len(picked) == 0 {
		return nil, errors.New("no creature meets all of the ids, zones and levels asked for")
	}
	return picked, nil
}

var idRange = regexp.MustCompile(`^(\d+)\s*(?:\.\.|-|–)\s*(\d+)$`)

// inRange returns the records in a range of ids, if who is one.
func inRange(b *bestiary.Bestiary, who string) (found []*bestiary.Record) {
	ends := idRange.FindStringSubmatch(who)
	if ends == nil {
		return nil
	}
	low, _ := strconv.ParseFloat(ends[1], 64)
	high, _ := strconv.ParseFloat(ends[2], 64)
	for _, record := range b.Records {
		if id, err := strconv.ParseFloat(record.ID, 64); err == nil && low <= id && id <= high {
			found = append(found, record)
		}
	}
	return found
}

func matching(b *bestiary.Bestiary, who string) []*bestiary.Record {
	if found := b.Find(strings.TrimPrefix(who, "#")); found != nil {
		return found
	}
	return inRange(b, who)
}

// recordsNamed refuses a name that several creatures have, since they may be about to be rewritten.
func recordsNamed(b *bestiary.Bestiary, who string) ([]*bestiary.Record, error) {
	if _, err := b.One(who, diag.Span{}); err != nil {
		return nil, err
	}
	if found := matching(b, who); found != nil {
		return found, nil
	}
	if i := slices.IndexFunc(b.Problems, func(p bestiary.Problem) bool { return p.ID == who }); i >= 0 && who != "" {
		return nil, diag.Note(b.Problems[i].Err(), "so %s could not be read", who)
	}
	if first, _, isList := strings.Cut(who, ","); isList && matching(b, first) != nil {
		return nil, fmt.Errorf("no creature has the id or name %q: put spaces between ids, not commas", who)
	}
	names := make([]string, len(b.Records))
	for i, record := range b.Records {
		names[i] = record.Name
	}
	return nil, fmt.Errorf("no creature has the id or name %q%s", who, diag.Suggest(who, names))
}

func markZones(b *bestiary.Bestiary, name string, marked map[*bestiary.Zone]bool) error {
	if len(b.Zones) == 0 {
		return fmt.Errorf("there is no zone %q, since these creatures have no zones", name)
	}
	var names, partly []string
	found := false
	for _, zone := range b.Zones {
		names = append(names, zone.Name)
		if strconv.Itoa(zone.Number) == name || rules.LooseName(zone.Name) == rules.LooseName(name) {
			marked[zone], found = true, true
		} else if strings.Contains(rules.LooseName(zone.Name), rules.LooseName(name)) {
			partly = append(partly, fmt.Sprintf("%d (%s)", zone.Number, zone.Name))
		}
	}
	if !found && partly != nil {
		return fmt.Errorf("no zone has the number or whole name %q%s", name, diag.Choices("", partly))
	}
	if !found {
		return fmt.Errorf("no zone has the number or name %q%s", name, diag.Suggest(name, names))
	}
	return nil
}

// problemsOf returns the problems that bear on the picked records: their own, and those of their files as a whole.
func (s Selection) problemsOf(b *bestiary.Bestiary, picked []*bestiary.Record) []bestiary.Problem {
	if s.everything() {
		return slices.Clone(b.Problems)
	}
	ids, files := map[string]bool{}, map[*diag.Source]bool{}
	for _, record := range b.Records {
		ids[record.ID] = false
	}
	for _, record := range picked {
		ids[record.ID], files[record.Span.Source] = true, true
	}
	return slices.DeleteFunc(slices.Clone(b.Problems), func(p bestiary.Problem) bool {
		if isPicked, wasRead := ids[p.ID]; wasRead {
			return !isPicked
		}
		return !files[p.Span.Source]
	})
}

// allowList returns the reason for each allowed record, and a problem for each entry that names nobody.
func allowList(b *bestiary.Bestiary, entries []rules.Exception) (reasons map[*bestiary.Record]string, unused []bestiary.Problem) {
	reasons = map[*bestiary.Record]string{}
	for _, entry := range entries {
		found := matching(b, entry.Who)
		if found == nil {
			unused = append(unused, bestiary.Problem{
				Span: entry.Span, Kind: bestiary.Kind(UnusedAllow), Message: fmt.Sprintf("%q is allowed, but no creature has that id or name", entry.Who),
			})
		}
		for _, record := range found {
			reasons[record] = entry.Reason
		}
	}
	return reasons, unused
}

// MaxListed is the most entries that an allow list or a selection may have.
const MaxListed = 10_000

// ErrTooManyListed is the error of a longer one.
var ErrTooManyListed = fmt.Errorf("this is past the limit of %d entries: join ids into ranges, such as 3000..3010", MaxListed)

// ParseAllow reads an allow list: CSV with the columns id and reason.
func ParseAllow(src *diag.Source) ([]rules.Exception, error) {
	t, err := table.Parse(src, []string{"id", "reason"})
	if err != nil {
		return nil, diag.Note(err, "an allow list is CSV with the header id,reason")
	}
	if len(t.Rows) > MaxListed {
		return nil, t.Rows[MaxListed].Span.Errorf("%v", ErrTooManyListed)
	}
	var entries []rules.Exception
	var errs diag.List
	for _, row := range t.Rows {
		id, reason := row.Cells[t.Index("id")], row.Cells[t.Index("reason")]
		if id.Text == "" || reason.Text == "" {
			errs.Add(row.Span.Errorf("each entry of an allow list needs an id and a reason"))
		}
		who := id.Text
		if plain, err := t.Formula(id); err == nil {
			// A spreadsheet may have saved 3060 as 3,060 or 3060.0.
			if whole, zeros, _ := strings.Cut(plain, "."); whole != "" && strings.Trim(whole, "0123456789")+strings.Trim(zeros, "0") == "" {
				who = whole
			}
		}
		entries = append(entries, rules.Exception{Who: who, Reason: reason.Text, Span: id.Span})
	}
	return entries, errs.Err()
}
