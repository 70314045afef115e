package scaffold

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/steelyard/steelyard/internal/audit"
	"github.com/steelyard/steelyard/internal/bestiary"
	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/rules"
	"github.com/steelyard/steelyard/rulesets"
)

// A sheet is a spreadsheet, and what has been made of it so far.
type sheet struct {
	*bestiary.Bestiary
	*Draft
	file, worksheet string

	columns []*column
	roles   map[string]*column // nil for one that the user says is not there
	ranks   []string           // the commonest first; nil if there are none
	model   string
	stats   []*stat
	chart   *audit.Chart
	levels  rules.Range
}

// mostColumns is how many of a sheet's columns are looked at.
const mostColumns = 2000

func fromSheet(path string, b *bestiary.Bestiary, o Options) (*Draft, error) {
	if len(b.Columns) > mostColumns {
		return nil, fmt.Errorf("%s is past the limit of %d columns for init --from", path, mostColumns)
	}
	s := &sheet{Bestiary: b, Draft: &Draft{Kind: "sheet", Name: nameOf(path)}, file: filepath.Base(path), worksheet: o.Sheet, roles: map[string]*column{}}
	for _, name := range b.Columns {
		s.columns = append(s.columns, survey(name, b.Records))
	}
	if b.Format == bestiary.JSON {
		s.joinLists()
	}
	s.joinDice()
	if err := s.takeGiven(o.Columns); err != nil {
		return nil, err
	}
	if err := s.findRoles(); err != nil {
		return nil, err
	}
	if err := s.pickModel(strings.ToLower(o.Model)); err != nil {
		return nil, err
	}
	s.readStats()
	if err := s.findRanks(); err != nil {
		return nil, err
	}
	if err := s.fitChart(); err != nil {
		return nil, err
	}
	s.listUnused()
	s.Draft.Files = []File{{rulesets.Main, s.ruleset()}, {chartFile, s.chartCSV()}}
	return s.Draft, s.try(path, o)
}

// ownNames are those that the written ruleset uses, which no rank may have.
var ownNames = strings.Fields("level rank hp max_hp ac to_hit defence accuracy evasion attacks damage initiative reward chart hits harm about dice_for default")

func (s *sheet) findRanks() error {
	c := s.roles["rank"]
	if c == nil {
		return nil
	}
	s.ranks = audit.Ranks(s.Records, c.name)
	for _, rank := range s.ranks {
		if !formula.IsName(rank) || slices.Contains(ownNames, rank) {
			return fmt.Errorf("%q cannot name a rank in a ruleset: change it in the column %s, or add --column rank=none", rank, c.name)
		}
	}
	return nil
}

// listUnused says why each column that no formula reads is left out, and takes back the guesses about them.
func (s *sheet) listUnused() {
	read := []*column{s.roles["id"], s.roles["name"], s.roles["level"], s.roles["rank"], s.column("id")}
	for _, st := range s.stats {
		if read = append(read, st.column, st.column.high); st.name == "damage" {
			read = append(read, s.roles["damage_bonus"])
		}
	}
	for _, c := range read {
		if c != nil {
			read = append(read, c.parts...)
		}
	}
	for _, c := range s.columns {
		why := "no role is known"
		switch {
		case c.parts != nil || slices.Contains(read, c) || s.roles["name"] == nil && s.namesRecords(c):
			continue
		case c.used:
			why = "not used by the model"
		case c.filled == 0:
			why = "empty"
		case c.isText():
			why = "text"
		}
		s.Unused = append(s.Unused, Unused{c.name, why})
		s.Guesses = slices.DeleteFunc(s.Guesses, func(g Guess) bool { return g.Choice == c.name && slices.Contains(Roles, g.What) })
	}
}

func (s *sheet) namesRecords(c *column) bool {
	field := s.Records[0].Field(c.name)
	return c.isText() && field != nil && field.Text == s.Records[0].Name
}

// Headers of columns that would bear on a fight, if the ruleset read them.
var fighting = regexp.MustCompile(`immun|resist|paraly|petri|stun|vulnerab|weak|special|abilit|spell|magic|skill|regen|heal$|crit|legendary|reaction|breath|poison|drain|` +
	`damage|dmg|attack|atk|armou?r|defen[cs]e|evasion|evade|dodge|accuracy|^(actions|traits|flags|mp|max_mp|mana|mat|mdf|def|mdef|ev)(_|$)`)

// try reads the sheet by the draft, and names the records that it can make nothing of.
func (s *sheet) try(path string, o Options) error {
	r, err := s.load()
	if err != nil {
		return diag.Note(err, "the ruleset drafted for %s does not load: name other columns with --column", s.file)
	}
	b, err := bestiary.Read(path, bestiary.OptionsFor(r, o.Encoding))
	if err != nil {
		return err
	}
	for _, p := range b.Problems {
		if p.Kind == bestiary.Broken {
			_, why, _ := strings.Cut(p.Message, " is left out: ")
			s.skip(p.ID, p.Span, cmp.Or(why, p.Message))
		}
	}
	for _, c := range s.columns {
		c.fill(b.Records)
	}
	for _, record := range b.Records {
		if why := s.lacks(record); why != "" {
			s.skip(record.Name, record.Span, why)
		} else {
			s.Creatures++
		}
	}
	if s.Creatures == 0 {
		first := s.Skipped[0]
		return fmt.Errorf("no creature of %s could be measured, so nothing was written; %s, on line %d: %s", s.file, first.Name, first.Line, first.Why)
	}
	return nil
}

// lacks says why a record cannot be measured, or returns "".
func (s *sheet) lacks(record *bestiary.Record) string {
	for _, st := range slices.Concat([]*stat{{column: s.roles["level"]}}, s.stats) {
		for _, c := range []*column{st.column, st.column.high} {
			if c == nil {
				continue
			}
			switch field := record.Field(c.name); {
			case field == nil && st.fallback == "":
				return "it has no " + c.name
			case field == nil:
			case field.Attacks() == nil && field.Err != nil:
				return diag.Flatten(field.Err)[0].Message
			case field.Attacks() == nil:
				return fmt.Sprintf("its %s is not a number or dice", c.name)
			case st.name == "to_hit" && s.aimsInCells() && slices.ContainsFunc(field.Attacks(), func(a bestiary.Attack) bool { return a.ToHit == "" }):
				return "one of its attacks has no bonus to hit"
			}
		}
	}
	return ""
}
