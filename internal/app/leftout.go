package app

import "github.com/steelyard/steelyard/internal/rules"

// Caveats are part of the result of each job that fights.
type Caveats struct {
	LeftOut []Omission `json:"left_out,omitempty" doc:"What the ruleset says that these fights leave out of the game."`
}

// An Omission is one entry of a left_out.
type Omission struct {
	Kind string `json:"kind" enum:"creature,group,trait,action,status,ruleset" doc:"What has the entry."`
	Name string `json:"name" doc:"Its name."`
	What string `json:"what"`
}

// Omissions returns what the result's fights leave out.
func (c Caveats) Omissions() []Omission { return c.LeftOut }

// noting returns a session for one job, which notes what the job's fights leave out.
func (s *Session) noting() *Session {
	job := *s
	job.omissions = new(rules.Omissions)
	return &job
}

// caveats returns what a session from [Session.noting] has noted so far.
func (s *Session) caveats() (c Caveats) {
	for _, o := range s.omissions.All() {
		c.LeftOut = append(c.LeftOut, Omission{o.Kind, o.Name, o.What})
	}
	return c
}
