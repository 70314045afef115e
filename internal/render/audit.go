package render

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/steelyard/steelyard/internal/app"
	"github.com/steelyard/steelyard/internal/audit"
	"github.com/steelyard/steelyard/internal/odds"
)

// DefaultTop is how many rows each list of an audit shows.
const DefaultTop = 5

// An AuditView says how much of an audit to show.
type AuditView struct {
	Path    string // of the world, for the commands that are suggested
	Rules   string // as the user named it, or ""
	Top     int
	All     bool
	Detail  bool // creatures were asked for by name
	Kinds   bool // kinds of finding were asked for, so notes are listed too
	Checked bool // it was asked to fail on something
}

func (v AuditView) most(count int) int {
	if v.All {
		return count
	}
	return min(count, v.Top)
}

// Audit lays out an audit: the verdict, what to fix first, and then the lie of the world.
func Audit(p *Page, r *app.AuditResult, v AuditView) {
	switch {
	case r.Project != nil:
		auditProject(p, r, v)
	case v.Detail && v.most(len(r.Creatures)) == len(r.Creatures) && len(r.Creatures) > 0:
		auditProblems(p, r, v)
		for i := range r.Creatures {
			auditedCreature(p, r, &r.Creatures[i])
		}
	default:
		auditVerdict(p, r, v)
		if v.Kinds && len(r.Creatures)+len(r.Problems) == 0 {
			p.Heading("There is no finding of the kinds asked for.")
		}
		auditProblems(p, r, v)
		listed := auditFindings(p, r, v)
		auditZones(p, r, v)
		auditAgainst(p, r, v)
		if !v.Kinds && r.Against == nil {
			auditPlot(p, r)
		}
		if listed != nil {
			auditNext(p, listed, v)
		}
	}
	if p.Gap(); !r.OK {
		p.Say(Bad, "The audit fails on %s.", Count(float64(r.Failures), "finding"))
	} else if v.Checked {
		p.Say(Good, "The audit passes.")
	}
}

func auditNext(p *Page, c *app.AuditedCreature, v AuditView) {
	command := func(name string) Cell {
		words := []string{"steelyard", name, shellWord(v.Path), shellWord(c.ID)}
		if v.Rules != "" {
			words = slices.Insert(words, 1, "-r", shellWord(v.Rules))
		}
		return Text(strings.Join(words, " "))
	}
	sheet := &Sheet{}
	sheet.Add(command("audit"), Text("one creature in detail").In(Faint))
	if len(c.Fields) > 0 && !c.Matches {
		sheet.Add(command("relevel"), Text("the diff that resets it").In(Faint))
	}
	p.Heading("Next")
	p.Table(sheet)
	p.Say(Faint, "  --zone, --levels and --kind narrow the audit; --all or --output audit.xlsx gives all of it.")
}

func shellWord(word string) string {
	if strings.ContainsAny(word, " '\"()&;$*?!<>|`#") {
		return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
	}
	return word
}

func tally(n int) string { return Number(float64(n)) }

func have(n int) string {
	if n == 1 {
		return "has"
	}
	return "have"
}

func auditVerdict(p *Page, r *app.AuditResult, v AuditView) {
	s := r.Summary
	switch {
	case s.Matching == s.Creatures:
		p.Lead("Every creature has the stats of the %s standard: %s of %[2]s.", r.Ruleset, tally(s.Creatures))
	case 2*s.Matching >= s.Creatures:
		p.Lead("Of %s, %s %s the stats of the %s standard and %s %s not.", Count(float64(s.Creatures), "creature"),
			tally(s.Matching), have(s.Matching), r.Ruleset, tally(s.Creatures-s.Matching), have(s.Creatures-s.Matching))
		if !v.Kinds && s.Findings[string(audit.OffStandard)] > 0 {
			p.Say(Faint, "--kind off_standard lists those whose stats differ.")
		}
	default:
		few := "only " + tally(s.Matching)
		if s.Matching == 0 {
			few = "none"
		}
		p.Lead("Most creatures miss the %s standard: %s of %s %s its stats.", r.Ruleset, few, tally(s.Creatures), have(s.Matching))
		fit := "steelyard table --from " + shellWord(v.Path)
		switch {
		case len(s.Fits) > 0 && s.Fits[0].Ruleset != r.Ruleset && s.Fits[0].Matching > s.Matching:
			p.Say(Warning, "The built-in %s fits best, with %s: try --rules %[1]s.", s.Fits[0].Ruleset, tally(s.Fits[0].Matching))
		case len(s.Fits) > 0 && s.Fits[0].Matching > 0:
			p.Line("Of the built-ins, %s fits best. For a chart of their own: %s", s.Fits[0].Ruleset, fit)
		default:
			p.Line("No built-in fits better. For a chart of their own: %s", fit)
		}
	}
	var counts []string
	for _, kind := range []struct {
		audit.Kind
		words string
	}{
		{audit.TooStrong, "too strong"}, {audit.TooWeak, "too weak"}, {audit.RewardHigh, "paying too much"}, {audit.RewardLow, "paying too little"},
		{audit.Outlier, "with a field far off their peers'"}, {audit.Doubtful, "that may be misread"}, {audit.VariedGear, "whose gear varies"},
		{audit.OutsideZone, "outside the zone's levels"}, {audit.BeyondChart, "beyond the chart"},
	} {
		if count := s.Findings[string(kind.Kind)]; count > 0 {
			counts = append(counts, tally(count)+" "+kind.words)
		}
	}
	if counts == nil {
		p.Line("None is too strong or too weak for its level.")
	} else {
		p.Line("The audit finds %s.", List(counts))
	}
	if zones := byWarnings(r.Zones); !v.Kinds && len(zones) > 2 && warningsIn(zones[0].Findings) > 0 {
		p.Line("Start with zone %d, %s, which has %d of the %s.", zones[0].Number, zones[0].Name, warningsIn(zones[0].Findings), Count(float64(warningsIn(s.Findings)), "warning"))
	}
	if s.Allowed > 0 {
		p.Say(Faint, "The allow list excuses %s.", Count(float64(s.Allowed), "creature"))
	}
	if s.Unpriced > 0 {
		p.Say(Faint, "%s may be stronger than shown, with powers that could not be priced.", Count(float64(s.Unpriced), "creature"))
	}
	if r.Method == odds.Sampled {
		p.Say(Faint, "Some fights were sampled, so effective levels are estimates.")
	}
}

