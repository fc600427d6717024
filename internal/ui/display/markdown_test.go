package display

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"
	"pgregory.net/rapid"

	"github.com/purlin-iac/purlin/internal/engine"
	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/value"
)

func markdown(title string, p *plan.Plan, printed string, err error) string {
	var out strings.Builder
	m := &Markdown{Out: &out, Log: &Text{Out: io.Discard}, Title: title, Verbose: true}
	if m.Plan(p); printed != "" {
		m.Event(engine.Event{Type: engine.Printed, Text: printed})
	}
	m.End(Ending{Err: err})
	return out.String()
}

// markup parses GitHub's markdown, and returns its structure and all text outside code.
func markup(document string) string {
	var b strings.Builder
	source := []byte(document)
	root := goldmark.New(goldmark.WithExtensions(extension.GFM, extension.Footnote)).Parser().Parse(text.NewReader(source))
	_ = ast.Walk(root, func(n ast.Node, entering bool) (ast.WalkStatus, error) {
		if entering {
			fmt.Fprintf(&b, "\n%s ", n.Kind())
			switch n := n.(type) {
			case *ast.CodeSpan:
				return ast.WalkSkipChildren, nil
			case *ast.Text:
				b.Write(n.Value(source))
			case *ast.HTMLBlock:
				b.Write(n.Lines().Value(source))
			}
		}
		return ast.WalkContinue, nil
	})
	return b.String()
}

// everywhere renders a plan that has the text in every place where a user's can be.
func everywhere(s string) string {
	long := value.String(s + "\n" + s + "\nend")
	create, remove, skipped := step(s, plan.Create), step(s, plan.Delete), step(s, plan.Update)
	create.Object.Inputs, create.Warnings = value.Object{s: long, "plain": value.String(s)}, []string{s}
	remove.Object.ID, skipped.Skipped = s, true
	swap := step(s, plan.Replace, changed(s, value.String("x"), long, true, false))
	swap.Repairs, swap.Options, swap.MovedFrom, swap.Changes[0].Note = s, []string{s}, remove.URN, s
	return markdown(s, &plan.Plan{Mode: plan.Up, Steps: []*plan.Step{create, swap, skipped}, Deletes: []*plan.Step{remove},
		Warnings: []string{s}, OutputChanges: []value.Change{{Path: value.Keys(s), New: long}}}, s, errors.New(s))
}

func TestUsersTextMakesNoMarkup(t *testing.T) {
	pieces := []string{"\n", "\r", "\r\n", "\u2028", " ", "\t", "`", "```", "~~~", strings.Repeat("`", 300), "\n```\n", "\\", "|",
		"\n|a|\n|-|\n",
		"[a](http://example.com)", "![a](b)", "http://example.com", "@team", "#1", "<b>", "</details>", "<!--", "&amp;", "**", "[^1]",
		"\x00", "\xff"}
	want := markup(everywhere("plain"))
	check := func(t interface{ Errorf(string, ...any) }, s string) {
		if document := everywhere(s); markup(document) != want {
			t.Errorf("%q changes the markup of\n%s", s, document)
		}
	}
	for _, first := range pieces {
		for _, second := range pieces {
			check(t, first+second)
		}
	}
	rapid.Check(t, func(t *rapid.T) {
		check(t, strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 1, 6).Draw(t, "pieces"), ""))
	})
}

func TestMarkdown(t *testing.T) {
	var out strings.Builder
	play(&Markdown{Out: &out, Log: &Text{Out: io.Discard}, Title: "Stack s"})
	expect(t, &out, strings.ReplaceAll(`### Purlin plan: 'Stack s'

**The plan failed, and may be incomplete.** So far: 1 to create, 1 to update, 1 to replace, 1 to delete, 1 unchanged.

#### Errors

'''diff
  a/v1:T "old": f: busy
 next: wait
'''

#### Replacements and deletions

'''diff
! a/v1:T "swap"  replace (the new one is made first), because of zone
- a/v1:T "old"  delete
'''

<details><summary>Changes</summary>

'''diff
! a/v1:T "swap"  replace (the new one is made first)
!      zone: "a" → "b"  (forces replacement)

- a/v1:T "old"  delete
       things/old

! a/v1:T "edit"  update
!      size: 1 → 2  (drift)
!      key: [secret] → [secret]
!      script:
           @@ -1,2 +1,2 @@
            a
-          -b
+          +c

+ a/v1:T "new"  create
+      data: [secret]
+      ref: (known after apply)
+      rules[0].port: 22
'''

</details>

<details><summary>Notes, and what the program printed</summary>

'''diff
  \u001b[2J
'''

</details>
`, "'", "`"))
}

func TestVerdict(t *testing.T) {
	for action, want := range map[plan.Action]string{
		plan.Same:    "**No changes:** 1 unchanged.",
		plan.Update:  "**1 to update.**",
		plan.Replace: "**1 to replace.**\n\n> [!CAUTION]\n> This plan replaces or deletes resources.",
	} {
		if got := verdict(&plan.Plan{Steps: []*plan.Step{step("a", action)}}, nil); got != want {
			t.Errorf("%s: got %q", action, got)
		}
	}
}

func TestMarkdownFitsAComment(t *testing.T) {
	huge := strings.Repeat("é```\n", 30_000)
	for name, tc := range map[string]struct {
		creates, deletes int
		text, want       string
	}{
		"many creates":   {3000, 1, "x", "of 3001 left out, and 0 shortened"},
		"many deletes":   {0, 3000, "x", "Replacements and deletions: "},
		"one huge value": {2, 1, huge, "Changes: 0 of 3 left out, and 2 shortened"},
	} {
		p := &plan.Plan{Mode: plan.Up, Warnings: []string{tc.text}}
		for i := range tc.creates {
			p.Steps = append(p.Steps, step(fmt.Sprint(i), plan.Create))
			p.Steps[i].Object.Inputs = value.Object{"text": value.String(tc.text)}
		}
		for range tc.deletes {
			p.Deletes = append(p.Deletes, step("old", plan.Delete))
		}
		got := markdown("s", p, tc.text, errors.New(tc.text))
		outside := markup(got)
		if len(got) > mostMarkdown || !utf8.ValidString(got) || !strings.Contains(outside, tc.want) || strings.Contains(outside, "é") ||
			strings.Count(outside, "</details>") != 2 || !strings.Contains(got, "Changes</summary>\n\n```diff\n- a/v1:T \"old\"  delete") {
			t.Errorf("%s: %d bytes, with the markup %s", name, len(got), outside)
		}
	}
}
