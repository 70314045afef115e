package server_test

import (
	"github.com/steelyard/steelyard/internal/cli"
	"github.com/steelyard/steelyard/internal/server"
)

// Package cli imports the server, so only an external test file can hand it to the others.
func init() { server.RunCommand = cli.Run }
