package server

import (
	"net"
	"net/http"
	"net/netip"
	"slices"
	"strings"
)

// pagePolicy lets the page load nothing from elsewhere, run no script but its own, and sit in no frame.
// The charts and the editor add style elements of their own.
const pagePolicy = "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; frame-ancestors 'none'; base-uri 'none'; form-action 'none'"

// guard refuses what another site could send through the user's browser.
func (s *Server) guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", pagePolicy)
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Cache-Control", "no-cache")
		switch origin := r.Header.Get("Origin"); {
		case !s.answersTo(r):
			failf(http.StatusForbidden, "this server does not answer to that host name; use its address, or start it with --allow-host NAME").write(w)
		case origin != "" && origin != "http://"+r.Host && origin != "https://"+r.Host:
			failf(http.StatusForbidden, "this server does not answer pages of another origin").write(w)
		default:
			next.ServeHTTP(w, r)
		}
	})
}

// answersTo reports whether a request names this server. A site can point a name of its own at
// this machine, so a name must be known; an address must be the one that the request came in on.
func (s *Server) answersTo(r *http.Request) bool {
	host := r.Host
	if name, _, err := net.SplitHostPort(host); err == nil {
		host = name
	}
	if address, err := netip.ParseAddr(strings.Trim(host, "[]")); err == nil {
		local, _ := r.Context().Value(http.LocalAddrContextKey).(*net.TCPAddr)
		if address.IsLoopback() || local != nil && local.AddrPort().Addr().Unmap() == address.Unmap() {
			return true
		}
	}
	named := func(name string) bool { return strings.EqualFold(name, host) }
	return named("localhost") || slices.ContainsFunc(s.options.Hosts, named)
}
