package app

// DefaultSetup fills in the modes and the params if the request leaves them out. An empty list counts as given.
func (s *Setup) DefaultSetup(defaults Setup) {
	if s.Modes == nil {
		s.Modes = defaults.Modes
	}
	if s.Set == nil {
		s.Set = defaults.Set
	}
}

// DefaultSeed fills in the seed if the request leaves it out.
func (s *Solving) DefaultSeed(seed *uint64) {
	if s.Seed == nil {
		s.Seed = seed
	}
}
