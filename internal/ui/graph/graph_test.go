package graph

import (
	"encoding/xml"
	"errors"
	"html"
	"io"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/ui/graph/graphtest"
)

func ofPlan(s graphtest.Stack) *Graph { return OfPlan("Plan", s.Plan, s.State) }

// outline has a line for each node: its component, name, class, word and needs.
func outline(g *Graph) (lines []string) {
	for _, n := range g.nodes {
		line := n.name() + " " + n.look.style().class + ":" + n.verb()
		if n.parent != nil {
			line = n.parent.name() + "/" + line
		}
		for _, need := range n.needs {
			line += " <" + need.name()
		}
		lines = append(lines, line)
	}
	return slices.Sorted(slices.Values(lines))
}

func TestAPlansActionsComponentsAndEdges(t *testing.T) {
	want := []string{
		"apps same: <main", "cluster other:provider", "logs record:import", "main same:", "orders other:component",
		"orders/orders-db replace:replace <main", "orders/orders-user update:update <orders-db", "settings create:create <cluster",
		"web other:component", "web/storefront create:create <apps <web-account <orders-user", "web/uploads delete:delete <web-account",
		"web/web-account record:move", "www skip:skipped <storefront",
	}
	if diff := cmp.Diff(want, outline(ofPlan(graphtest.Shop()))); diff != "" {
		t.Error(diff)
	}
}

func TestChangesKeepsNeighborsAndTheWholeTally(t *testing.T) {
	s := graphtest.Shop()
	for _, step := range s.Plan.All() {
		if step.URN.Name() != "orders-db" {
			*step = plan.Step{Goal: step.Goal, Key: step.Key, Action: plan.Same}
		}
	}
	g := ofPlan(s).Changes()
	want := []string{"main same:", "orders other:component", "orders/orders-db replace:replace <main", "orders/orders-user same: <orders-db"}
	if diff := cmp.Diff(want, outline(g)); diff != "" || !strings.Contains(g.SVG(), "9 unchanged") {
		t.Errorf("%s\nlegend: %v", diff, g.legend())
	}
}

func TestStateShowsWhatNeedsAttention(t *testing.T) {
	stored := graphtest.Shop().State
	stored.Records[1].Protect, stored.Records[4].Doomed = true, true
	stored.Records[2].Parent, stored.Records[2].Dependencies = 5, nil // a resource as a parent, as Pulumi allows
	stored.Intents[5] = &state.Intent{Key: 5, Op: state.Update}
	got := outline(OfState("Stack", stored))
	for _, want := range []string{
		"main stored:protected", "orders/orders-db trouble:old copy <main", "orders/orders-user trouble:unfinished <orders-db",
		"orders/apps stored: <orders-user", "settings stored: <cluster",
	} {
		if !slices.Contains(got, want) {
			t.Errorf("no %q in %q", want, got)
		}
	}
}

func TestNoFormatHasASecretOrAControlCharacter(t *testing.T) {
	for _, s := range []graphtest.Stack{graphtest.Shop(), graphtest.Hostile()} {
		for _, g := range []*Graph{ofPlan(s), OfState("Stack", s.State)} {
			all := g.HTML() + g.SVG() + g.DOT() + g.Mermaid()
			if strings.Contains(all, graphtest.Secret) || !strings.Contains(all, "[secret]") || strings.ContainsAny(all, "\x00\x1b\u202e") {
				t.Errorf("%s:\n%s", g.Title, all)
			}
		}
	}
}

func TestThePageHoldsPictureAndDiffWithoutItsScript(t *testing.T) {
	page := ofPlan(graphtest.Shop()).HTML()
	markup, script, _ := strings.Cut(page, "<script>")
	script, _, _ = strings.Cut(script, "</script>")
	for _, want := range []string{
		`<svg id="picture"`, `class="node replace"`, `"us-east1" → "us-central1"`, "forces replacement", "main.go:12", "1 to delete",
		"default-src 'none'", "script-src '" + digest(script) + "'",
	} {
		if !strings.Contains(html.UnescapeString(markup), want) {
			t.Errorf("the page lacks %s", want)
		}
	}
}

func TestHostileTextMakesNoMarkup(t *testing.T) {
	g := ofPlan(graphtest.Hostile())
	g.Title = graphtest.HostileNames()[2]
	var text strings.Builder
	for decoder := xml.NewDecoder(strings.NewReader(g.SVG())); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			t.Fatal(err)
		}
		if data, ok := token.(xml.CharData); ok {
			text.Write(data)
		}
	}
	page := g.HTML()
	for _, name := range graphtest.HostileNames() {
		if !strings.Contains(text.String(), name) || strings.ContainsAny(name, `<>"'&`) && strings.Contains(page, name) {
			t.Errorf("%s is not text", name)
		}
	}
	for format, tc := range map[string]struct{ text, line string }{
		"DOT": {
			g.DOT(), `^ *(digraph purlin \{|\}|subgraph cluster_\d+ \{|(graph|node|edge|n\d+) \[(\w+=(\w+|"([^"\\&]|\\[n"\\]|&amp;)*")(, )?)+\];)$`,
		},
		"Mermaid": {g.Mermaid(), `^ *(flowchart LR|end|class.*|(subgraph )?n\d+[(\[]"([\pL\d /-]|#\d+;|<br>)+"[)\]])$`},
	} {
		grammar := regexp.MustCompile(tc.line)
		for line := range strings.Lines(tc.text) {
			if !grammar.MatchString(strings.TrimSuffix(line, "\n")) ||
				format == "Mermaid" && (strings.Contains(line, "direction ") || strings.Contains(line, "#36;#36;")) {
				t.Errorf("%s: %s", format, line)
			}
		}
	}
}

func TestTheOrderOfStepsDoesNotShow(t *testing.T) {
	reversed := graphtest.Shop()
	slices.Reverse(reversed.Plan.Steps)
	if ofPlan(reversed).HTML() != ofPlan(graphtest.Shop()).HTML() {
		t.Error("the pages differ")
	}
}

func TestChoose(t *testing.T) {
	empty := OfState("Stack", state.NewSnapshot())
	for _, tc := range []struct{ name, file, want string }{
		{"", "", "digraph"}, {"", "a.HTML", "<!DOCTYPE"}, {"", "a.svg", "There are no resources"}, {"", "a.mmd", "flowchart"},
		{"", "a.gv", "digraph"}, {"mermaid", "a.html", "flowchart"}, {"", "a.png", "does not say which format"}, {"png", "", `no format "png"`},
	} {
		var got string
		if format, err := Choose(tc.name, tc.file); err != nil {
			got = err.Error()
		} else {
			got = format(empty)
		}
		if !strings.Contains(got, tc.want) {
			t.Errorf("%+v: got %.80s", tc, got)
		}
	}
}

func TestShorten(t *testing.T) {
	for text, want := range map[string]string{"short": "short", "exactly-9": "exactly-9", "a-long-name-017": "a-lo…-017",
		"日本語の長い名前": "日本…名前"} {
		if got := shorten(text, 9); got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}