var severityTones = map[string]Tone{audit.Error.String(): Bad, audit.Warning.String(): Warning, audit.Note.String(): Plain}

func placeOf(file string, line int) string { return file + ":" + strconv.Itoa(line) }

const forkHint = "; if this is a fork, see docs/layouts.md"

var layoutHints = map[string]string{"broken": forkHint, "layout": forkHint, "overflow": forkHint, "syntax": forkHint, "after_end": forkHint}

func auditProblems(p *Page, r *app.AuditResult, v AuditView) {
	if len(r.Problems) == 0 {
		return
	}
	p.Heading("%s in the files", Count(float64(len(r.Problems)), "problem"))
	var groups [][]app.AuditProblem
	places := map[int]int{}
	for _, problem := range r.Problems {
		if _, known := places[problem.Group]; !known {
			places[problem.Group], groups = len(groups), append(groups, nil)
		}
		groups[places[problem.Group]] = append(groups[places[problem.Group]], problem)
	}
	unsaid := len(r.Problems)
	for _, group := range groups[:v.most(len(groups))] {
		const few = 3
		listed := group
		if !v.All && len(group) > few {
			listed = group[:1]
		}
		for _, problem := range listed {
			label := problem.Kind
			if problem.StopsBoot {
				label = "stops the boot"
			}
			p.Say(severityTones[problem.Severity], "  %s: %s: %s", placeOf(problem.File, problem.Line), label, problem.Message)
		}
		if unsaid -= len(group); len(listed) < len(group) {
			p.Say(Faint, "    and %s more like it, which --all lists%s", tally(len(group)-1), layoutHints[group[0].Kind])
		}
	}
	sayMore(p, unsaid)
}

func sayMore(p *Page, count int) {
	if count > 0 {
		p.Say(Faint, "  … and %s more, which --all lists", tally(count))
	}
}

// An entry is a creature's findings that are worth listing, and the others of which just the same is said.
type entry struct {
	*app.AuditedCreature
	findings []app.AuditFinding
	alike    []string
}

// auditFindings lists the worst creatures, and returns the first. Those that outclass the whole chart
// are mostly meant to, as shopkeepers are, so they get a paragraph rather than the head of the list.
func auditFindings(p *Page, r *app.AuditResult, v AuditView) *app.AuditedCreature {
	warned := slices.ContainsFunc(r.Creatures, func(c app.AuditedCreature) bool { return len(worthListing(&c, false)) > 0 })
	var entries []*entry
	var invincible []string
	alike := map[string]*entry{}
	for i := range r.Creatures {
		e := &entry{AuditedCreature: &r.Creatures[i]}
		if e.findings = worthListing(e.AuditedCreature, v.All || v.Kinds || !warned); len(e.findings) == 0 {
			continue
		}
		if !v.All && !v.Kinds {
			e.findings = e.findings[:1] // a wrong reward mostly follows from a wrong level
		}
		key := fmt.Sprint(e.findings, e.Unpriced)
		switch {
		case v.All:
			entries = append(entries, e)
		case !v.Kinds && !v.Detail && e.Beyond == audit.Above && len(r.Creatures) > v.Top && e.Level <= r.MaxLevel:
			invincible = append(invincible, labelOf(e.ID, e.Name))
		case alike[key] != nil:
			alike[key].alike = append(alike[key].alike, e.ID)
		default:
			alike[key], entries = e, append(entries, e)
		}
	}
	shown := slices.Clone(entries[:v.most(len(entries))])
	for _, e := range entries[len(shown):] {
		// The worst of each other kind earns a place too.
		if !v.Kinds && !slices.ContainsFunc(shown, func(other *entry) bool { return other.findings[0].Kind == e.findings[0].Kind }) {
			shown = append(shown, e)
		}
	}
	if len(shown) > 0 {
		p.Heading("Worst first")
	}
	for _, e := range shown {
		line := fmt.Sprintf("  %s: %s", placeOf(e.File, e.Line), labelOf(e.ID, e.Name))
		if e.alike != nil {
			line += " (likewise " + someOf(e.alike, 4) + ")"
		}
		if len(e.Unpriced) > 0 {
			line += "; not priced: " + List(e.Unpriced)
		}
		p.Say(Accent, "%s", line)
		for _, f := range e.findings {
			sayFinding(p, "    ", f)
		}
	}
	sayMore(p, len(entries)-len(shown))
	if invincible != nil {
		p.Heading("Stronger than the whole chart: %s", Count(float64(len(invincible)), "creature"))
		p.Line("  %s. Put those that are not meant to be fought in an --allow list; --kind beyond_chart lists them.", someOf(invincible, 4))
	}
	if len(shown) == 0 {
		return nil
	}
	return entries[0].AuditedCreature
}

