package display

import (
	"encoding/base64"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/urn"
	"github.com/purlin-iac/purlin/internal/value"
)

func changedAt(path string, before, after value.Value) plan.Change {
	change := changed("", before, after, false, false)
	change.Path, _ = value.ParsePath(path)
	return change
}

// inEachFormat returns a step as text and as markdown.
func inEachFormat(s *plan.Step, verbose bool) []string {
	var text, markdown strings.Builder
	log := &Text{Out: io.Discard}
	for _, d := range []Display{&Text{Out: &text, Verbose: verbose}, &Markdown{Out: &markdown, Log: log, Verbose: verbose}} {
		d.Plan(&plan.Plan{Mode: plan.Up, Steps: []*plan.Step{s}})
		d.End(Ending{})
	}
	return []string{text.String(), markdown.String()}
}

func wantParts(t *testing.T, shown string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(shown, part) {
			t.Errorf("no %q in\n%.3000s", part, shown)
		}
	}
}

func TestBytesAreShownBySizeAndDigest(t *testing.T) {
	abc, long := value.String("YWJj"), value.String(base64.StdEncoding.EncodeToString([]byte(strings.Repeat("\xff\x00", 500))))
	s := step("c", plan.Update, changedAt("binaryData.a", abc, long), changedAt("binaryData.b", value.Value{}, abc),
		changedAt("binaryData.c", abc.Secret(), long.Secret()), changedAt("data.a", abc, value.String("fast")),
		changedAt("unlisted", long, value.Value{}))
	s.URN = urn.New("s", "p", "", "kubernetes:core/v1:ConfigMap", "c")
	for _, shown := range inEachFormat(s, false) {
		wantParts(t, shown, "binaryData.a: (3 bytes, sha256:ba7816bf8f01) → (1000 bytes, sha256:", "binaryData.b: (3 bytes",
			"binaryData.c: [secret] → [secret]", `data.a: "YWJj" → "fast"`, "unlisted: (1000 bytes")
	}
}

func TestAVeryLongChangeIsSummarizedUnlessVerbose(t *testing.T) {
	text := value.String
	s := step("crd", plan.Replace, changedAt("metadata.labels.version", text("1"), text("2")))
	for i := range 600 {
		s.Changes = append(s.Changes, changedAt(fmt.Sprintf("spec.versions[0].schema.p%d", i), text("old"), text("new")))
	}
	s.Changes[300].Replace = true
	s.Changes = append(s.Changes, changedAt("spec.versions[0].served", value.Bool(true), value.Bool(false)))
	for _, shown := range inEachFormat(s, false) {
		wantParts(t, shown, `metadata.labels.version: "1" → "2"`, "spec.versions[0].schema: (599 fields changed)",
			`p299: "old" → "new"  (forces replacement)`, "served: true → false", "--verbose")
		if len(shown) > 1500 {
			t.Errorf("the summary has %d bytes", len(shown))
		}
	}
	for _, shown := range inEachFormat(s, true) {
		wantParts(t, shown, "schema.p0:", "schema.p599:")
	}

	create := step("file", plan.Create)
	create.Object.Inputs = value.Object{"lines": text(strings.Repeat("a line\n", 1000)), "word": text(strings.Repeat("-", 60_000))}
	for _, shown := range inEachFormat(create, false) {
		if wantParts(t, shown, "lines: (a long value)", "word: (a long value)"); len(shown) > 1500 {
			t.Errorf("the summary has %d bytes", len(shown))
		}
	}
}
