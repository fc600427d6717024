package publicapi

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// page holds the names in the code of one page of the docs, or of one example. For
// `auto.Stack.Up` those are auto, Stack, Up, auto.Stack and Stack.Up.
type page map[string]bool

var (
	markdownCode = regexp.MustCompile("(?s)```.*?```|`[^`]+`")
	comment      = regexp.MustCompile(`(?m)(^|\s)//.*$`)
	dottedName   = regexp.MustCompile(`\w+(\.\w+)*`)
)

func markdownPage(text string) page {
	return codePage(strings.Join(markdownCode.FindAllString(text, -1), "\n"))
}

func codePage(code string) page {
	names := page{}
	for _, name := range dottedName.FindAllString(comment.ReplaceAllString(code, ""), -1) {
		parts := strings.Split(name, ".")
		for i, part := range parts {
			names[part] = true
			if i > 0 {
				names[parts[i-1]+"."+part] = true
			}
		}
	}
	return names
}

// generatedPage leaves out the cloud's own names, which are no use of ours that is spelled alike.
func generatedPage(code string) page {
	names := codePage(code)
	for name := range names {
		ours := strings.Contains(name, ".") || name == "purlin" || name == "PurlinInput"
		if !ours {
			delete(names, name)
		}
	}
	return names
}

// readPages reads the README, the docs, the examples and the Go examples of a checkout.
func readPages(t *testing.T, root string) (pages []page) {
	t.Helper()
	files := os.DirFS(root)
	var names []string
	for _, pattern := range []string{"README.md", "docs/*.md", "example*_test.go", "*/example*_test.go"} {
		matches, err := fs.Glob(files, pattern)
		must(t, err)
		names = append(names, matches...)
	}
	must(t, fs.WalkDir(files, "examples", func(name string, _ fs.DirEntry, err error) error {
		if path.Ext(name) == ".go" || path.Ext(name) == ".md" {
			names = append(names, name)
		}
		return err
	}))
	for _, name := range names {
		text, err := fs.ReadFile(files, name)
		must(t, err)
		switch {
		case path.Ext(name) == ".md":
			pages = append(pages, markdownPage(string(text)))
		case strings.HasSuffix(name, ".gen.go"):
			pages = append(pages, generatedPage(string(text)))
		default:
			pages = append(pages, codePage(string(text)))
		}
	}
	return pages
}

// subject is what a line of the listing is about, such as auto, Stack and Up. Member is empty
// for what a package declares itself.
type subject struct{ pkg, name, member string }

func parse(line string) subject {
	dotted, _, _ := strings.Cut(line, " ")
	parts := append(strings.Split(dotted, "."), "")
	return subject{pkg: parts[0], name: parts[1], member: parts[2]}
}

// namedInFull reports whether a page says auto.Stack, or for a member Stack.Up.
func namedInFull(pages []page, s subject) bool {
	return slices.ContainsFunc(pages, func(p page) bool {
		if s.member == "" {
			return p[s.pkg+"."+s.name]
		}
		return p[s.pkg] && p[s.name+"."+s.member]
	})
}

// mentioned reports whether a page that uses a package has a word of it. That may be chance, so
// a mention is enough for -update to list a name, and never fails the test.
func mentioned(pages []page, pkg, word string) bool {
	return slices.ContainsFunc(pages, func(p page) bool { return p[pkg] && p[word] })
}

// calledByGo are the methods that a program relies on without naming them, as it does on embedded fields.
var calledByGo = []string{"Error", "Unwrap", "String", "Format", "MarshalJSON", "MarshalText"}

// shown returns the lines whose names the pages show, and those of the types that they lead to:
// a page may call result.Plan.String() and never name the type of result.
func shown(lines []string, pages []page) []string {
	reached := page{} // the names in the lines found so far
	isShown := func(line string) bool {
		s := parse(line)
		if s.member == "" {
			return reached[s.pkg+"."+s.name] || mentioned(pages, s.pkg, s.name) || namedInFull(pages, s)
		}
		implied := strings.Contains(line, " embedded ") || slices.Contains(calledByGo, s.member)
		return reached[s.pkg+"."+s.name] && (implied || mentioned(pages, s.pkg, s.member))
	}
	var found []string
	for {
		more := slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return !isShown(line) })
		if len(more) == len(found) {
			return found
		}
		found, reached = more, codePage(strings.Join(more, "\n"))
	}
}