func worthListing(c *app.AuditedCreature, notesToo bool) []app.AuditFinding {
	return slices.DeleteFunc(slices.Clone(c.Findings), func(f app.AuditFinding) bool {
		return f.Allowed || f.Problem || !notesToo && f.Severity == audit.Note.String()
	})
}

func sayFinding(p *Page, indent string, f app.AuditFinding) {
	text := strings.ToUpper(f.Kind[:1]) + strings.ReplaceAll(f.Kind[1:], "_", " ") + ": " + f.Message + "."
	if f.Advice != "" && !f.Allowed {
		text += " " + strings.ToUpper(f.Advice[:1]) + f.Advice[1:] + "."
	}
	p.Line("%s%s", indent, text)
}

func effectiveCell(c *app.AuditedCreature) Cell {
	cell := Value(c.EffectiveLevel)
	return cell.Showing(map[string]string{audit.Above: "above ", audit.Below: "below "}[c.Beyond] + Decimals(c.EffectiveLevel, 1))
}

func auditedCreature(p *Page, r *app.AuditResult, c *app.AuditedCreature) {
	p.Heading("%s is level %s, and its effective level is %s.", labelOf(c.ID, c.Name), Number(c.Level), effectiveCell(c).Text)
	p.Say(Faint, "%s, held to %s's %s", placeOf(c.File, c.Line), r.Ruleset, c.Standard)
	sheet := &Sheet{Columns: []string{"field", "value", "mean", "standard", "should be", "off by"}}
	for _, f := range c.Fields {
		row := []Cell{Text(f.Name), Figure(f.Value), Value(f.Mean), Figure(f.Standard), Figure(Range(f.Min, f.Max))}
		if off := f.Mean - max(f.Min, min(f.Max, f.Mean)); f.Departs && off > 0 {
			row = append(row, Figure("+"+Number(off)).In(Warning))
		} else if f.Departs && off < 0 {
			row = append(row, Figure(Number(off)).In(Warning))
		} else if f.Departs {
			row = append(row, Figure("other dice").In(Warning))
		}
		sheet.Add(row...)
	}
	if p.Gap(); len(c.Fields) > 0 {
		p.Table(sheet.WithoutEmptyColumns())
		p.Gap()
	}
	if len(c.Gear) == 1 {
		var names []string
		for _, item := range c.Gear[0].Items {
			names = append(names, item.ID+" "+item.Name)
		}
		p.Line("  It wears %s.", List(names))
	}
	if len(c.Extras) > 0 {
		p.Line("  Also counted: %s.", List(c.Extras))
	}
	if len(c.Unpriced) > 0 {
		p.Line("  Not priced: %s.", List(c.Unpriced))
	}
	sayShowing(p, r.Against, c.Showing)
	if c.AllowReason != "" {
		p.Line("  Allowed: %s", c.AllowReason)
	}
	for _, f := range c.Findings {
		if f.Kind != string(audit.OffStandard) && !f.Problem {
			sayFinding(p, "  ", f)
		}
	}
}

func auditZones(p *Page, r *app.AuditResult, v AuditView) {
	if len(r.Zones) == 0 || v.Kinds {
		return
	}
	zones := byWarnings(r.Zones)
	shown := v.most(len(zones))
	p.Heading("Zones, most warnings first (levels are medians)")
	p.Table(zoneSheet(zones[:shown], 26).WithoutEmptyColumns())
	sayMore(p, len(zones)-shown)
}

func byWarnings(zones []app.AuditZone) []app.AuditZone {
	return slices.SortedStableFunc(slices.Values(zones), func(a, b app.AuditZone) int { return warningsIn(b.Findings) - warningsIn(a.Findings) })
}

func warningsIn(findings map[string]int) (count int) {
	for _, kind := range []audit.Kind{audit.TooStrong, audit.TooWeak, audit.RewardHigh, audit.RewardLow, audit.Outlier, audit.Doubtful} {
		count += findings[string(kind)]
	}
	return count
}
