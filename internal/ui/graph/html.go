package graph

import (
	"cmp"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/purlin-iac/purlin/internal/ui/display"
)

var (
	//go:embed assets/page.css
	pageCSS string
	//go:embed assets/page.js
	pageScript string
)

// HTML returns a page that needs nothing else. The picture and all details are in its markup;
// the script, which holds no data, only searches, moves and highlights them.
func (g *Graph) HTML() string {
	p, title := g.draw(), escape(oneLine(g.Title))
	style, script := pictureStyle()+strings.ReplaceAll(pageCSS, "\r", ""), strings.ReplaceAll(pageScript, "\r", "")
	p.printf(`<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src '%s'; script-src '%s'; `+
		`base-uri 'none'; form-action 'none'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>%s</title>
<style>%s</style>
</head>
<body>
<header><h1>%[3]s</h1>
`, digest(style), digest(script), title, style)
	for _, c := range g.legend() {
		p.printf(`<button class="%s" data-look="%[1]s" aria-pressed="false" title="Show only these">%s %s</button>`+"\n", c.class, c.sign, c.text)
	}
	p.printf(`</header>
<main>
<svg id="picture" class="picture" role="img" aria-label="Resources and their dependencies" viewBox="%d %[1]d %.0f %.0f">
`, -margin, p.W+2*margin, p.H+2*margin)
	p.content()
	p.printf(`<g id="traces"></g>
</svg>
<footer><span>%s</span><button id="out" aria-label="Zoom out">−</button>`+
		`<button id="in" aria-label="Zoom in">+</button><button id="fit">Fit</button></footer>
</main>
`, p.note())
	p.list()
	p.printf("<script>%s</script>\n</body>\n</html>\n", script)
	return p.String()
}

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return "sha256-" + base64.StdEncoding.EncodeToString(sum[:])
}

// list writes each node's detail, the riskiest first.
func (p *picture) list() {
	p.printf(`<aside>
<div id="finder"><input id="search" type="search" placeholder="Search names, types and fields  ( / )" aria-label="Search">` +
		`<output id="found"></output></div>
<div id="list">
`)
	for _, warning := range p.warnings {
		p.printf(`<p class="update">%s</p>`+"\n", escape(oneLine(warning)))
	}
	for _, n := range slices.SortedStableFunc(slices.Values(p.nodes), func(a, b *node) int { return cmp.Compare(a.look, b.look) }) {
		s, needs := n.look.style(), make([]string, len(n.needs))
		for i, need := range n.needs {
			needs[i] = strconv.Itoa(need.index)
		}
		p.printf(`<details id="d%d" data-look="%s" data-needs="%s"`, n.index, s.class, strings.Join(needs, " "))
		if n.parent != nil {
			p.printf(` data-parent="%d"`, n.parent.index)
		}
		p.printf(`><summary><i class="%s">%s</i><b>%s</b><em class="%[1]s">%[4]s</em><small>%s</small></summary>`,
			s.class, s.sign, escape(n.name()), escape(n.verb()), escape(n.typeName()))
		p.printf("<pre>%s</pre><code>%s</code></details>\n", colored(n.detail), escape(oneLine(string(n.urn))))
	}
	p.printf("</div>\n</aside>\n")
}

// colored marks the lines of a diff by their signs, and cuts a huge one short.
func colored(detail string) string {
	const mostBytes = 32 << 10
	if len(detail) > mostBytes {
		detail = detail[:mostBytes] + fmt.Sprintf("\n… %d more bytes; `purlin preview --verbose` and `purlin state show` print all",
			len(detail)-mostBytes)
	}
	var b strings.Builder
	for line := range strings.Lines(display.Clean(detail)) {
		class := ""
		for _, l := range []look{created, updated, replaced, deleted} {
			if s := l.style(); strings.HasPrefix(strings.TrimLeft(line, " "), strings.ReplaceAll(s.sign, "−", "-")) {
				class = s.class
			}
		}
		fmt.Fprintf(&b, `<span class="%s">%s</span>`, class, escape(line))
	}
	return b.String()
}
