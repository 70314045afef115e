package cli

import (
	"errors"
	"fmt"
	"net"
	"runtime/debug"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/steelyard/steelyard/internal/render"
	"github.com/steelyard/steelyard/internal/server"
	"github.com/steelyard/steelyard/internal/workspace"
)

const defaultPort = "7833"

func (p *program) serveCommand() *cobra.Command {
	var (
		address string
		openAPI bool
		options server.Options
	)
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Serve the workbench for a browser, and the HTTP API",
		Long: `Serve the workbench: sliders for the params, charts that follow them, the goals, the tuner and
an editor. The same address has an HTTP API for every command, described at /openapi.json.

It listens on this machine alone unless --addr says otherwise, and anywhere else it is read-only.`,
		Example: `  steelyard serve
  steelyard -r diku --bestiary lib/world serve
  steelyard serve --addr 0.0.0.0:8080 --allow-host design.example`,
		Args:              arguments(0, 0, "no arguments: name a ruleset with -r"),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if openAPI {
				p.json = true
				return p.print(server.OpenAPI(), nil)
			}
			if options.Timeout <= 0 {
				return errors.New("--timeout must be above 0, such as 30s or 5m")
			}
			w, err := workspace.Open(workspace.Options{Rules: p.options.RulesetName(), Bestiary: p.options.Bestiary, Encoding: p.options.Encoding})
			if err != nil {
				return err
			}
			if _, err := w.State().Rules.With(p.setup.Modes, p.setup.Settings()); err != nil {
				return err
			}
			listener, err := listen(address, !cmd.Flags().Changed("addr"))
			if err != nil {
				return err
			}
			if host, _, _ := net.SplitHostPort(address); host != "" && net.ParseIP(host) == nil {
				options.Hosts = append(options.Hosts, host)
			}
			options.Setup, options.Seed = p.setup, &p.seed
			p.announce(listener, w.State().Rules.Name)
			debug.SetGCPercent(server.GCPercent)
			return server.Serve(cmd.Context(), listener, w, options)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&address, "addr", net.JoinHostPort("127.0.0.1", defaultPort), "`HOST:PORT` to listen on, or only a port; port 0 takes any free one")
	flags.StringSliceVar(&options.Hosts, "allow-host", nil, "a `NAME` that this server is reached by, other than localhost")
	flags.BoolVar(&options.ReadOnly, "read-only", false, "refuse edits and saves, even on this machine")
	flags.DurationVar(&options.Timeout, "timeout", server.DefaultTimeout, "how long one request may take")
	flags.BoolVar(&openAPI, "openapi", false, "print the API's OpenAPI description, and exit")
	return cmd
}

// listen opens an address. With anyPort, a second workbench beside the first takes a free port.
func listen(address string, anyPort bool) (net.Listener, error) {
	if _, err := strconv.Atoi(address); err == nil {
		address = net.JoinHostPort("127.0.0.1", address)
	}
	listener, err := net.Listen("tcp", address)
	if err != nil && anyPort {
		listener, err = net.Listen("tcp", "127.0.0.1:0")
	}
	if err != nil {
		return nil, fmt.Errorf("cannot use --addr %s: %w", address, err)
	}
	return listener, nil
}

func (p *program) announce(listener net.Listener, ruleset string) {
	address := listener.Addr().String()
	if host, port, _ := net.SplitHostPort(address); net.ParseIP(host).IsUnspecified() {
		address = net.JoinHostPort("localhost", port)
	}
	p.warn("The workbench for %s is ready. Ctrl-C stops it.", ruleset)
	if !server.IsLoopback(listener) {
		p.warn("Other machines can reach it and read the ruleset, so it is read-only.")
	}
	url := "http://" + address + "/"
	_ = p.print(map[string]string{"url": url}, func(page *render.Page) { page.Line("%s", url) }) // serving is of use even if this fails
}
