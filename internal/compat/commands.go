package main

import (
	"regexp"
	"strings"
)

// commands returns the names that completion offers for the first word.
func (t *tree) commands() (names []string, err error) {
	text, err := t.steelyard(t.root, "__complete", "")
	for _, line := range lines(string(text)) {
		if name, _, described := strings.Cut(line, "\t"); described {
			names = append(names, name)
		}
	}
	return names, err
}

func commandSurface(t *tree) (surface, error) {
	s := newSurface()
	names, err := t.commands()
	if err != nil {
		return s, err
	}
	for _, name := range append(names, "") {
		help, err := t.steelyard(t.root, strings.Fields(name+" --help")...)
		if err != nil {
			return s, err
		}
		s.addCommand(strings.TrimSpace("steelyard "+name), string(help))
	}
	return s, nil
}

// A line of help for a flag: its letter, its name, and what stands for its value.
var flagLine = regexp.MustCompile(`(?m)^  (?:(-\w), |    )(--[\w-]+)( [^\s[]+)?`)

func (s surface) addCommand(name, help string) {
	command := s.offer("", name)
	for _, match := range flagLine.FindAllStringSubmatch(help, -1) {
		flag := s.offer(command, match[2])
		if match[1] != "" {
			s.offer(flag, match[1])
		}
		if match[3] != "" {
			s.offer(flag, "takes a value")
		}
		if match[3] != "" && !strings.Contains(help, match[0]+"[=") {
			s.demand(flag, "needs a value")
		}
	}
}
