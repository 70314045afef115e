package server

import (
	"net/http"

	"github.com/steelyard/steelyard/internal/app"
	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/rules"
	"github.com/steelyard/steelyard/internal/workspace"
)

// A Grid is one of the ruleset's tables, cell by cell.
type Grid struct {
	Name    string    `json:"name"`
	Doc     string    `json:"doc,omitempty"`
	File    string    `json:"file" doc:"Where its rows are. They can be edited if it is one of the workspace's files."`
	Keys    []string  `json:"keys" doc:"The columns that name a row."`
	Columns []string  `json:"columns"`
	Rows    []GridRow `json:"rows"`
}

// A GridRow has a cell for each column.
type GridRow struct {
	Name  string     `json:"name" doc:"Its keys, with commas between."`
	Cells []GridCell `json:"cells"`
}

// A GridCell is a cell's text, and what a formula takes it for.
type GridCell struct {
	Text string   `json:"text"`
	Mean *float64 `json:"mean,omitempty" doc:"For a number or dice."`
}

// A GridRequest asks for a table. Params change none of its cells.
type GridRequest struct {
	app.Setup
	Table string `json:"table"`
}

func (s *Server) addTables() {
	addJob(s, s.quick, "grid", "A table's cells", instant(gridOf))
	addEdit(s, operation(http.MethodPatch, "grid", "Edit a table's cells and rows, as a draft of its file"), func(in *body[workspace.TableEdit]) error {
		return s.workspace.EditTable(in.Body)
	})
}

func gridOf(session *app.Session, request GridRequest) (*Grid, error) {
	t, err := session.Rules.Tables.Find("table", request.Table, diag.Span{})
	if err != nil {
		return nil, err
	}
	grid := &Grid{Name: t.Name, Doc: t.Doc, File: t.Data.Rows[0].Span.Position().File, Keys: t.Keys, Columns: t.Data.Names()}
	for i, row := range t.Data.Rows {
		cells := make([]GridCell, len(row.Cells))
		for j, cell := range row.Cells {
			cells[j] = GridCell{cell.Text, meanOf(session.Rules, t, i, j)}
		}
		grid.Rows = append(grid.Rows, GridRow{workspace.RowName(t, i), cells})
	}
	return grid, nil
}

func meanOf(r *rules.Ruleset, t *rules.Table, row, column int) *float64 {
	cell, err := t.Cell(row, column)
	if err != nil {
		return nil
	}
	d, err := (&formula.Globals{}).Distribution(cell)
	if err != nil {
		return nil
	}
	if _, isKind := r.Globals.Symbols.Name(d.Mean()); isKind {
		return nil
	}
	return new(d.Mean())
}
