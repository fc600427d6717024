package manual

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"
)

// page is what can be checked of one markdown file.
type page struct {
	path    string
	blocks  []block
	spans   []string // code within prose
	links   []string
	anchors map[string]bool
}

// block is fenced code. Its info is what follows the fence: a language, and perhaps a mark.
type block struct {
	path       string
	line       int // of the first line of code
	info, code string
}

func (b block) errorf(format string, args ...any) error {
	return fmt.Errorf("%s:%d: %w", b.path, b.line, fmt.Errorf(format, args...))
}

func readPage(path string) (*page, error) {
	source, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	p := &page{path: path, anchors: map[string]bool{}}
	tree := goldmark.New(goldmark.WithExtensions(extension.Table)).Parser().Parse(text.NewReader(source))
	return p, ast.Walk(tree, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if entering {
			p.note(node, source)
		}
		return ast.WalkContinue, nil
	})
}

func (p *page) note(node ast.Node, source []byte) {
	switch node := node.(type) {
	case *ast.FencedCodeBlock:
		info := ""
		if node.Info != nil {
			info = string(node.Info.Value(source))
		}
		p.addBlock(info, node.Lines(), source)
	case *ast.CodeBlock:
		p.addBlock("", node.Lines(), source)
	case *ast.CodeSpan:
		p.spans = append(p.spans, plainText(node, source))
	case *ast.Link:
		p.links = append(p.links, string(node.Destination))
	case *ast.Image:
		p.links = append(p.links, string(node.Destination))
	case *ast.Heading:
		p.anchors[anchor(plainText(node, source))] = true
	}
}

func (p *page) addBlock(info string, lines *text.Segments, source []byte) {
	if lines.Len() > 0 {
		line := 1 + strings.Count(string(source[:lines.At(0).Start]), "\n")
		p.blocks = append(p.blocks, block{p.path, line, info, string(lines.Value(source))})
	}
}

func plainText(node ast.Node, source []byte) string {
	if leaf, ok := node.(*ast.Text); ok {
		return strings.ReplaceAll(string(leaf.Value(source)), "\n", " ")
	}
	var all strings.Builder
	for child := node.FirstChild(); child != nil; child = child.NextSibling() {
		all.WriteString(plainText(child, source))
	}
	return all.String()
}

// anchor returns the name that GitHub gives a heading.
func anchor(heading string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == ' ':
			return '-'
		case r == '-' || r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r):
			return unicode.ToLower(r)
		}
		return -1
	}, heading)
}

// follow checks that a relative link names a file, and a heading in it if it has an anchor.
func (p *page) follow(link string) error {
	parsed, err := url.Parse(link)
	if err != nil || parsed.IsAbs() {
		return err
	}
	path := p.path
	if parsed.Path != "" {
		path = filepath.Join(filepath.Dir(p.path), parsed.Path)
	}
	if parsed.Fragment == "" {
		_, err := os.Stat(path)
		return err
	}
	target, err := readPage(path)
	if err == nil && !target.anchors[parsed.Fragment] {
		return fmt.Errorf("%s has no such heading", path)
	}
	return err
}
