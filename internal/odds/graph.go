package odds

import (
	"slices"

	"github.com/steelyard/steelyard/internal/combat"
)

// A graph is one stage's states and the transitions between them, found as probability reaches them.
type graph struct {
	*combat.StateSet
	nodes []node
	pages [][]edge // so that growing copies no edge

	// opens has, for each state from before the first turn, the chance that its step gives that turn to the left side.
	opens map[int32]float64

	// mass is the probability in each state: at 2*id for this round, and at 2*id+1 for the next.
	mass   []float64
	queues [2][]int32 // the states that hold some, likewise
}

type node struct {
	page, first, end int32 // where its edges are
	matchup          int32
	expanded, fled   bool
	outcome          combat.Outcome
	visits           float64 // the expected number of times that the fight is in this state
	inRoundOne       float64
}

type edge struct {
	to int32 // an index of graph.mass
	p  float64
}

func newGraph() *graph {
	return &graph{StateSet: combat.NewStateSet(), pages: [][]edge{make([]edge, 0, 256)}, opens: map[int32]float64{}}
}

func (g *graph) addNode(n node) {
	if len(g.nodes) == cap(g.nodes) { // append alone grows a large slice in many small steps
		g.nodes, g.mass = slices.Grow(g.nodes, len(g.nodes)), slices.Grow(g.mass, len(g.mass))
	}
	g.nodes, g.mass = append(g.nodes, n), append(g.mass, 0, 0)
}

func (g *graph) setEdges(n *node, edges []edge) {
	const largestPage = 1 << 14
	page := &g.pages[len(g.pages)-1]
	if len(*page)+len(edges) > cap(*page) {
		g.pages = append(g.pages, make([]edge, 0, max(len(edges), min(2*cap(*page), largestPage))))
		page = &g.pages[len(g.pages)-1]
	}
	n.page, n.first, n.end, n.expanded = int32(len(g.pages)-1), int32(len(*page)), int32(len(*page)+len(edges)), true
	*page = append(*page, edges...)
}

// spread shares probability out along some edges.
func (g *graph) spread(edges []edge, mass float64) {
	held := g.mass
	for _, e := range edges {
		before := held[e.to]
		held[e.to] = before + mass*e.p
		if before == 0 {
			g.queues[e.to&1] = append(g.queues[e.to&1], e.to>>1)
		}
	}
}
