// Steelyard scales RPG enemies by level and tells a designer exactly how the fights go.
package main

import "github.com/steelyard/steelyard/internal/cli"

func main() { cli.Main() }
