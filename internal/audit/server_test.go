package audit

import (
	"encoding/csv"
	"math"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/steelyard/steelyard/internal/bestiary"
	"github.com/steelyard/steelyard/internal/compile"
	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/odds"
	"github.com/steelyard/steelyard/internal/rules"
)

// The figures here come from the servers' own code, run on their own worlds.

var servers = map[string]string{"circle31": "diku", "tbamud": "tba", "rom24": "rom"}

func serverRows(t *testing.T, name string) (rows []map[string]string) {
	lines := must(csv.NewReader(strings.NewReader(string(must(os.ReadFile(shared(t, "worlds/"+name)))(t)))).ReadAll())(t)
	for _, line := range lines[1:] {
		row := map[string]string{}
		for i, column := range lines[0] {
			row[column] = line[i]
		}
		rows = append(rows, row)
	}
	return rows
}

func serverWorld(t *testing.T, world string) (*rules.Ruleset, *bestiary.Bestiary) {
	r := must(rules.Load(servers[world], rules.Options{}))(t)
	return r, read(t, r, shared(t, "worlds/"+world))
}

func TestMobsAreAsTheirServersLoadThem(t *testing.T) {
	for world := range servers {
		r, b := serverWorld(t, world)
		for _, row := range serverRows(t, world+"-loaded.csv") {
			if row["doubt"] != "" {
				continue
			}
			record := b.Find(row["vnum"])[0]
			creature := must(r.RecordCreature(record.ForRules(), rules.Spec{}))(t)
			sheet := must(compile.NewSheet(r, creature))(t)
			stat := func(name string) float64 { return must(sheet.Dist(creature.Stat(name)))(t).Mean() }
			field := func(name string) float64 { mean, _ := levelOf(record, name); return mean }
			got := map[string]float64{
				"gear_hp": field("gear_hp"), "hitroll": stat("hitroll"), "damroll": stat("damroll"), "str": stat("str"), "dex": stat("dex"),
				"sanctuary": stat("sanctuary"), "cannot_be_killed": 1 - stat(rules.DamageTaken),
			}
			if b.Format == bestiary.ROM {
				got["ac_pierce"], got["ac_bash"] = 10*stat("ac[pierce]"), 10*stat("ac[bash]")
				got["ac_slash"], got["ac_exotic"] = 10*stat("ac[slash]"), 10*stat("ac")
			} else {
				got["hitroll"] += 20 - stat("thac0")
				got["damroll"] += field("damage_bonus")
				got["ac"], got["int"], got["wis"] = 10*stat("ac"), stat("int"), stat("wis")
			}
			if b.Format == bestiary.Circle && row["protected_as"] == "shopkeeper" {
				delete(got, "cannot_be_killed") // these copies of the worlds have no shop files
			}
			for _, outfit := range record.Outfits {
				got["copies"] += float64(outfit.Copies)
			}
			for column, value := range got {
				if want := must(strconv.ParseFloat(row[column], 64))(t); math.Abs(value-want) > 1e-6 {
					t.Errorf("%s %s has %s %v, want %v", world, record.ID, column, value, want)
				}
			}
			if weapon, _, _ := record.ForRules().Field("weapon"); weapon != row["weapon_dice"] {
				t.Errorf("%s %s wields %q, want %q", world, record.ID, weapon, row["weapon_dice"])
			}
		}
	}
}

func TestFightsGoAsOnTheServers(t *testing.T) {
	rows := serverRows(t, "server-odds.csv")
	for world := range servers {
		r, b := serverWorld(t, world)
		for _, row := range rows {
			if row["world"] != world {
				continue
			}
			fight := must(rules.ParseFight(diag.NewSource("fight", row["fight"])))(t)
			plan := must(compile.Prepare(r, must(r.Encounter(fight, rules.Casting{Find: b.Finder()}))(t), compile.Options{}))(t)
			got, want := must(odds.Solve(t.Context(), plan, odds.Options{}))(t).Win, must(strconv.ParseFloat(row["win"], 64))(t)
			if math.Abs(got-want) > 0.02 {
				t.Errorf("%s %s (%s) is won %.4f of the time, want %.4f", world, row["fight"], row["covers"], got, want)
			}
		}
	}
}
