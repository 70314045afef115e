// Package page holds the workbench's page, which is built from web/, and writes reports with it.
package page

import (
	"embed"
	"html/template"
	"io"
	"io/fs"
	"net/http"
)

//go:embed index.html icon.svg dist
var files embed.FS

// Handler serves the page and its files.
func Handler() http.Handler { return http.FileServerFS(files) }

// The policy is what makes "offline" a promise. Data goes in as JSON, which the template escapes.
var report = template.Must(template.New("report").Parse(`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'">
<title>{{.Title}} · Steelyard</title>
<style>{{.Style}}</style>
<body>
<noscript>This report draws its charts with JavaScript.</noscript>
<script type="application/json" id="report">{{.Data}}</script>
<script type="module">{{.Script}}</script>
<template id="licences">{{.Licences}}</template>
</body>
</html>
`))

// WriteReport writes one HTML file that shows data, an app.ReportResult, and needs nothing else.
func WriteReport(w io.Writer, title string, data any) error {
	read := func(name string) string {
		text, _ := fs.ReadFile(files, "dist/"+name) // embedded
		return string(text)
	}
	return report.Execute(w, map[string]any{
		"Title": title, "Data": data, "Licences": read("licences.txt"),
		"Style": template.CSS(read("workbench.css")), "Script": template.JS(read("workbench.js")),
	})
}
